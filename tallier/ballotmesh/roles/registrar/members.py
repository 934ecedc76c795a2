"""Reads the members from a list."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ballotmesh.model.imports.rows import Row
from ballotmesh.model.imports.table import Table
from ballotmesh.roles.registrar.columns import Columns, Role, advice
from ballotmesh.roles.registrar.eligibility import Eligibility, ListOptions
from ballotmesh.roles.registrar.emails import display_name, emails_in, is_email, plain_email
from ballotmesh.roles.registrar.groups import Groups
from ballotmesh.roles.registrar.languages import LanguageCensus
from ballotmesh.roles.registrar.list_file import open_list
from ballotmesh.roles.registrar.public_file import PublicFile
from ballotmesh.support import limits
from ballotmesh.support.errors import InputError
from ballotmesh.support.schema import check_id
from ballotmesh.support.spelling import fold, quote, tidy

# As much as a letter has room for.
_MOST_NAME_CHARACTERS = 200
_MOST_ADDRESS_CHARACTERS = 400
# A report's last line, which must not be sent a letter.
_FOOTER = re.compile(
    r"\W+|#\s.*|(sub ?|grand )?totals?\b.*|(sum|count|end( of \w+)?)\W*|page \d+( of \d+)?"
    r"|\d+ (members|rows|records)|(generated|exported|printed)\b.*",
    re.IGNORECASE,
)
# Spreadsheets drop a number's leading zeros, and add ".0".
_WHOLE_NUMBER = re.compile(r"0*(\d+)(?:\.0+)?")
_ROUNDED_NUMBER = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)
# A mark may stand for one word of a cell, as in `Ben "`.
_DITTO = re.compile(
    r"""(^|\s)-?(["\u201c\u201d\u201e\u2033\u3003]+|['\u2019,]{2})-?(\s|$)"""
    r"|^(ditto\.?|do\.|(same )?as above)$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Member:
    # The number, or without one the name, or without that the email address.
    label: str
    name: str
    group: str
    email: str = ""
    address: str = ""
    # Only to know them by, with spaces between.
    other_emails: str = ""
    # The whole row, for a mail merge.
    cells: tuple[str, ...] = field(default=(), repr=False)
    row: int = 0
    # As the list has it, and where.
    weight: str = ""
    weight_place: str = field(default="", repr=False)
    # A tag. Empty for the default.
    language: str = ""

    @property
    def described(self) -> str:
        """All that tells them from a namesake."""
        parts = (self.label, self.name, self.email, *self.address.splitlines()[:1])
        return ", ".join(dict.fromkeys(filter(None, parts)))

    def __str__(self) -> str:
        return self.label if self.name in ("", self.label) else f"{self.name} ({self.label})"


class MemberList(NamedTuple):
    headings: tuple[str, ...]
    members: Iterator[Member]
    # These know their answers after the last member.
    groups: Groups
    eligibility: Eligibility
    languages: LanguageCensus


def identity_of(label: str) -> str:
    """Equal for two spellings of one member's number or name."""
    number = _WHOLE_NUMBER.fullmatch(folded := fold(label))
    return number[1] if number else folded


def require_printable(member: Member, place: str) -> None:
    """Its letter must fit one sheet."""
    check_id(member.label, place)
    for what, text, most in (
        ("name", member.name, _MOST_NAME_CHARACTERS),
        ("address", member.address or member.email, _MOST_ADDRESS_CHARACTERS),
    ):
        if len(text) > most:
            cause = f"the {what} is longer than the limit of {most} characters; shorten it"
            raise InputError(cause, place=place)


@contextmanager
def open_members(
    path: Path,
    public: PublicFile,
    notify: Callable[[str], None],
    options: ListOptions | None = None,
) -> Iterator[MemberList]:
    """The list is sound only once its last member has been read. Errors inside name the file."""
    options = options or ListOptions()
    with open_list(path, options.columns, notify) as table:
        groups = Groups(public, options.groups)
        columns = Columns(table.header, options.columns, groups.matter)
        eligibility = Eligibility(table.header, columns, options, public.scope)
        notify(f"Members are told apart by their {_label_role(columns)}.")
        for line in columns.describe(eligibility.filtered_columns):
            notify(line)
        for name in table.unread_sheets:
            notify(f"The sheet {quote(name)} was not read.")
        for row in table.preamble:
            notify(f"Row {row.number}, above the header, was not taken: {_quoted(row)}")
        rows = _member_rows(table, columns, eligibility, notify)
        languages = LanguageCensus(options.language, public.languages)
        members = (_member(row, columns, groups, languages) for row in rows)
        yield MemberList(table.header.cells, members, groups, eligibility, languages)


def _quoted(row: Row) -> str:
    return quote(tidy(" ".join(row.cells)))


def _label_role(columns: Columns) -> Role:
    return next(role for role in (Role.NUMBER, Role.NAME, Role.EMAIL) if columns.by_role[role])


def _member_rows(
    table: Table, columns: Columns, eligibility: Eligibility, notify: Callable[[str], None]
) -> Iterator[Row]:
    vital = (ats for role, ats in columns.by_role.items() if role is not Role.LANGUAGE)
    read = [*eligibility.filtered_columns, *(at for ats in vital for at in ats)]
    count = 0
    for row in table.rows:
        # Joined files and paged reports repeat their header.
        if row.cells == table.header.cells:
            continue
        _refuse_ditto(row, read)
        if _is_footer(row):
            notify(f"Row {row.number} was not taken for a member: {_quoted(row)}")
            continue
        if len(row.cells) > len(table.header.cells):
            cause = "it has more cells than the header; a comma in a name may need quotes"
            raise InputError(cause, place=row.place())
        if not eligibility.admits(row):
            continue
        if (count := count + 1) > limits.MAX_MEMBERS:
            raise InputError(f"has more than the limit of {limits.MAX_MEMBERS:,} members")
        yield row
    for notice in eligibility.conclude():
        notify(notice)
    if not count:
        raise InputError("has no members")


def _refuse_ditto(row: Row, columns: Iterable[int]) -> None:
    """The list may have been sorted since, so the row above is no safe guess."""
    for at in columns:
        if _DITTO.search(row.cell(at)):
            cause = f"{quote(row.cell(at))} is, or has, a ditto mark; write out what it stands for"
            raise InputError(cause, place=row.place(at))


def _is_footer(row: Row) -> bool:
    first, *others = filter(None, row.cells)
    if is_email(first) or any(map(str.isalpha, "".join(others))):
        return False
    return bool(_FOOTER.fullmatch(first))


def _member(row: Row, columns: Columns, groups: Groups, languages: LanguageCensus) -> Member:
    cells = [cell for at in columns.emails if (cell := row.cell(at))]
    name, address = columns.name(row), columns.address(row)
    if is_email(address):
        cells, address = [*cells, address], ""
    # A cell that holds no proper address is kept as it is.
    email = (emails_in(" ".join(cells)) or cells or [""])[0]
    label = _label(row, columns, name, email)
    # So is one whose address is in doubt, so that no code is e-mailed to a part of it.
    email = next((plain_email(cell) or cell for cell in cells if emails_in(cell)), email)
    # Under any heading, an address may show that two rows are one person.
    others = (other for other in emails_in(" ".join(row.cells)) if other != email)
    group = None if columns.group is None else row.cell(columns.group)
    weight = next(iter(columns.weights), None)
    member = Member(
        label,
        name or tidy(display_name("".join(cells[:1]))),
        groups.find(group, row.place(columns.group)),
        email,
        address,
        " ".join(others),
        row.cells,
        row.number,
        row.cell(weight),
        row.place(weight),
        languages.read(row.cell(columns.language), row.number),
    )
    require_printable(member, row.place())
    return member


def _label(row: Row, columns: Columns, name: str, email: str) -> str:
    role = _label_role(columns)
    column = columns.by_role[role][0]
    cell, place = row.cell(column), row.place(column)
    label = {Role.NUMBER: cell, Role.NAME: name, Role.EMAIL: email}[role]
    if role is Role.NUMBER and not columns.all_have_numbers:
        label = label or email or name
    if not label:
        cause = f"the member has no {role}. Fill it in, or if another column tells members apart,"
        raise InputError(f"{cause} {advice(Role.NUMBER)}", place=place)
    if _ROUNDED_NUMBER.fullmatch(label):
        cause = f"a spreadsheet has rounded {quote(label)}; save that column as text"
        raise InputError(cause, place=place)
    if role is Role.EMAIL and len(emails_in(cell)) > 1:
        cause = f"{quote(cell)} could be one member or several; put one address in each row"
        raise InputError(cause, place=place)
    return plain_label(label)


def plain_label(text: str) -> str:
    """An email address tells members apart without its display name."""
    return emails_in(text)[0] if is_email(text) else text
