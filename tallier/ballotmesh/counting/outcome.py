"""What a contest's count decided, whatever the method."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from ballotmesh.model.manifest.model import Contest, Role, Selection


class Status(StrEnum):
    WINS = "wins"
    # Level with others for the last seats, or with the other side of a motion.
    TIED = "tied"
    # May win or lose, by something that the totals do not show.
    UNRESOLVED = "unresolved"
    LOSES = ""


@dataclass(frozen=True)
class Standing:
    selection: Selection
    votes: int
    # Of the ballots that carried the contest. For display only.
    percent: float
    status: Status


@dataclass(frozen=True)
class Outcome:
    contest: Contest
    # By selection id.
    votes: Mapping[str, int]
    # How many carried the contest, or None if that is not known.
    ballots: int | None
    # By selection id. Those that lose are left out.
    statuses: Mapping[str, Status] = field(default_factory=dict)
    # Seats that nobody can take, and seats that the totals cannot assign.
    vacant: int = 0
    unresolved: int = 0
    # The votes that are enough, where the rules set a share.
    needed: int | None = None
    # For a seat. It is less where the totals leave the number of valid ballots open.
    least_needed: int = 1
    # None unless it is a motion whose rule is known.
    carried: bool | None = None

    @property
    def standings(self) -> list[Standing]:
        """Most votes first."""
        standings = (
            Standing(
                selection,
                self.votes[selection.id],
                100 * self.votes[selection.id] / self.ballots if self.ballots else 0.0,
                self.statuses.get(selection.id, Status.LOSES),
            )
            for selection in self.contest.selections
        )
        return sorted(standings, key=lambda standing: -standing.votes)

    @property
    def elected(self) -> list[Selection]:
        return self.with_status(Status.WINS)

    @property
    def tied(self) -> list[Selection]:
        return self.with_status(Status.TIED)

    def with_status(self, status: Status) -> list[Selection]:
        return [standing.selection for standing in self.standings if standing.status is status]

    def votes_for(self, role: Role) -> int:
        return sum(self.votes[selection.id] for selection in self.contest.with_role(role))

    def unused_marks(self, over_votes: int = 0) -> int:
        """With one mark, the blank ballots. An over-vote is encrypted as a blank."""
        if self.ballots is None:
            return 0
        return (self.ballots - over_votes) * self.contest.limit - sum(self.votes.values())


def outcomes_as_json(outcomes: Iterable[Outcome]) -> dict[str, dict[str, object]]:
    """The value of "outcomes" in a command's JSON."""
    return {
        outcome.contest.id: {
            "elected": [selection.id for selection in outcome.elected],
            "tied": [selection.id for selection in outcome.tied],
            "vacant": outcome.vacant,
            "carried": outcome.carried,
        }
        for outcome in outcomes
    }
