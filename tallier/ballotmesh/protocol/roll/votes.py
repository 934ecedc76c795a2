"""Which of the ballots that were cast for one member counts."""

from collections.abc import Iterable
from typing import NamedTuple

from ballotmesh.model.manifest import Manifest
from ballotmesh.protocol.roll.rules import Credential


class Vote(NamedTuple):
    """Whose vote a ballot is."""

    member: bytes
    group: str
    weight: int
    # The credential that signed it, which is a proxy's or the member's own. None from a booth.
    signer: Credential | None


class MemberBallot(NamedTuple):
    # False once the credential that signed it is withdrawn, or the proxy who cast it is struck off.
    is_eligible: bool
    in_booth: bool
    # The number of its check-in, or of the grant that it was signed under.
    entry: int
    counter: int
    code: bytes


class Judged(NamedTuple):
    code: bytes
    is_eligible: bool
    counts: bool


def is_style_of(style_id: str, group: str, manifest: Manifest) -> bool:
    style = manifest.style_for_group(group)
    return style is not None and style.id == style_id


def judge(ballots: Iterable[MemberBallot], may_count: bool) -> list[Judged]:
    """The last from a booth counts, or else the last under the latest grant that has a ballot.

    So moving a vote cancels nothing: a ballot stands until the vote's new holder replaces it.
    """
    ranked = sorted(ballots, reverse=True)
    return [
        Judged(one.code, one.is_eligible, may_count and one.is_eligible and one is ranked[0])
        for one in ranked
    ]
