"""Reads a list of members from a CSV file or a workbook."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from ballotmesh import limits
from ballotmesh.errors import InputError
from ballotmesh.imports.rows import Row
from ballotmesh.imports.table import Table, open_table
from ballotmesh.manifest import Manifest
from ballotmesh.shapes import check_id
from ballotmesh.spelling import Names, fold, fold_heading, quote, tidy


class _Column(StrEnum):
    NUMBER = "number"
    NAME = "name"
    FIRST_NAME = "first name"
    LAST_NAME = "last name"
    EMAIL = "email"
    ADDRESS = "address"
    STYLE = "style"


_SPELLINGS = {
    _Column.NUMBER: (
        *("id", "no", "member id", "member no", "member number"),
        *("membership id", "membership no", "membership number"),
    ),
    _Column.NAME: ("full name", "member name"),
    _Column.FIRST_NAME: ("given name", "forename"),
    _Column.LAST_NAME: ("family name", "surname"),
    _Column.EMAIL: ("email address",),
    _Column.ADDRESS: ("postal address",),
    _Column.STYLE: ("ballot style",),
}
_NAME_PARTS = (_Column.FIRST_NAME, _Column.LAST_NAME)
# A report's last line, which must not be sent a letter.
_FOOTER = re.compile(
    r"\W+|#\s.*|(sub ?|grand )?totals?\b.*|(sum|count|end( of \w+)?)\W*|page \d+( of \d+)?"
    r"|\d+ (members|rows|records)|(generated|exported|printed)\b.*",
    re.IGNORECASE,
)
# Spreadsheets drop a number's leading zeros, and add ".0".
_WHOLE_NUMBER = re.compile(r"0*(\d+)(?:\.0+)?")
_ROUNDED_NUMBER = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)


@dataclass(frozen=True)
class Member:
    # The number, or without one the name, or without that the email address.
    label: str
    name: str
    style_id: str
    email: str = ""
    address: str = ""
    # The whole row, for a mail merge.
    cells: tuple[str, ...] = field(default=(), repr=False)
    row: int = 0

    def __str__(self) -> str:
        return self.label if self.name in ("", self.label) else f"{self.name} ({self.label})"


class MemberList(NamedTuple):
    headings: tuple[str, ...]
    members: Iterator[Member]


def identity_of(label: str) -> str:
    """Equal for two spellings of one member's number or name."""
    number = _WHOLE_NUMBER.fullmatch(folded := fold(label))
    return number[1] if number else folded


class Styles:
    """The styles that a member can have: those with something to vote on."""

    def __init__(self, manifest: Manifest) -> None:
        self._ids = [style.id for style in manifest.styles.values() if style.contests]
        self._names = Names("a ballot style", [(one, one, one) for one in self._ids])

    def find(self, text: str, place: str = "") -> str:
        if text:
            return self._names.find(text, place)
        if len(self._ids) != 1:
            cause = f"the ballot style is missing; give one, such as {quote(self._ids[0])}"
            raise InputError(cause, place=place)
        return self._ids[0]


@contextmanager
def open_members(
    path: Path, manifest: Manifest, notify: Callable[[str], None]
) -> Iterator[MemberList]:
    """Errors inside name the file."""
    entries = [(text, text, one) for one in _Column for text in (one.value, *_SPELLINGS[one])]
    headings = Names("a heading of a list of members", entries, _fold_heading)
    with open_table(path, headings) as table:
        columns = _columns(table.header, headings)
        notify(f"Members are told apart by their {_label_column(columns)}.")
        for row in table.preamble:
            notify(f"Row {row.number}, above the header, was not taken: {_quoted(row)}")
        yield MemberList(table.header.cells, _members(table, columns, Styles(manifest), notify))


def _fold_heading(text: str) -> str:
    return re.sub(r"[ .:*]", "", fold_heading(text))


def _quoted(row: Row) -> str:
    return quote(tidy(" ".join(row.cells)))


def _columns(header: Row, headings: Names[_Column]) -> dict[_Column, int]:
    columns: dict[_Column, int] = {}
    for index, heading in enumerate(header.cells):
        if heading and heading in headings:
            first = columns.setdefault(headings.find(heading), index)
            if first != index:
                cause = f"{quote(heading)} means the same as the heading in {header.place(first)}"
                raise InputError(cause, place=header.place(index))
    if not columns.keys() - {_Column.ADDRESS, _Column.STYLE}:
        raise InputError("no column is headed 'number', 'name' or 'email'", place=header.place())
    return columns


def _label_column(columns: Mapping[_Column, int]) -> _Column:
    if _Column.NUMBER in columns:
        return _Column.NUMBER
    return _Column.NAME if columns.keys() & {_Column.NAME, *_NAME_PARTS} else _Column.EMAIL


def _members(
    table: Table, columns: Mapping[_Column, int], styles: Styles, notify: Callable[[str], None]
) -> Iterator[Member]:
    count = 0
    for row in table.rows:
        # Joined files and paged reports repeat their header.
        if row.cells == table.header.cells:
            continue
        if _is_footer(row):
            notify(f"Row {row.number} was not taken for a member: {_quoted(row)}")
            continue
        if (count := count + 1) > limits.MAX_MEMBERS:
            raise InputError(f"has more than the limit of {limits.MAX_MEMBERS:,} members")
        if len(row.cells) > len(table.header.cells):
            cause = "it has more cells than the header; a comma in a name may need quotes"
            raise InputError(cause, place=row.place())
        yield _member(row, columns, styles)
    if not count:
        raise InputError("has no members")


def _is_footer(row: Row) -> bool:
    first, *others = filter(None, row.cells)
    return bool(_FOOTER.fullmatch(first)) and not any(map(str.isalpha, "".join(others)))


def _member(row: Row, columns: Mapping[_Column, int], styles: Styles) -> Member:
    cells = {column: row.cell(columns.get(column)) for column in _Column}
    cells[_Column.NAME] = tidy(cells[_Column.NAME] or " ".join(cells[p] for p in _NAME_PARTS))
    kind = _label_column(columns)
    label, place = cells[kind], row.place(columns.get(kind))
    if not label:
        raise InputError(f"the member has no {kind}", place=place)
    if _ROUNDED_NUMBER.fullmatch(label):
        cause = f"a spreadsheet has rounded {quote(label)}; save that column as text"
        raise InputError(cause, place=place)
    check_id(label, place)
    style_id = styles.find(cells[_Column.STYLE], row.place(columns.get(_Column.STYLE)))
    name, email, address = cells[_Column.NAME], cells[_Column.EMAIL], cells[_Column.ADDRESS]
    return Member(label, name, style_id, email, address, row.cells, row.number)
