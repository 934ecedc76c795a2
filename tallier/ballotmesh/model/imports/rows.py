"""A row of a table, wherever it came from."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ballotmesh.support import limits
from ballotmesh.support.errors import InputError

# str.strip() knows the visible spaces. Pasting and joining files leave these too.
_INVISIBLE = "\u200b\u2060\ufeff"
_ADDRESS = re.compile(r"\w@[\w-]+\.[^\W\d]")


@dataclass(frozen=True)
class Row:
    # As a spreadsheet numbers it, from 1.
    number: int
    # Trimmed, with composed accents. The last one is not empty.
    cells: tuple[str, ...]

    def cell(self, column: int | None) -> str:
        """The text in a column, counted from 0. One that the table lacks is empty."""
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    def place(self, column: int | None = None) -> str:
        if column is None:
            return f"row {self.number}"
        return f"row {self.number}, column {_letters(column)}"


class Block(NamedTuple):
    """Some cells, numbered as a Row's are."""

    rows: range
    columns: range


def filled_rows(records: Iterable[Sequence[str]]) -> Iterator[Row]:
    """Numbers the records, and leaves out the empty ones."""
    for number, record in enumerate(records, 1):
        if number > limits.MAX_TABLE_ROWS:
            raise InputError(f"has more than the limit of {limits.MAX_TABLE_ROWS:,} rows")
        if not any(record):
            continue
        if max(map(len, record)) > limits.MAX_TEXT_CHARACTERS:
            cause = f"a cell is longer than the limit of {limits.MAX_TEXT_CHARACTERS:,} characters"
            raise InputError(cause, place=f"row {number}")
        cells = [cell and _trim(cell) for cell in record]
        while cells and not cells[-1]:
            cells.pop()
        if len(cells) > limits.MAX_TABLE_COLUMNS:
            cause = f"has more than the limit of {limits.MAX_TABLE_COLUMNS:,} columns"
            raise InputError(cause, place=f"row {number}")
        if cells:
            yield Row(number, tuple(cells))


def has_address(text: str) -> bool:
    return "@" in text and _ADDRESS.search(text) is not None


def _trim(cell: str) -> str:
    return unicodedata.normalize("NFC", cell).strip().strip(_INVISIBLE).strip()


def _letters(column: int) -> str:
    before, last = divmod(column, 26)
    return (_letters(before - 1) if before else "") + chr(ord("A") + last)
