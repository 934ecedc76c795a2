"""Finds the styles, contests and candidates that a ballot file of any format names."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ballotmesh.model.answers import Answer, Choice, WrittenName, key_of, name_problem, tidy_name
from ballotmesh.model.manifest import Contest, Manifest, PlainBallot, Selection, Style
from ballotmesh.model.manifest.model import Role
from ballotmesh.model.manifest.selection_roles import role_of_answer
from ballotmesh.model.manifest.side_by_side import compared
from ballotmesh.model.manifest.wordings import Member
from ballotmesh.support.errors import InputError
from ballotmesh.support.spelling import Names, fold, misspelling_of, quote, suggestion

WRITE_IN = re.compile(r"\bwrite[ \u2010\u2011\u2013_-]?in ?[:\uff1a]", re.IGNORECASE)


def written_name(text: str, place: str) -> WrittenName:
    if problem := name_problem(name := tidy_name(text)):
        raise InputError(f"{quote(text)} cannot be written in. {problem}", place=place)
    return WrittenName(name)


def spellings_of(contest: Contest, selection: Selection) -> tuple[str, ...]:
    """Re-opening nominations is "RON" for short, unless a person could be meant by that."""
    names = tuple(selection.spellings)
    if selection.role is not Role.REOPEN or contest.written_names:
        return names
    has_ron = any("ron" in re.findall(r"\w+", fold(one.name)) for one in contest.selections)
    return names if has_ron else (*names, "RON")


def contest_entries(manifest: Manifest, member: Member) -> list[tuple[str, str, Contest]]:
    """For `Names`: each contest by that text of its, in all of the ballot's languages."""
    return [
        (contest.id, text, contest)
        for contest in manifest.contests
        for text in (getattr(contest, member), *compared(contest, member).translations.values())
    ]


class BallotRow(NamedTuple):
    place: str
    ballot: PlainBallot
    # Otherwise its id is made up.
    has_id: bool = True
    # Its cells that are not read, such as a form's timestamp.
    notes: tuple[str, ...] = ()
    # The cell's text and its place, if weights were asked for and the table has them.
    weight: tuple[str, str] | None = None


def plain_ballot(ballot_id: str, style: Style, votes: Mapping[str, Answer]) -> PlainBallot:
    """`votes` are by contest id, for summed contests too."""
    marks, answers = {}, {}
    for contest in style.contests:
        if (vote := votes.get(contest.id)) and contest.is_mixed:
            answers[contest.id] = vote
        elif vote:
            marks[contest.id] = frozenset(map(key_of, vote.first))
    return PlainBallot(ballot_id, style.id, marks, answers)


class BallotNames:
    """The manifest's styles, contests and selections, by the names that a file may give them."""

    def __init__(self, manifest: Manifest) -> None:
        self._manifest = manifest
        self.styles = Names(
            "a ballot style", ((style.id, style.id, style) for style in manifest.styles.values())
        )
        self.contests = Names("a contest", contest_entries(manifest, "name"))
        # The ids of selections, by the id of their contest.
        self.selections = {
            contest.id: Names(
                f"a choice in {quote(contest.name)}",
                (
                    (selection.id, name, selection.id)
                    for selection in contest.selections
                    for name in spellings_of(contest, selection)
                ),
            )
            for contest in manifest.contests
        }
        self._contest_ids = {
            style.id: frozenset(contest.id for contest in style.contests)
            for style in manifest.styles.values()
        }

    def contest_ids(self, style: Style) -> frozenset[str]:
        return self._contest_ids[style.id]

    def style_of_group(self, text: str, place: str) -> Style:
        groups, style = self._manifest.groups, self._manifest.style_for_group(text)
        if style is None:
            cause = f"the group {quote(text)} has no ballot here{suggestion(text, groups)}"
            raise InputError(cause, place=place)
        if not style.group and (meant := misspelling_of(text, groups)):
            cause = f"{quote(text)} is much like the group {quote(meant)}"
            raise InputError(f"{cause}; write that, or else {quote(style.id)}", place=place)
        return style

    def answer(self, contest: Contest, text: str) -> str:
        """In a motion, "Yes" is the choice that is for it, and so on. Other text stays as it is."""
        if text in self.selections[contest.id] or not contest.is_motion:
            return text
        meant = contest.with_role(role) if (role := role_of_answer(text)) else []
        return meant[0].id if len(meant) == 1 else text

    def require_on_ballot(self, contest: Contest, style: Style, place: str) -> None:
        if contest.id not in self._contest_ids[style.id]:
            cause = f"{quote(contest.name)} is not on ballots of the style {quote(style.id)}"
            raise InputError(cause, place=place)

    def choice(self, contest: Contest, text: str, place: str) -> Choice:
        selections = self.selections[contest.id]
        if text in selections or not (prefix := WRITE_IN.match(text)):
            return selections.find(text, place)
        if not contest.written_names:
            cause = f"{quote(text)} is a written name, and {quote(contest.name)} takes none"
            raise InputError(cause, place=place)
        return written_name(text[prefix.end() :].strip(), place)

    def distinct_choices(self, contest: Contest, texts: Iterable[str], place: str) -> list[Choice]:
        """One for each text. A repeat might mean one vote or two, so it is refused."""
        found: dict[Choice, Choice] = {}
        for text in texts:
            choice = self.choice(contest, text, place)
            key = choice if isinstance(choice, str) else self._meant_by(contest, choice)
            if key in found:
                raise InputError(f"{quote(text)} appears twice", place=place)
            found[key] = choice
        return list(found.values())

    def _meant_by(self, contest: Contest, written: WrittenName) -> Choice:
        listed = self.selections[contest.id].all(written.name)
        return listed[0] if len(listed) == 1 else WrittenName(fold(written.name))
