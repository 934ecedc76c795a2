"""Finds the table in a CSV file or a workbook, however it was saved."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO, Protocol, TextIO

from ballotmesh.model.imports import delimited
from ballotmesh.model.imports.rows import Block, Row, filled_rows
from ballotmesh.support import limits
from ballotmesh.support.errors import InputError
from ballotmesh.support.files import open_binary
from ballotmesh.support.spelling import nearest, quote, suggestion
from ballotmesh.support.textfile import as_text

_ZIP_SIGNATURE = b"PK\x03\x04"
_OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"
# Looking for likenesses is slow.
_CELLS_COMPARED = 30


class KnownHeadings(Protocol):
    def __contains__(self, text: str) -> bool: ...

    def spellings(self) -> list[str]: ...


class NoHeaderError(InputError):
    pass


@dataclass(frozen=True)
class Table:
    # The title and whatever else stands above the header.
    preamble: Sequence[Row]
    header: Row
    # Every row below the header that is not empty, read as it is asked for.
    rows: Iterator[Row]
    # In a workbook. Only the first cell of each has its text.
    merged: Sequence[Block] = ()


@contextmanager
def open_table(path: Path, headings: KnownHeadings) -> Iterator[Table]:
    """The table under the row that has the most of `headings`. Errors inside name the file."""
    with open_binary(path, limits.MAX_TEXT_FILE_BYTES) as file:
        if is_workbook(file):
            yield _table_in_workbook(file, headings)
        else:
            with as_text(file) as text:
                delimiter = max(delimited.DELIMITERS, key=lambda d: _fitness(text, d, headings))
                rows = filled_rows(delimited.records(text, delimiter))
                yield _table(list(_top(rows)), rows, headings)


def is_workbook(file: BinaryIO) -> bool:
    file.seek(0)
    signature = file.read(len(_ZIP_SIGNATURE))
    if signature == _OLD_OFFICE_SIGNATURE:
        raise InputError("is an old .xls workbook or has a password; save it as .xlsx or CSV")
    return signature == _ZIP_SIGNATURE


def _table_in_workbook(file: BinaryIO, headings: KnownHeadings) -> Table:
    from ballotmesh.model.imports.workbook import sheets

    tables: dict[str, Table] = {}
    first_top: list[Row] = []
    for name, (records, merged) in sheets(file).items():
        rows = filled_rows(records)
        top = list(_top(rows))
        first_top = first_top or top
        if any(_known_headings(row, headings) for row in top):
            tables[name] = replace(_table(top, rows, headings), merged=merged)
        if len(tables) > 1:
            raise InputError(
                f"the sheets {' and '.join(map(quote, tables))} both hold such a table;"
                " put all rows on one sheet, or save each sheet as its own file"
            )
    if not tables:
        raise _no_header(first_top, headings)
    return tables.popitem()[1]


def _top(rows: Iterator[Row]) -> Iterator[Row]:
    """The rows among which the header is looked for."""
    characters = 0
    for row in islice(rows, limits.MAX_ROWS_ABOVE_HEADER + 1):
        yield row
        characters += sum(map(len, row.cells))
        if characters > limits.MAX_CHARACTERS_ABOVE_HEADER:
            return


def _known_headings(row: Row, headings: KnownHeadings) -> int:
    return len({cell for cell in set(row.cells) if cell and cell in headings})


def _fitness(text: TextIO, delimiter: str, headings: KnownHeadings) -> tuple[int, int]:
    """How many headings a delimiter brings out, and then how few rows it makes too wide."""
    top: list[Row] = []
    # The rows before an error still tell. If this delimiter wins, the error comes up again.
    with suppress(InputError):
        top.extend(_top(filled_rows(delimited.records(text, delimiter))))
    if not top:
        return 0, 0
    header = max(top, key=lambda row: _known_headings(row, headings))
    if known := _known_headings(header, headings):
        return known, -sum(len(row.cells) > len(header.cells) for row in top)
    return 0, len(top[-1].cells) - 1


def _table(top: list[Row], rest: Iterable[Row], headings: KnownHeadings) -> Table:
    scores = [_known_headings(row, headings) for row in top]
    if not any(scores):
        raise _no_header(top, headings)
    index = scores.index(max(scores))
    return Table(top[:index], top[index], chain(top[index + 1 :], rest))


def _no_header(top: list[Row], headings: KnownHeadings) -> InputError:
    if not top:
        return InputError("is empty")
    cells = [(cell, row.place(column)) for row in top for column, cell in enumerate(row.cells)]
    known = headings.spellings()
    resembling = (entry for entry in cells[:_CELLS_COMPARED] if nearest(entry[0], known, 0.75))
    cell, place = next(resembling, cells[0])
    cause = f"found no header row: {quote(cell)} is not a heading{suggestion(cell, known)}"
    return NoHeaderError(cause, place=place)
