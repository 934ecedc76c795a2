"""An election with one ballot for everyone, as an officer writes it in a form or a short file."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ballotmesh.model.manifest.dates import END_OF_DAY, NO_END, NO_START, read_date, write_date
from ballotmesh.model.manifest.model import HALF, Manifest, Role
from ballotmesh.model.manifest.normalising import normalise
from ballotmesh.model.manifest.schema import ROLE_KEY, THRESHOLD_KEY
from ballotmesh.model.manifest.selection_roles import Choice, role_doubts
from ballotmesh.model.manifest.thresholds import read_threshold
from ballotmesh.support import limits
from ballotmesh.support.errors import InputError, reading
from ballotmesh.support.schema import check_id
from ballotmesh.support.spelling import fold, quote, suggestion, tidy

STYLE_ID = "everyone"
_ID_CHARACTERS = 48
_MOTION_CHOICES = ("For", "Against", "Abstain")


@dataclass
class DraftContest:
    name: str = ""
    candidates: list[str] = field(default_factory=list)
    seats: int = 1
    # How many a voter may mark, where that is not the number of seats.
    marks: int | None = None
    # Adds a write-in line for each mark.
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

    def problems(self) -> list[InputError]:
        """Those that it has by itself, whatever else is on the ballot."""
        return _contest_problems(self, "contest")


@dataclass
class Draft:
    """It may be unfinished or wrong, and still be saved. `problems` says what is left to fix."""

    title: str = ""
    # As typed, or empty.
    start: str = ""
    end: str = ""
    contests: list[DraftContest] = field(default_factory=list)

    def problems(self) -> list[InputError]:
        """Each has a place such as "title", "end" or "contest 2, seats"."""
        found = _name_problems(self.title, "title")
        try:
            self._dates()
        except InputError as problem:
            found.append(problem)
        if not 1 <= len(self.contests) <= limits.MAX_CONTESTS:
            cause = f"there must be from 1 to {limits.MAX_CONTESTS:,} contests"
            return [*found, InputError(cause, place="contests")]
        count = sum(len(_choices(contest)) for contest in self.contests)
        if count > limits.MAX_SELECTIONS:
            cause = f"{count:,} candidates are more than the limit of {limits.MAX_SELECTIONS:,}"
            return [*found, InputError(cause, place="contests")]
        for number, contest in enumerate(self.contests, 1):
            found += _contest_problems(contest, f"contest {number}")
        for index, first in _repeats([contest.id.strip() for contest in self.contests]):
            cause = f"contest {first + 1} has the same id"
            found.append(InputError(cause, place=f"contest {index + 1}, id"))
        return found

    def to_manifest(self, source: Path | str = "") -> Manifest:
        """Raises the first of the problems, if there are any."""
        with reading(source):
            for problem in self.problems():
                raise problem
        return normalise(self._document(), source)

    def _dates(self) -> tuple[str, str]:
        start = read_date(self.start, "start") if self.start.strip() else NO_START
        end = read_date(self.end, "end", END_OF_DAY) if self.end.strip() else NO_END
        if end < start:
            raise InputError("the election ends before it starts", place="end")
        return write_date(start), write_date(end)

    def _document(self) -> dict[str, Any]:
        start, end = self._dates()
        given_ids = [tidy(contest.id) for contest in self.contests]
        made_ids = _ids([contest.name for contest in self.contests], "contest", given_ids)
        candidates: list[dict[str, Any]] = []
        contests = [
            _contest_entry(contest, given or made, order, candidates)
            for order, (contest, given, made) in enumerate(
                zip(self.contests, given_ids, made_ids, strict=True)
            )
        ]
        return {
            "election_scope_id": _ids([self.title], "election")[0],
            "type": "general",
            "name": _text(self.title),
            "start_date": start,
            "end_date": end,
            "geopolitical_units": [{"object_id": STYLE_ID, "name": "Everyone", "type": "other"}],
            "candidates": candidates,
            "contests": contests,
            "ballot_styles": [{"object_id": STYLE_ID, "geopolitical_unit_ids": [STYLE_ID]}],
        }


def _marks(contest: DraftContest) -> int:
    return contest.seats if contest.marks is None else contest.marks


def _choices(contest: DraftContest) -> list[str]:
    return list(_MOTION_CHOICES) if contest.motion else contest.candidates + _write_ins(contest)


def _write_ins(contest: DraftContest) -> list[str]:
    count = min(_marks(contest), limits.MAX_SELECTIONS_IN_CONTEST) if contest.write_in else 0
    return ["Write-in"] if count == 1 else [f"Write-in {line + 1}" for line in range(count)]


def _name_problems(name: str, place: str) -> list[InputError]:
    if not fold(name):
        return [InputError("is empty", place=place)]
    if len(name) > limits.MAX_TEXT_CHARACTERS:
        cause = f"is longer than the limit of {limits.MAX_TEXT_CHARACTERS:,} characters"
        return [InputError(cause, place=place)]
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in tidy(name)):
        return [InputError(f"{quote(name)} has a control character", place=place)]
    return []


def _contest_problems(contest: DraftContest, place: str) -> list[InputError]:
    found = _name_problems(contest.name, f"{place}, name")
    if contest.text.strip():
        found += _name_problems(contest.text, f"{place}, text")
    for key, check in (("id", check_id), ("threshold", read_threshold)):
        if getattr(contest, key).strip():
            try:
                check(getattr(contest, key), f"{place}, {key}")
            except InputError as problem:
                found.append(problem)
    check_choices = _motion_problems if contest.motion else _candidate_problems
    return found + check_choices(contest, place)


def _motion_problems(contest: DraftContest, place: str) -> list[InputError]:
    is_given = {
        "candidates": bool(contest.candidates),
        "seats": contest.seats != 1,
        "marks": contest.marks not in (None, 1),
        "write_in": contest.write_in,
        "roles": bool(contest.roles),
    }
    cause = "a motion takes one mark, for For, Against or Abstain; leave this out"
    return [InputError(cause, place=f"{place}, {key}") for key in is_given if is_given[key]]


def _candidate_problems(contest: DraftContest, place: str) -> list[InputError]:
    found: list[InputError] = []
    choices = _choices(contest)
    if not 1 <= len(choices) <= limits.MAX_SELECTIONS_IN_CONTEST:
        cause = f"there must be from 1 to {limits.MAX_SELECTIONS_IN_CONTEST:,} candidates"
        return [InputError(cause, place=f"{place}, candidates")]
    for number, name in enumerate(contest.candidates, 1):
        found += _name_problems(name, f"{place}, candidate {number}")
    for index, first in _repeats([fold(name) for name in choices]):
        cause = f"voters could not tell {quote(choices[index])} from candidate {first + 1}"
        found.append(InputError(cause, place=f"{place}, candidate {index + 1}"))
    for key, number_given in (("seats", contest.seats), ("marks", contest.marks)):
        if number_given is not None and not 1 <= number_given <= len(choices):
            cause = f"must be from 1 to {len(choices)}, the number of candidates"
            found.append(InputError(cause, place=f"{place}, {key}"))
    return found or _role_problems(contest, place)


def _role_problems(contest: DraftContest, place: str) -> list[InputError]:
    names, where = set(map(fold, contest.candidates)), f"{place}, roles"
    for name in contest.roles:
        if fold(name) not in names:
            hint = suggestion(name, contest.candidates)
            return [InputError(f"{quote(name)} is not a candidate{hint}", place=where)]
        names.remove(fold(name))
    example = 'roles = { "ITS NAME" = "abstain" } or "candidate" in the election file'
    needs_share = bool(contest.threshold.strip())
    doubts = role_doubts(_with_roles(contest), contest.seats, _marks(contest), needs_share, example)
    return [InputError(cause, place=f"{place}, candidate {at + 1}") for at, cause in doubts]


def _with_roles(contest: DraftContest) -> list[Choice]:
    stated = {fold(name): role for name, role in contest.roles.items()}
    return [
        Choice(name, contest.write_in and index >= len(contest.candidates), stated.get(fold(name)))
        for index, name in enumerate(_choices(contest))
    ]


def _repeats(texts: Sequence[str]) -> list[tuple[int, int]]:
    """The index of each text that came before, with the index where it first did."""
    first_at: dict[str, int] = {}
    return [
        (index, first_at[text])
        for index, text in enumerate(texts)
        if text and first_at.setdefault(text, index) != index
    ]


def _contest_entry(
    contest: DraftContest, contest_id: str, order: int, candidates: list[dict[str, Any]]
) -> dict[str, Any]:
    """The contest as ElectionGuard describes it. Its candidates are added to `candidates`."""
    made_ids = _ids(_choices(contest), "choice")
    selections = []
    for index, (name, is_write_in, role, _) in enumerate(_with_roles(contest)):
        # The library cannot decrypt a tally in which two contests share a selection id.
        selection_id = f"{order + 1}-{made_ids[index]}"
        selections.append(
            {"object_id": selection_id, "sequence_order": index, "candidate_id": selection_id}
            | ({ROLE_KEY: role.value} if role else {})
        )
        candidates.append(
            {"object_id": selection_id, "name": _text(name), "is_write_in": is_write_in}
        )
    entry = {
        "object_id": contest_id,
        "sequence_order": order,
        "electoral_district_id": STYLE_ID,
        "vote_variation": "one_of_m" if _marks(contest) == 1 else "n_of_m",
        "number_elected": contest.seats,
        "votes_allowed": _marks(contest),
        "name": tidy(contest.name),
        "ballot_selections": selections,
    }
    if contest.text.strip():
        entry["ballot_subtitle"] = _text(contest.text)
    if contest.threshold.strip():
        entry[THRESHOLD_KEY] = contest.threshold
        # Other ElectionGuard readers then know that a plurality is not enough.
        if read_threshold(contest.threshold, "threshold").share > HALF:
            entry["vote_variation"] = "super_majority"
    return entry


def _text(wording: str) -> dict[str, Any]:
    return {"text": [{"value": tidy(wording)}]}


def _ids(names: Sequence[str], fallback: str, taken: Sequence[str] = ()) -> list[str]:
    """A distinct ASCII id for each name, as much like it as can be."""
    stems = [_stem(name) or fallback for name in names]
    used = set(taken)
    ids = []
    for number, stem in enumerate(stems, 1):
        # Namesakes all get their number, so that the bare name never picks one of them.
        made = stem if stems.count(stem) == 1 else f"{stem}-{number}"
        while made in used:
            made += f"-{number}"
        used.add(made)
        ids.append(made)
    return ids


def _stem(name: str) -> str:
    letters = unicodedata.normalize("NFKD", fold(name)).encode("ascii", "ignore").decode()
    return "-".join(re.findall("[a-z0-9]+", letters))[:_ID_CHARACTERS].rstrip("-")
