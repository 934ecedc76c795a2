"""What the totals mean: who is elected, and who is tied."""

import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from ballotmesh.election.box import BallotBox, Turnout
from ballotmesh.election.folder import Election, Phase
from ballotmesh.election.shares import wrong_guardians
from ballotmesh.manifest import Contest, Selection


class Outcome(StrEnum):
    WINS = "wins"
    # Level with others for the last seats. The election's rules must settle it.
    TIED = "tied"
    LOSES = ""


@dataclass(frozen=True)
class Standing:
    selection: Selection
    votes: int
    # Of the ballots that carried the contest.
    percent: float
    outcome: Outcome


@dataclass(frozen=True)
class ContestResult:
    contest: Contest
    ballots: int
    # Most votes first.
    standings: tuple[Standing, ...]


@dataclass(frozen=True)
class Results:
    contests: tuple[ContestResult, ...]
    turnout: Turnout
    # The guardians whose keys were made up for by the others' backups.
    missing: tuple[int, ...]
    # Those of them who signed a wrong share.
    wrong: tuple[int, ...]

    @property
    def totals(self) -> dict[str, dict[str, int]]:
        return {
            result.contest.id: {
                standing.selection.id: standing.votes
                for standing in sorted(result.standings, key=lambda s: s.selection.sequence_order)
            }
            for result in self.contests
        }


def rank(contest: Contest, ballots: int, votes: Mapping[str, int]) -> ContestResult:
    """Nobody wins a seat, or ties for one, without a vote."""

    def outcome(own: int) -> Outcome:
        ahead = sum(other > own for other in votes.values())
        level = sum(other == own for other in votes.values())
        if own == 0 or ahead >= contest.seats:
            return Outcome.LOSES
        return Outcome.WINS if ahead + level <= contest.seats else Outcome.TIED

    standings = (
        Standing(selection, own, 100 * own / ballots if ballots else 0.0, outcome(own))
        for selection in contest.selections
        for own in (votes[selection.id],)
    )
    return ContestResult(contest, ballots, tuple(sorted(standings, key=lambda s: -s.votes)))


def results_of(election: Election) -> Results:
    election.require("show the results", Phase.COUNTED)
    votes: dict[str, dict[str, int]] = defaultdict(dict)
    ballots = {}
    query = "SELECT contest_id, selection_id, most, count FROM targets WHERE ballot_id IS NULL"
    for contest_id, selection_id, most, count in election.database.rows(query):
        votes[contest_id][selection_id], ballots[contest_id] = count, most
    present = json.loads(election.database.fact("present"))
    return Results(
        tuple(rank(c, ballots[c.id], votes[c.id]) for c in election.manifest.contests),
        BallotBox(election).turnout(),
        tuple(number for number in election.charter.guardians if number not in present),
        tuple(sorted(wrong_guardians(election))),
    )
