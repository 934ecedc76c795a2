"""What became of each ballot, and what the challenged ones held."""

import heapq
from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple

from ballotmesh.model.answers import BLANK, Choice, WrittenName, in_order
from ballotmesh.model.manifest import Contest, PlainBallot
from ballotmesh.roles.officer.election import Election
from ballotmesh.roles.officer.polling.box import BallotBox
from ballotmesh.store.roll import RollBook
from ballotmesh.suites import BallotState
from ballotmesh.support.language import _
from ballotmesh.support.quoting import quoted


class Fate(StrEnum):
    """Each is the id of its answer in the site's track.html."""

    COUNTED = "counted"
    CHALLENGED = "challenged"
    REPLACED = "replaced"
    CANCELLED = "cancelled"
    WITHDRAWN = "withdrawn"
    WITHHELD = "withheld"
    LEFT_OUT = "left-out"
    # With its whole poll.
    ABANDONED = "abandoned"


class OpenedBallot(NamedTuple):
    code: bytes
    plain: PlainBallot
    # False past the charter's number, where only its published nonce opens it.
    is_decrypted: bool

    def lines(self, contest: Contest) -> list[str]:
        """Its vote in that contest: a line for each mark or rank, and none if it is blank.

        Written names are quoted.
        """
        if not contest.is_mixed:
            return [
                one.label for one in contest.selections if one.id in self.plain.marks[contest.id]
            ]
        if (answer := self.plain.answers.get(contest.id, BLANK)) is None:
            return [_("A spoiled vote")]

        def label(choice: Choice) -> str:
            if isinstance(choice, WrittenName):
                return _("%(name)s (write-in)", name=quoted(choice.name))
            return contest.selections[contest.positions[choice]].label

        ranks = [list(map(label, in_order(rank))) for rank in answer.ranks]
        if contest.is_ranked:
            return [f"{place}. {' = '.join(rank)}" for place, rank in enumerate(ranks, 1)]
        return ranks[0] if ranks else []


def opened_ballots(election: Election) -> Iterator[OpenedBallot]:
    scheme = election.scheme
    for _code, nonce, data, state in election.store.box.with_nonces():
        ballot = scheme.read(data)
        yield OpenedBallot(ballot.code, scheme.open(ballot, nonce), state == BallotState.CHALLENGED)


def fates(election: Election) -> Iterable[tuple[bytes, Fate]]:
    """By rising code."""
    box = election.store.box
    left_out = ((code, Fate.LEFT_OUT) for code in box.chain_breaks() if not box.has_code(code))
    return heapq.merge(_fates_in_box(election), left_out)


def _fates_in_box(election: Election) -> Iterator[tuple[bytes, Fate]]:
    withdrawn = BallotBox(election).withdrawn_codes()
    for code, state, is_opened in election.store.box.codes():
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
    if (vote := roll.claimant(code)) is None:
        return Fate.WITHHELD
    ballots = roll.latest_ballots_of(vote.member)
    from_booth = (one.is_eligible for one in ballots if one.code == code)
    is_eligible = vote.signer.is_valid if vote.signer else any(from_booth)
    another_counts = any(one.counts for one in ballots) or roll.is_on_paper(vote.member)
    return Fate.REPLACED if another_counts and is_eligible else Fate.CANCELLED
