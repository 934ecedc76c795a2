"""What became of each ballot, for the site's look-up."""

import heapq
from collections.abc import Iterable, Iterator
from enum import StrEnum

from ballotmesh.roles.officer.election import Election
from ballotmesh.roles.officer.polling.box import BallotBox
from ballotmesh.store.roll import RollBook
from ballotmesh.suites import BallotState


class Fate(StrEnum):
    """Each is the id of its answer in templates/track.html."""

    COUNTED = "counted"
    CHALLENGED = "challenged"
    REPLACED = "replaced"
    CANCELLED = "cancelled"
    WITHDRAWN = "withdrawn"
    WITHHELD = "withheld"
    LEFT_OUT = "left-out"


def fates(election: Election) -> Iterable[tuple[bytes, Fate]]:
    """By rising code."""
    box = BallotBox(election)
    left_out = ((code, Fate.LEFT_OUT) for code in box.chain_breaks() if not box.has_code(code))
    return heapq.merge(_fates_in_box(election), left_out)


def _fates_in_box(election: Election) -> Iterator[tuple[bytes, Fate]]:
    withdrawn = BallotBox(election).withdrawn_codes()
    query = "SELECT code, state, nonce NOT NULL FROM ballots ORDER BY code"
    for code, state, is_opened in election.database.rows(query):
        if state == BallotState.CAST:
            yield code, Fate.COUNTED
        elif is_opened:
            yield code, Fate.CHALLENGED
        elif code in withdrawn:
            yield code, Fate.WITHDRAWN
        else:
            yield code, _why_withheld(election.roll, code)


def _why_withheld(roll: RollBook, code: bytes) -> Fate:
    """A ballot is replaced only if it would count but for another of its member's that does."""
    if (credential := roll.claimant(code)) is None:
        return Fate.WITHHELD
    ballots = roll.latest_ballots_of(credential.member)
    is_from_booth = any(in_booth for other, in_booth, _ in ballots if other == code)
    another_counts = any(counts for *_, counts in ballots)
    is_replaced = another_counts and (credential.is_valid or is_from_booth)
    return Fate.REPLACED if is_replaced else Fate.CANCELLED
