"""The items of a JSON file that may be too large to hold: a list, or one value after another.

Not ijson: its C parser gives no line or column for an error, and turns half a surrogate pair into
another character. Its Python parser is several times slower than this.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from ballotmesh.support import limits
from ballotmesh.support.errors import InputError
from ballotmesh.support.jsonfile import parse_json_at, syntax_error

_NOT_SPACE = re.compile(r"[^ \t\n\ufeff\x1a]|\Z")


def json_items(text: TextIO) -> Iterator[Any]:
    window = _Window(text)
    if window.at_end():
        raise InputError("is empty")
    if window.take("["):
        more = not window.take("]")
        while more:
            yield window.value()
            more = window.take(",")
            if not more and not window.take("]"):
                raise window.error("Expecting ',' or ']'")
        if not window.at_end():
            raise window.error("More text after the end")
    while not window.at_end():
        yield window.value()


class _Window:
    """A stretch of the file that reaches at least one whole item past the position."""

    def __init__(self, text: TextIO) -> None:
        self._text = text
        self._buffer = ""
        self._position = 0
        self._exhausted = False
        # Of the text that has been dropped from the buffer.
        self._lines_before = 0
        self._columns_before = 0
        self._items = 0

    def at_end(self) -> bool:
        self._skip_space()
        return self._position == len(self._buffer)

    def take(self, character: str) -> bool:
        self._skip_space()
        found = self._buffer.startswith(character, self._position)
        self._position += found
        return found

    def value(self) -> Any:
        self._skip_space()
        self._items += 1
        start, most = self._position, limits.MAX_PLAIN_BALLOT_CHARACTERS
        place = f"ballot {self._items}"
        too_long = InputError(f"is longer than the limit of {most:,} characters", place=place)
        try:
            value, self._position = parse_json_at(self._buffer, start, "", place)
        except json.JSONDecodeError as error:
            cut_short = error.msg.startswith("Unterminated") and not self._exhausted
            self._position = error.pos
            raise (
                too_long if cut_short or error.pos - start > most else self.error(error.msg)
            ) from None
        if self._position - start > most:
            raise too_long
        return value

    def error(self, message: str) -> InputError:
        lines, columns = self._text_before_position()
        return syntax_error(message, "", lines + 1, columns + 1)

    def _text_before_position(self) -> tuple[int, int]:
        lines = self._buffer.count("\n", 0, self._position)
        columns = self._position - self._buffer.rfind("\n", 0, self._position) - 1
        return self._lines_before + lines, columns if lines else self._columns_before + columns

    def _skip_space(self) -> None:
        most = limits.MAX_PLAIN_BALLOT_CHARACTERS
        while True:
            match = _NOT_SPACE.search(self._buffer, self._position)
            assert match is not None
            self._position = match.start()
            if self._exhausted or len(self._buffer) - self._position > most:
                return
            self._lines_before, self._columns_before = self._text_before_position()
            more = self._text.read(most)
            self._exhausted = len(more) < most
            self._buffer, self._position = self._buffer[self._position :] + more, 0
