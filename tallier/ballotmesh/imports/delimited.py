"""The records of a CSV file, one at a time and each of bounded size."""

import csv
from collections.abc import Iterator
from typing import TextIO

from ballotmesh import limits
from ballotmesh.errors import InputError

# In order of preference, where several read a file equally well.
DELIMITERS = ",;\t|"


class _Lines:
    """Feeds the csv module, which by itself would read a line or a record of any length."""

    def __init__(self, text: TextIO) -> None:
        self._text = text
        self.record_characters = 0
        self.ended = False

    def __iter__(self) -> Iterator[str]:
        while line := self._text.readline(limits.MAX_LINE_CHARACTERS + 1):
            self.record_characters += len(line)
            if self.record_characters > limits.MAX_LINE_CHARACTERS:
                raise csv.Error("row too long")
            # Ctrl-Z is how DOS programs end a file.
            yield line.removesuffix("\x1a")
        self.ended = True


def records(text: TextIO, delimiter: str) -> Iterator[list[str]]:
    text.seek(0)
    lines = _Lines(text)
    number = 1
    try:
        for record in csv.reader(lines, delimiter=delimiter, skipinitialspace=True):
            # Only inside quotation marks does the reader look past the end of a record.
            if lines.ended:
                raise InputError('a quotation mark (") is never closed', place=f"row {number}")
            yield record
            lines.record_characters = 0
            number += 1
    except csv.Error:
        raise InputError(
            f"is longer than the limit of {limits.MAX_LINE_CHARACTERS:,} characters, or"
            f' {limits.MAX_TEXT_CHARACTERS:,} in one cell; is a quotation mark (") not closed?',
            place=f"row {number}",
        ) from None
