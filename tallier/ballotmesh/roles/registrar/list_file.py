"""Opens a list of members: a table with a header, or a list in Helios's or Belenios's format."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, TextIO

from ballotmesh.model.imports import delimited
from ballotmesh.model.imports.rows import Row, filled_rows
from ballotmesh.model.imports.table import Table, is_workbook, open_table
from ballotmesh.roles.registrar.columns import Named, Role, advice, header_words
from ballotmesh.roles.registrar.emails import is_email
from ballotmesh.support import limits
from ballotmesh.support.errors import InputError, reading
from ballotmesh.support.files import open_binary
from ballotmesh.support.jsonfile import read_json
from ballotmesh.support.schema import Text, validate
from ballotmesh.support.spelling import Names
from ballotmesh.support.textfile import as_text


class _Layout(NamedTuple):
    system: str
    headings: tuple[str, ...]


_HELIOS = _Layout("Helios", ("voter_type", "unique_id", "email", "name"))
_OLDER_HELIOS = _Layout("Helios", _HELIOS.headings[1:])
_BELENIOS = _Layout("Belenios", ("email", "login", "weight"))
_HELIOS_VOTER_TYPES = frozenset(
    ("password", "cas", "facebook", "github", "gitlab", "google", "ldap", "linkedin", "yahoo")
)
_SNIFFED_BYTES = 64
_SNIFFED_ROWS = 50


@contextmanager
def open_list(path: Path, named: Named, notify: Callable[[str], None]) -> Iterator[Table]:
    """A list without a header is given its format's. Errors inside name the file."""
    with ExitStack() as stack, reading(path):
        if _is_json(path):
            yield _with_header(_BELENIOS, _json_rows(path), notify)
            return
        try:
            table = stack.enter_context(open_table(path, header_words(named)))
        except InputError as error:
            if (bare := _bare_table(path, stack, notify)) is None:
                raise _with_advice(error) from None
            table = bare
        else:
            # A login such as "name" can pass for a heading.
            if _layout_of(table.header):
                table = _bare_table(path, stack, notify) or table
        yield table


def _with_advice(error: InputError) -> InputError:
    if "no header row" not in error.cause:
        return error
    cause = f"{error.cause}\nAdd a header, or {advice(Role.NAME)}."
    return InputError(cause, error.source, error.place)


def _bare_table(path: Path, stack: ExitStack, notify: Callable[[str], None]) -> Table | None:
    """None unless the very first row is a voter's, in a known format."""
    with suppress(InputError):
        rows = stack.enter_context(_all_rows(path))
        if (first := next(rows, None)) and (layout := _layout_of(first)):
            return _with_header(layout, _all_in(layout, chain([first], rows)), notify)
    return None


@contextmanager
def _all_rows(path: Path) -> Iterator[Iterator[Row]]:
    """The sheet, or the delimiter, is the one that brings out voters."""
    with open_binary(path, limits.MAX_TEXT_FILE_BYTES) as file:
        if is_workbook(file):
            marks = Names("", [("@", "@", None)], lambda c: "@" * (c == "@" or _marks_voter(c)))
            with open_table(path, marks) as table:
                yield chain(table.preamble, [table.header], table.rows)
        else:
            with as_text(file) as text:
                delimiter = max(delimited.DELIMITERS, key=lambda one: _voters_found(text, one))
                yield filled_rows(delimited.records(text, delimiter))


def _voters_found(text: TextIO, delimiter: str) -> int:
    found = 0
    with suppress(InputError):
        for row in islice(filled_rows(delimited.records(text, delimiter)), _SNIFFED_ROWS):
            found += _layout_of(row) is not None
    return found


def _marks_voter(cell: str) -> bool:
    return cell in _HELIOS_VOTER_TYPES or is_email(cell)


def _layout_of(row: Row) -> _Layout | None:
    first, second, third = map(row.cell, range(3))
    if first in _HELIOS_VOTER_TYPES and second:
        if is_email(third or second) or (first != "password" and not third):
            return _HELIOS
    elif is_email(first) and (not is_email(second) or not third or third.isdecimal()):
        return _BELENIOS
    return _OLDER_HELIOS if is_email(second) else None


def _all_in(layout: _Layout, rows: Iterator[Row]) -> Iterator[Row]:
    for row in rows:
        fits = _layout_of(row) is layout
        if layout is _BELENIOS:
            # A voter may have a login and no address.
            fits = (fits or not row.cell(0)) and (row.cell(2) or "1").isdecimal()
        if not fits or len(row.cells) > len(layout.headings):
            cause = (
                f"the list has no header, and this row is not {layout.system}'s"
                f" {','.join(layout.headings)}; mend the row, or add a header"
            )
            raise InputError(cause, place=row.place())
        if layout is _BELENIOS:
            row = Row(row.number, (row.cell(0), row.cell(1), row.cell(2) or "1"))
        yield row


def _with_header(layout: _Layout, rows: Iterator[Row], notify: Callable[[str], None]) -> Table:
    notify(f"The list has no header, and was read as {layout.system}'s.")
    return Table((), Row(0, layout.headings), rows)


def _is_json(path: Path) -> bool:
    with open_binary(path, limits.MAX_TEXT_FILE_BYTES) as file:
        return b"".join(file.read(_SNIFFED_BYTES).split()).startswith(b"[{")


@dataclass(frozen=True)
class _BeleniosVoter:
    address: Text | None = None
    login: Text | None = None
    weight: int | None = None


def _json_rows(path: Path) -> Iterator[Row]:
    return filled_rows(
        [voter.address or "", voter.login or "", str(1 if voter.weight is None else voter.weight)]
        for voter in validate(read_json(path), list[_BeleniosVoter], typed_by_hand=True)
    )
