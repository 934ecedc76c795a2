"""One contest as an officer writes it, and what can be wrong with it."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from ballotmesh.model.manifest.model import RANKED_METHODS, Method, Role
from ballotmesh.model.manifest.selection_roles import Choice, doubts_about, reads_as_reopening
from ballotmesh.model.manifest.structure import NO_THRESHOLD, ONE_SEAT
from ballotmesh.model.manifest.thresholds import read_threshold, read_turnout
from ballotmesh.model.manifest.wordings import Wording
from ballotmesh.support import limits
from ballotmesh.support.errors import InputError
from ballotmesh.support.schema import check_id
from ballotmesh.support.spelling import fold, quote, suggestion, tidy

METHODS = (Method.PLURALITY, *RANKED_METHODS)
REOPEN_NOMINATIONS = "Re-open nominations"
_MOTION_CHOICES = {"For": Role.FOR, "Against": Role.AGAINST, "Abstain": Role.ABSTAIN}
_CHECKS: dict[str, Callable[[str, str], object]] = {
    "id": check_id,
    "threshold": read_threshold,
    "turnout": read_turnout,
}
# As a group's name, each would give the contest to nobody but the members listed as that.
_WORDS_FOR_EVERYONE = ("all", "all members", "everybody", "everyone", "everyone else", "*")


@dataclass(frozen=True)
class DraftCandidate:
    name: str = ""
    party: str = ""
    statement: str = ""
    translations: tuple[Wording, ...] = ()

    @property
    def has_details(self) -> bool:
        return bool(self.party or self.statement or self.translations)

    @property
    def label(self) -> str:
        return f"{self.name} ({self.party})" if self.party.strip() else self.name


@dataclass
class DraftContest:
    name: str = ""
    # A name alone stands for a candidate with no party and no statement.
    candidates: Sequence[str | DraftCandidate] = field(default_factory=list)
    seats: int = 1
    # How many a voter may mark, where that is not the number of seats, or rank, where not all.
    marks: int | None = None
    # Voters may write in names: one for each mark, or in a ranking for each seat.
    write_in: bool = False
    # Made from the name if empty.
    id: str = ""
    # In place of candidates: the choices are For, Against and Abstain.
    motion: bool = False
    # As typed, such as "2/3", or empty.
    threshold: str = ""
    # The motion or question in full.
    text: str = ""
    # By a candidate's name, where its wording does not tell.
    roles: dict[str, Role] = field(default_factory=dict)
    # As typed, such as "25%" or "40", or empty.
    turnout: str = ""
    # The groups of members that get this contest. With none, everyone does.
    groups: list[str] = field(default_factory=list)
    method: Method = Method.PLURALITY
    # Fewer names than `write_in` alone allows, since each makes the count longer.
    written_names: int | None = None
    # Adds the choice "Re-open nominations".
    reopen_nominations: bool = False
    # Its selections' ids are 1 upward, as in a BLT file. It must then be the only contest.
    is_numbered: bool = False
    # Of its name and its text.
    translations: tuple[Wording, ...] = ()

    @property
    def is_ranked(self) -> bool:
        return self.method in RANKED_METHODS

    @property
    def is_mixed(self) -> bool:
        return self.is_ranked or self.write_in

    @property
    def needs_share(self) -> bool:
        return bool(self.threshold.strip())

    @property
    def limit(self) -> int:
        if self.marks is not None:
            return self.marks
        return len(self.choices) if self.is_ranked else self.seats

    @property
    def write_in_lines(self) -> int:
        usual = self.seats if self.is_ranked else self.limit
        wanted = usual if self.written_names is None else self.written_names
        return max(0, min(wanted, limits.MAX_WRITTEN_NAMES)) if self.write_in else 0

    @property
    def listed(self) -> list[DraftCandidate]:
        return [DraftCandidate(one) if isinstance(one, str) else one for one in self.candidates]

    @property
    def choices(self) -> list[DraftCandidate]:
        """Every line of the ballot."""
        if self.motion:
            return list(map(DraftCandidate, _MOTION_CHOICES))
        count = self.write_in_lines
        lines = ["Write-in"] if count == 1 else [f"Write-in {line + 1}" for line in range(count)]
        reopening = [REOPEN_NOMINATIONS] if self.reopen_nominations else []
        return [*self.listed, *map(DraftCandidate, reopening + lines)]

    @property
    def own_choices(self) -> list[Choice]:
        """Those that Ballotmesh adds, and words."""
        return self.with_roles()[0 if self.motion else len(self.candidates) :]

    def with_roles(self) -> list[Choice]:
        roles = _MOTION_CHOICES if self.motion else self.roles
        choices = self.choices
        worded = choices if self.is_mixed or self.reopen_nominations else []
        stated = {fold(one.name): Role.REOPEN for one in worded if reads_as_reopening(one.name)}
        stated |= {fold(name): role for name, role in roles.items()}
        first_line = len(choices) - (0 if self.motion else self.write_in_lines)
        return [
            Choice(one.name, index >= first_line, stated.get(fold(one.name)))
            for index, one in enumerate(choices)
        ]

    def problems(self, place: str = "contest") -> list[InputError]:
        """Those that it has by itself, whatever else is on the ballot."""
        found = name_problems(self.name, f"{place}, name")
        found += _optional_problems(self.text, f"{place}, text")
        for key, check in _CHECKS.items():
            if getattr(self, key).strip():
                try:
                    check(getattr(self, key), f"{place}, {key}")
                except InputError as problem:
                    found.append(problem)
        found += group_problems(self.groups, f"{place}, groups")
        return found + (_motion_problems if self.motion else _candidate_problems)(self, place)


def name_problems(name: str, place: str) -> list[InputError]:
    if not fold(name):
        return [InputError("is empty", place=place)]
    if len(name) > limits.MAX_TEXT_CHARACTERS:
        cause = f"is longer than the limit of {limits.MAX_TEXT_CHARACTERS:,} characters"
        return [InputError(cause, place=place)]
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in tidy(name)):
        return [InputError(f"{quote(name)} has a control character", place=place)]
    return []


def _optional_problems(text: str, place: str) -> list[InputError]:
    return name_problems(text, place) if text.strip() else []


def group_problems(groups: Sequence[str], place: str) -> list[InputError]:
    if len(groups) > limits.MAX_GROUPS:
        return [InputError(f"there may be at most {limits.MAX_GROUPS} groups", place=place)]
    for name in groups:
        if not fold(name):
            return [InputError("a group's name is empty", place=place)]
        if fold(name) in _WORDS_FOR_EVERYONE:
            cause = f"{quote(name)} cannot be a group; a contest for everyone names no groups"
            return [InputError(cause, place=place)]
        try:
            check_id(tidy(name), place)
        except InputError as problem:
            return [InputError(problem.cause.replace("the id", "the name", 1), place=place)]
    return []


def _motion_problems(contest: DraftContest, place: str) -> list[InputError]:
    is_given = {
        "candidates": bool(contest.candidates),
        "seats": contest.seats != 1,
        "marks": contest.marks not in (None, 1),
        "write_in": contest.write_in,
        "written_names": contest.written_names is not None,
        "method": contest.is_ranked,
        "reopen_nominations": contest.reopen_nominations,
        "roles": bool(contest.roles),
    }
    cause = "a motion takes one mark, for For, Against or Abstain; leave this out"
    return [InputError(cause, place=f"{place}, {key}") for key in is_given if is_given[key]]


def _candidate_problems(contest: DraftContest, place: str) -> list[InputError]:
    found: list[InputError] = []
    labels = [choice.label for choice in contest.choices]
    most = (
        limits.MAX_SELECTIONS_IN_MIXED_CONTEST
        if contest.is_mixed
        else limits.MAX_SELECTIONS_IN_CONTEST
    )
    if not 1 <= len(labels) <= most:
        cause = f"there must be from 1 to {most:,} candidates"
        return [InputError(cause, place=f"{place}, candidates")]
    for number, candidate in enumerate(contest.listed, 1):
        where = f"{place}, candidate {number}"
        found += name_problems(candidate.name, where)
        found += _optional_problems(candidate.party, f"{where}, party")
        found += _optional_problems(candidate.statement, f"{where}, statement")
    for index, first in repeats([fold(label) for label in labels]):
        cause = f"voters could not tell {quote(labels[index])} from candidate {first + 1}"
        found.append(InputError(cause, place=f"{place}, candidate {index + 1}"))
    for key, number_given in (("seats", contest.seats), ("marks", contest.marks)):
        if number_given is not None and not 1 <= number_given <= len(labels):
            cause = f"must be from 1 to {len(labels)}, the number of candidates"
            found.append(InputError(cause, place=f"{place}, {key}"))
    return found or _mixed_problems(contest, place) or _role_problems(contest, place)


def _mixed_problems(contest: DraftContest, place: str) -> list[InputError]:
    causes = {}
    if contest.is_ranked and contest.needs_share:
        causes["threshold"] = NO_THRESHOLD
    if contest.method is Method.IRV and contest.seats != 1:
        causes["seats"] = ONE_SEAT
    if contest.written_names is not None:
        most = min(contest.limit, limits.MAX_WRITTEN_NAMES)
        if not contest.write_in:
            causes["written_names"] = "needs write_in = true"
        elif not 1 <= contest.written_names <= most:
            causes["written_names"] = f"must be from 1 to {most}"
    return [InputError(cause, place=f"{place}, {key}") for key, cause in causes.items()]


def _role_problems(contest: DraftContest, place: str) -> list[InputError]:
    listed = [candidate.name for candidate in contest.listed]
    names, where = set(map(fold, listed)), f"{place}, roles"
    for name in contest.roles:
        if fold(name) not in names:
            hint = suggestion(name, listed)
            return [InputError(f"{quote(name)} is not a candidate{hint}", place=where)]
        names.remove(fold(name))
    example = 'roles = { "ITS NAME" = "abstain" } or "candidate" in the election file'
    doubts = doubts_about(contest.with_roles(), contest, example)
    return [InputError(cause, place=f"{place}, candidate {at + 1}") for at, cause in doubts]


def repeats(texts: Sequence[str]) -> list[tuple[int, int]]:
    """The index of each text that came before, with the index where it first did."""
    first_at: dict[str, int] = {}
    return [
        (index, first_at[text])
        for index, text in enumerate(texts)
        if text and first_at.setdefault(text, index) != index
    ]
