"""An election as an officer writes it, in a form or a short file."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypedDict, Unpack

from ballotmesh.model.manifest.dates import END_OF_DAY, NO_END, NO_START, read_date, write_date
from ballotmesh.model.manifest.draft_contest import DraftContest as DraftContest
from ballotmesh.model.manifest.draft_contest import group_problems, name_problems, repeats
from ballotmesh.model.manifest.draft_document import EVERYONE, document_of, first_spellings
from ballotmesh.model.manifest.draft_translations import translation_problems
from ballotmesh.model.manifest.languages import read_languages
from ballotmesh.model.manifest.model import Manifest, Role
from ballotmesh.model.manifest.normalising import normalise
from ballotmesh.model.manifest.wordings import Wording
from ballotmesh.support import limits
from ballotmesh.support.errors import InputError, reading
from ballotmesh.support.language_tags import ENGLISH
from ballotmesh.support.spelling import fold, quote, suggestion

# The one style of a draft without groups.
STYLE_ID = EVERYONE


@dataclass
class Draft:
    """It may be unfinished or wrong, and still be saved. `problems` says what is left to fix."""

    title: str = ""
    # As typed, or empty.
    start: str = ""
    end: str = ""
    contests: list[DraftContest] = field(default_factory=list)
    # All the groups that vote. With none, a member of any group gets the contests for everyone.
    groups: list[str] = field(default_factory=list)
    # As typed, the main one first. With none, it is in English.
    languages: list[str] = field(default_factory=list)
    # Of its title.
    translations: tuple[Wording, ...] = ()
    # For the choices that Ballotmesh adds, by role and language, in place of its own.
    words: dict[tuple[Role, str], str] = field(default_factory=dict)

    @property
    def tags(self) -> list[str]:
        """Raises InputError if one of its languages is not known."""
        return read_languages(self.languages, "languages") or [ENGLISH]

    def problems(self) -> list[InputError]:
        """Each has a place such as "title", "end" or "contest 2, seats"."""
        found = name_problems(self.title, "title")
        try:
            self._dates()
        except InputError as problem:
            found.append(problem)
        if not 1 <= len(self.contests) <= limits.MAX_CONTESTS:
            cause = f"there must be from 1 to {limits.MAX_CONTESTS:,} contests"
            return [*found, InputError(cause, place="contests")]
        count = sum(len(contest.choices) for contest in self.contests)
        if count > limits.MAX_SELECTIONS:
            cause = f"{count:,} candidates are more than the limit of {limits.MAX_SELECTIONS:,}"
            return [*found, InputError(cause, place="contests")]
        for number, contest in enumerate(self.contests, 1):
            found += contest.problems(f"contest {number}")
        for index, first in repeats([contest.id.strip() for contest in self.contests]):
            cause = f"contest {first + 1} has the same id"
            found.append(InputError(cause, place=f"contest {index + 1}, id"))
        return found or self._group_problems() or translation_problems(self)

    def to_manifest(self, source: Path | str = "") -> Manifest:
        """Raises the first of the problems, if there are any."""
        with reading(source):
            for problem in self.problems():
                raise problem
        start, end = self._dates()
        document = document_of(self)
        return normalise(document | {"start_date": start, "end_date": end}, source)

    def _dates(self) -> tuple[str, str]:
        start = read_date(self.start, "start") if self.start.strip() else NO_START
        end = read_date(self.end, "end", END_OF_DAY) if self.end.strip() else NO_END
        if end < start:
            raise InputError("the election ends before it starts", place="end")
        return write_date(start), write_date(end)

    def _group_problems(self) -> list[InputError]:
        named = first_spellings([name for contest in self.contests for name in contest.groups])
        if found := group_problems(self.groups or list(named), "groups"):
            return found
        known = set(map(fold, self.groups)) or named
        for number, contest in enumerate(self.contests, 1):
            for name in contest.groups:
                if fold(name) not in known:
                    hint = suggestion(name, self.groups)
                    cause = f"{quote(name)} is not one of the election's groups{hint}"
                    return [InputError(cause, place=f"contest {number}, groups")]
        return []


class MotionTerms(TypedDict, total=False):
    """As typed. The name is "Motion" unless it is given."""

    name: str
    threshold: str
    turnout: str
    groups: Sequence[str]


def draft_around(contest: DraftContest) -> Draft:
    """A ballot with one contest, whose name is also the ballot's title."""
    names = (one._replace(member="title") for one in contest.translations if one.member == "name")
    return Draft(contest.name, contests=[contest], translations=tuple(names))


def motion_draft(text: str, **terms: Unpack[MotionTerms]) -> Draft:
    motion = DraftContest(
        terms.get("name", "Motion"),
        motion=True,
        text=text,
        threshold=terms.get("threshold", ""),
        turnout=terms.get("turnout", ""),
        groups=list(terms.get("groups", ())),
    )
    return draft_around(motion)


def motion_manifest(text: str, **terms: Unpack[MotionTerms]) -> Manifest:
    """Raises InputError, whose place is the name of the argument."""
    draft = motion_draft(text, **terms)
    for problem in (*name_problems(text, "text"), *draft.contests[0].problems("")):
        raise InputError(problem.cause, place=problem.place.removeprefix(", "))
    return draft.to_manifest()
