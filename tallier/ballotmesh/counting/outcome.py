"""What a contest's count decided, whatever the method."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum
from functools import cached_property
from math import ceil

from ballotmesh.counting.papers import Papers
from ballotmesh.counting.rules.schulze import Pairs
from ballotmesh.counting.rules.stages import Stage
from ballotmesh.model.manifest.model import Contest, Role, Selection
from ballotmesh.support.language import number


def weight_text(weight: int, decimals: int) -> str:
    """As the members' list had it, before it was scaled to a whole number."""
    return number(Decimal(weight).scaleb(-decimals).normalize())


class Status(StrEnum):
    WINS = "wins"
    # Level with others for the last seats, or with the other side of a motion.
    TIED = "tied"
    # May win or lose, by something that the totals do not show.
    UNRESOLVED = "unresolved"
    # "Re-open nominations" has taken a seat.
    REOPENS = "reopens"
    WITHDRAWN = "withdrawn"
    LOSES = ""


@dataclass(frozen=True)
class Standing:
    selection: Selection
    votes: int
    # Of the weight cast in the contest. For display only.
    percent: float
    status: Status


@dataclass(frozen=True)
class Transfers:
    """A count in stages."""

    # Those whom the stages know by number.
    runners: tuple[Selection, ...]
    # The stages' votes are whole votes times ten to this power.
    places: int
    stages: tuple[Stage, ...]

    def text(self, amount: int, places: int) -> str:
        """Cut off after `places`, so that nobody seems to have a quota that she lacks."""
        whole, fraction = divmod(amount, 10**self.places)
        digits = str(fraction).zfill(self.places)[: min(places, self.places)]
        return number(Decimal(f"{whole}.{digits}"))


@dataclass(frozen=True)
class Outcome:
    contest: Contest
    # By selection id, or a written name's key. In a ranked contest, the first preferences.
    votes: Mapping[str, int]
    # How many carried the contest, or None if that is not known.
    ballots: int | None
    # What those ballots weigh together. Without weights, their number.
    weight: int | None = None
    # Of all on the roll who are entitled to the contest, or None without a roll.
    roll_weight: int | None = None
    # Votes and weights are those of the members' list, times ten to this power.
    decimals: int = 0
    # By selection id. Those that lose are left out.
    statuses: Mapping[str, Status] = field(default_factory=dict)
    # Seats that nobody can take, and seats that the totals cannot assign.
    vacant: int = 0
    unresolved: int = 0
    # The votes that are enough, where the rules set a share.
    needed: int | None = None
    # For a seat. It is less where the totals leave the number of valid ballots open.
    least_needed: int = 1
    # None unless it is a motion whose rule and turnout are known.
    carried: bool | None = None

    # The rest is for mixed contests. These two count ballots.
    valid: int | None = None
    spoiled: int = 0
    # Unless it is ranked, these two count marks. Those passed over were for withdrawn candidates,
    # or for one whom the ballot had named already.
    blank: int = 0
    passed_over: int = 0
    withdrawn: frozenset[str] = frozenset()
    # A selection for each written name, with its key as its id.
    written: tuple[Selection, ...] = ()
    # The keys of those that were too rare to stand in a ranked count.
    set_aside: frozenset[str] = frozenset()
    # The officer's, from a written name's key to another key, and the outcome without them.
    merges: Mapping[str, str] = field(default_factory=dict)
    unmerged: "Outcome | None" = None
    # Of a ranked count: the ids that it puts in order, and its working. `pairs` numbers `choices`.
    order: tuple[str, ...] = ()
    transfers: Transfers | None = None
    pairs: Pairs | None = None
    # What was counted, once the names were joined.
    papers: Papers | None = field(default=None, compare=False, repr=False)

    @cached_property
    def choices(self) -> tuple[Selection, ...]:
        return (*self.contest.selections, *self.written)

    @property
    def is_weighted(self) -> bool:
        return self.weight != self.ballots or self.decimals > 0

    def amount(self, votes: int) -> str:
        """For people to read, in the units of the members' list."""
        return weight_text(votes, self.decimals)

    @property
    def turnout_needed(self) -> int | None:
        """In weight for a share of the roll, and otherwise in ballots. None if not known."""
        if (least := self.contest.turnout) is None:
            return 0
        if least.share is None:
            return least.ballots
        return None if self.roll_weight is None else max(ceil(least.share * self.roll_weight), 1)

    @property
    def turnout_reached(self) -> int | None:
        """In the unit of `turnout_needed`."""
        return self.weight if self.contest.needs_roll else self.ballots

    @property
    def is_turnout_met(self) -> bool | None:
        """None if that is not known."""
        needed, reached = self.turnout_needed, self.turnout_reached
        if needed == 0:
            return True
        return None if needed is None or reached is None else reached >= needed

    @cached_property
    def standings(self) -> list[Standing]:
        """In the order that the count gave, and otherwise most votes first."""
        statuses = dict.fromkeys(self.withdrawn, Status.WITHDRAWN) | dict(self.statuses)
        places = {key: place for place, key in enumerate(self.order)}
        standings = (
            Standing(
                selection,
                self.votes[selection.id],
                100 * self.votes[selection.id] / self.weight if self.weight else 0.0,
                statuses.get(selection.id, Status.LOSES),
            )
            for selection in self.choices
        )
        return sorted(standings, key=lambda s: (places.get(s.selection.id, len(places)), -s.votes))

    @property
    def elected(self) -> list[Selection]:
        return self.with_status(Status.WINS)

    @property
    def tied(self) -> list[Selection]:
        return self.with_status(Status.TIED)

    @property
    def reopens(self) -> bool:
        return Status.REOPENS in self.statuses.values()

    def with_status(self, status: Status) -> list[Selection]:
        return [standing.selection for standing in self.standings if standing.status is status]

    def votes_for(self, role: Role) -> int:
        return sum(self.votes[selection.id] for selection in self.contest.with_role(role))

    def unused_marks(self, over_votes: int = 0) -> int:
        """With one mark, the blank ballots' weight. An over-vote is encrypted as a blank."""
        if self.weight is None:
            return 0
        if self.contest.is_mixed:
            return self.blank - over_votes * (1 if self.contest.is_ranked else self.contest.limit)
        # What over-votes weigh is not recorded, so with weights they stay among the blanks.
        weight = self.weight if self.is_weighted else self.weight - over_votes
        return weight * self.contest.limit - sum(self.votes.values())


def outcomes_as_json(outcomes: Iterable[Outcome]) -> dict[str, dict[str, object]]:
    """The value of "outcomes" in a command's JSON."""
    return {
        outcome.contest.id: {
            "elected": [selection.id for selection in outcome.elected],
            "tied": [selection.id for selection in outcome.tied],
            "vacant": outcome.vacant,
            "carried": outcome.carried,
        }
        | ({"turnout": _turnout_as_json(outcome)} if outcome.contest.turnout else {})
        | ({"weight_decimals": outcome.decimals} if outcome.decimals else {})
        for outcome in outcomes
    }


def _turnout_as_json(outcome: Outcome) -> dict[str, object]:
    return {
        "met": outcome.is_turnout_met,
        "reached": outcome.turnout_reached,
        "needed": outcome.turnout_needed,
    }
