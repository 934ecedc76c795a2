"""Text for the screen. It is never parsed as markup, so other people's words stay words."""

import unicodedata
from collections.abc import Iterable
from typing import TypeAlias

from rich.console import Group
from rich.table import Column, Table
from rich.text import Text

from ballotmesh.support.errors import BallotmeshError
from ballotmesh.support.fingerprints import fingerprint_text
from ballotmesh.support.spelling import counted as counted
from ballotmesh.support.text import printable

Paragraph: TypeAlias = str | Text | Table

_LEFT_TO_RIGHT_MARK = "\u200e"
_EIGHTHS = " ▏▎▍▌▋▊▉"


def plain(text: str, style: str = "") -> Text:
    """One line. A terminal that reorders right-to-left script is kept from taking in what follows:
    the number after a name would otherwise move in front of it."""
    line = printable(text)
    if any(unicodedata.bidirectional(character) in ("R", "AL") for character in line):
        line += _LEFT_TO_RIGHT_MARK
    return Text(line, style)


def lines(*parts: str | Text) -> Text:
    return Text("\n").join(plain(part) if isinstance(part, str) else part for part in parts)


def prose(paragraphs: Iterable[Paragraph]) -> Group:
    return Group(*(plain(part) if isinstance(part, str) else part for part in paragraphs))


def fingerprint_line(digest: bytes) -> Text:
    return Text(f"    {fingerprint_text(digest)}", "bold")


def words_line(words: str) -> Text:
    return Text(f"    {words}", "bold cyan")


def bullets(sentences: Iterable[str]) -> Table:
    table = Table.grid(Column(width=2), Column(overflow="fold"))
    for sentence in sentences:
        table.add_row("•", plain(sentence))
    return table


def cell(text: str, width: int, style: str = "") -> Text:
    """Exactly `width` columns."""
    clipped = Text(printable(text))
    clipped.truncate(width, overflow="ellipsis")
    fitted = plain(clipped.plain, style)
    fitted.pad_right(width - clipped.cell_len)
    return fitted


def bar(share: float, width: int) -> str:
    whole, eighths = divmod(round(min(share, 1) * width * 8), 8)
    return ("█" * whole + _EIGHTHS[eighths].strip()).ljust(width, "·")


def explanation(error: BallotmeshError | OSError) -> list[str]:
    """The API words its errors to follow "ballotmesh: ". A path that leads keeps its case."""
    if isinstance(error, OSError):
        return [": ".join(str(part) for part in (error.filename, error.strerror or error) if part)]
    message = str(error)
    if message.partition(" ")[0].isalpha():
        message = message[0].upper() + message[1:]
    return message.split("\n")
