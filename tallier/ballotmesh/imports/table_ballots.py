"""Ballots from a table: a row for each ballot and a column for each contest."""

import re
from collections.abc import Callable, Iterator
from enum import Enum
from functools import lru_cache
from pathlib import Path

from ballotmesh.errors import InputError
from ballotmesh.imports.marking import BallotNames
from ballotmesh.imports.rows import Row
from ballotmesh.imports.table import Table, open_table
from ballotmesh.manifest import Contest, Manifest, PlainBallot, Style
from ballotmesh.shapes import check_id
from ballotmesh.spelling import Names, fold, fold_heading, quote

_JOINER = "|"
_BLANKS = ("-", "(blank)")
_REMEMBERED_STYLES = 1024
# Any other unknown column might be a misspelt contest or a number of votes, and is refused.
_NOTE_HEADING = re.compile(r"(note|remark|comment)s?|time ?stamp|date|time|batch|scanner")
_FOOTER = re.compile(r"\W*|#\s.*|(sub|grand )?totals?\W*|sum|end", re.IGNORECASE)


class _Column(Enum):
    """The columns that are not contests, with their two headings."""

    ID = ("ballot_id", "id")
    STYLE = ("style", "ballot_style")


def table_ballots(
    path: Path, manifest: Manifest, id_for_row: Callable[[int], str], notify: Callable[[str], None]
) -> Iterator[tuple[str, PlainBallot]]:
    """Each ballot, after the place where it stands."""
    headings = _headings(manifest)
    with open_table(path, headings) as table:
        reader = _RowReader(manifest, table.header, headings, id_for_row)
        reader.refuse_ballots_above_header(table)
        for heading in table.header.cells:
            if heading and heading not in headings:
                notify(f"The column {quote(heading)} was not read.")
        for contest in manifest.contests:
            if contest.id not in reader.contest_ids:
                notify(f"No column is headed {quote(contest.name)}: it is blank on every ballot.")
        previous, skipped = table.header, 0
        for row in table.rows:
            skipped += row.number - previous.number - 1
            previous = row
            try:
                ballot = reader.ballot(row)
            except InputError:
                # Joined files and paged reports repeat their header.
                if row.cells != table.header.cells:
                    raise
            else:
                yield row.place(reader.id_column), ballot
        if skipped and reader.id_column is None:
            notify(
                f"Empty rows were not taken as ballots ({skipped:,} of them)."
                " For a ballot with no marks at all, write (blank) in one of its cells."
            )


def _headings(manifest: Manifest) -> Names[Contest | _Column]:
    entries: list[tuple[str, str, Contest | _Column]] = [
        (contest.id, contest.name, contest) for contest in manifest.contests
    ]
    # A contest that has one of these headings for its id keeps it.
    taken = {contest.id for contest in manifest.contests}
    for column in _Column:
        if free := [heading for heading in column.value if heading not in taken]:
            entries.append((free[0], free[-1], column))
    return Names("a contest, ballot_id or style", entries, fold_heading)


def _is_note(heading: str) -> bool:
    return _NOTE_HEADING.fullmatch(fold_heading(heading)) is not None


class _RowReader:
    def __init__(
        self,
        manifest: Manifest,
        header: Row,
        headings: Names[Contest | _Column],
        id_for_row: Callable[[int], str],
    ) -> None:
        self._manifest = manifest
        self._names = BallotNames(manifest)
        self._header = header
        self._id_for_row = id_for_row
        self._previous_id = ""
        columns: dict[Contest | _Column, int] = {}
        for column, heading in enumerate(header.cells):
            if heading in headings or (heading and not _is_note(heading)):
                meaning = headings.find(heading, header.place(column))
                if (first := columns.setdefault(meaning, column)) != column:
                    cause = f"{quote(heading)} repeats the heading in {header.place(first)}"
                    raise InputError(cause, place=header.place(column))
        self.id_column = columns.get(_Column.ID)
        self._style_column = columns.get(_Column.STYLE)
        self._contests = {at: what for what, at in columns.items() if isinstance(what, Contest)}
        if not self._contests:
            first_name = quote(manifest.contests[0].name)
            cause = f"no column is headed by a contest, such as {first_name}"
            raise InputError(cause, place=header.place())
        self.contest_ids = frozenset(contest.id for contest in self._contests.values())
        self._implied_style = lru_cache(_REMEMBERED_STYLES)(self._style_implied_by)

    def refuse_ballots_above_header(self, table: Table) -> None:
        """What is above the header is passed over, which must never happen to a vote."""
        for row in table.preamble:
            for column, contest in self._contests.items():
                choice = row.cell(column).partition(_JOINER)[0]
                if choice and choice in self._names.selections[contest.id]:
                    cause = (
                        f"looks like a ballot, but is above the header in {table.header.place()}"
                    )
                    raise InputError(cause, place=row.place(column))

    def ballot(self, row: Row) -> PlainBallot:
        for column, cell in enumerate(row.cells):
            if cell and not self._header.cell(column):
                cause = f"{quote(cell)} is in a column without a heading"
                raise InputError(cause, place=row.place(column))
        ballot_id = self._id(row)
        marks = {
            contest.id: marked
            for column, contest in self._contests.items()
            if (marked := self._marks(contest, row, column))
        }
        style = self._style(row, frozenset(marks))
        for column, contest in self._contests.items():
            if contest.id in marks and contest.id not in self._names.contest_ids(style):
                self._names.require_on_ballot(contest, style, row.place(column))
        return PlainBallot(ballot_id, style.id, marks)

    def _id(self, row: Row) -> str:
        ballot_id, place = row.cell(self.id_column), row.place(self.id_column)
        if not ballot_id:
            return self._id_for_row(row.number)
        check_id(ballot_id, place)
        # A line of text under the table would otherwise be the id of a blank ballot.
        unlike_previous = " " in ballot_id and len(self._previous_id.split()) == 1
        if sum(map(bool, row.cells)) == 1 and (unlike_previous or _FOOTER.fullmatch(ballot_id)):
            raise InputError(
                f"{quote(ballot_id)} could be a note or a blank ballot;"
                " delete the row, or write (blank) under a contest",
                place=place,
            )
        self._previous_id = ballot_id
        return ballot_id

    def _marks(self, contest: Contest, row: Row, column: int) -> frozenset[str]:
        cell = row.cell(column)
        if not cell:
            return frozenset()
        if cell in self._names.selections[contest.id]:
            choices = [cell]
        elif fold(cell) in _BLANKS:
            choices = []
        else:
            choices = [choice for part in cell.split(_JOINER) if (choice := part.strip())]
        return frozenset(self._names.distinct_selections(contest, choices, row.place(column)))

    def _style(self, row: Row, marked: frozenset[str]) -> Style:
        if cell := row.cell(self._style_column):
            return self._names.styles.find(cell, row.place(self._style_column))
        if (style := self._implied_style(marked)) is None:
            example = quote(next(iter(self._manifest.styles)))
            cause = f"cannot tell this ballot's style; give it under 'style', such as {example}"
            raise InputError(cause, place=row.place(self._style_column))
        return style

    def _style_implied_by(self, marked: frozenset[str]) -> Style | None:
        """The style of a row that names none, if there is no doubt which contests it carried."""
        possible: dict[frozenset[str], Style] = {}
        for style in self._manifest.styles.values():
            if marked <= self._names.contest_ids(style):
                possible.setdefault(self._names.contest_ids(style), style)
        if len(possible) == 1:
            return possible.popitem()[1]
        return possible.get(self.contest_ids) if self._style_column is None else None
