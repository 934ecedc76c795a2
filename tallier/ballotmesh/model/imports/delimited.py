"""The records of a CSV file, one at a time and each of bounded size."""

import csv
import re
from collections.abc import Iterator, Sequence
from typing import TextIO

from ballotmesh.support import limits
from ballotmesh.support.errors import InputError

# In order of preference, where several read a file equally well.
DELIMITERS = ",;\t|"
_IF_DITTO = "If it is a ditto mark, write out what it stands for"


class _Lines:
    """Feeds the csv module, which by itself would read a line or a record of any length."""

    def __init__(self, text: TextIO) -> None:
        self._text = text
        self._record: list[str] = []
        self._record_characters = 0
        self.ended = False

    def __iter__(self) -> Iterator[str]:
        while line := self._text.readline(limits.MAX_LINE_CHARACTERS + 1):
            self._record_characters += len(line)
            if self._record_characters > limits.MAX_LINE_CHARACTERS:
                raise csv.Error("row too long")
            # Ctrl-Z is how DOS programs end a file.
            self._record.append(line.removesuffix("\x1a"))
            yield self._record[-1]
        self.ended = True

    def take_record(self) -> str:
        """The text that has been read since the last call."""
        text = "".join(self._record)
        self._record, self._record_characters = [], 0
        return text


class _StrayQuotes:
    """Tells a quoted cell from the text between two ditto marks, which CSV reads as one too."""

    def __init__(self, delimiter: str) -> None:
        self._edges = (delimiter, "\n")
        mark = re.escape(delimiter)
        field = rf' *+(?:"(?:[^"]|"")*+" *|[^"{mark}\n][^{mark}\n]*|)'
        self._well_formed = re.compile(rf"(?:{field}{mark})*+{field}\n?")
        # In prose, a space follows a comma.
        self._separator = re.compile(rf"{mark}(?! )")

    def join_cells(self, record: Sequence[str], text: str, width: int) -> bool:
        """`text` is the record as it stands in the file, and `width` that of the widest above."""
        if "\n" in text.rstrip("\n") and not self._well_formed.fullmatch(text):
            return True
        between = [cell for cell in record if self._is_between_marks(cell)]
        if any("\n" in cell for cell in between):
            # Only a cell of empty lines, in a row of the usual width, is accepted.
            if width == 1 or len(record) != width or any(self._edges[0] in c for c in between):
                return True
        elif between and len(record) < width:
            return True
        return any(
            self._holds_rows(cell, column, width)
            for column, cell in enumerate(record)
            if "\n" in cell
        )

    def _is_between_marks(self, cell: str) -> bool:
        bare = cell.strip(" ")
        return bare.startswith(self._edges) and bare.endswith(self._edges)

    def _holds_rows(self, cell: str, column: int, width: int) -> bool:
        first, *others = (len(self._separator.findall(line)) for line in cell.split("\n"))
        if cell.lstrip(" ").startswith(self._edges) and any(others):
            return True
        # The first line would complete its row, and another would begin a row.
        completes, begins = first >= width - 1 - column, max(others) >= column
        return completes and begins and (first > 1 or any(others))


def records(text: TextIO, delimiter: str) -> Iterator[list[str]]:
    text.seek(0)
    lines, stray_quotes = _Lines(text), _StrayQuotes(delimiter)
    number, width = 1, 0
    try:
        for record in csv.reader(lines, delimiter=delimiter, skipinitialspace=True):
            # Only inside quotation marks does the reader look past the end of a record.
            if lines.ended:
                cause = f'a quotation mark (") is never closed. {_IF_DITTO}'
                raise InputError(cause, place=f"row {number}")
            written = lines.take_record()
            if width and '"' in written and stray_quotes.join_cells(record, written, width):
                cause = (
                    'a quotation mark (") would make one cell of the cells or rows that follow it.'
                    f" {_IF_DITTO}; if that is one cell, save the table as .xlsx"
                )
                raise InputError(cause, place=f"row {number}")
            yield record
            number, width = number + 1, max(width, len(record))
    except csv.Error:
        raise InputError(
            f"is longer than the limit of {limits.MAX_LINE_CHARACTERS:,} characters, or"
            f' {limits.MAX_TEXT_CHARACTERS:,} in one cell; is a quotation mark (") not closed?',
            place=f"row {number}",
        ) from None
