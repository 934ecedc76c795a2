"""The ballots that go with each suite."""

from collections.abc import Callable, Mapping

from ballotmesh.ballots.p256.scheme import P256Scheme
from ballotmesh.ballots.scheme import BallotScheme
from ballotmesh.ballots.standard.scheme import StandardScheme
from ballotmesh.crypto import Context
from ballotmesh.manifest import Manifest

_SCHEMES: Mapping[str, Callable[[Manifest, Context], BallotScheme]] = {
    "standard": StandardScheme,
    "p256": P256Scheme,
}


def scheme_for(manifest: Manifest, context: Context) -> BallotScheme:
    return _SCHEMES[context.suite_name](manifest, context)
