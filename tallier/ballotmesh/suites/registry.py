"""The suites that an election may use. No other module names them all."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from ballotmesh.model.manifest import Manifest
from ballotmesh.suites import BallotScheme, Context, Suite
from ballotmesh.suites.base.problems import CheckError
from ballotmesh.suites.base.record_format import RecordFormat
from ballotmesh.suites.base.record_source import RecordSource, refuse_other_versions
from ballotmesh.suites.p256.ballots.scheme import P256Scheme
from ballotmesh.suites.p256.record.format import P256Format
from ballotmesh.suites.p256.suite import P256
from ballotmesh.suites.standard.ballots.scheme import StandardScheme
from ballotmesh.suites.standard.record.format import StandardFormat
from ballotmesh.suites.standard.suite import STANDARD
from ballotmesh.support.errors import InputError
from ballotmesh.support.spelling import quote, suggestion


class _Parts(NamedTuple):
    scheme: Callable[[Manifest, Context], BallotScheme]
    record_format: RecordFormat


_REGISTRY: Mapping[Suite, _Parts] = {
    STANDARD: _Parts(StandardScheme, StandardFormat()),
    P256: _Parts(P256Scheme, P256Format()),
}
SUITES: Mapping[str, Suite] = {suite.name: suite for suite in _REGISTRY}


def suite_named(name: str) -> Suite:
    if name not in SUITES:
        raise InputError(f"there is no suite {quote(name)}{suggestion(name, SUITES)}")
    return SUITES[name]


def scheme_for(manifest: Manifest, context: Context) -> BallotScheme:
    return _REGISTRY[context.suite].scheme(manifest, context)


def format_for(suite: Suite) -> RecordFormat:
    return _REGISTRY[suite].record_format


def format_of(source: RecordSource) -> RecordFormat:
    """A record with no keys at all is judged as a standard one."""
    found = [one for one in map(format_for, _REGISTRY) if source.has(one.keys_name)]
    if len(found) > 1:
        detail = f"the record also has {found[1].keys_name}, so verifiers could read two elections"
        raise CheckError("format", found[0].keys_name, detail)
    if not found:
        refuse_other_versions(source)
    return found[0] if found else format_for(STANDARD)
