"""Other people's text on a terminal, which may or may not know that some scripts run leftwards."""

import unicodedata
from collections.abc import Iterator, Sequence
from contextvars import ContextVar
from typing import NamedTuple

from arabic_reshaper import ArabicReshaper
from bidi import get_display
from rich.cells import cell_len
from textual.content import Content
from textual.css.styles import RulesMap
from textual.strip import Strip
from textual.style import Style
from textual.visual import RenderOptions

from ballotmesh.support.text import printable

# Set where the terminal draws characters from left to right as they come.
booth_lays_out = ContextVar("booth_lays_out", default=False)

_RIGHT_TO_LEFT = frozenset(("R", "AL"))
# That ligature is a whole word in one cell.
_RESHAPER = ArabicReshaper({"delete_harakat": False, "ARABIC LIGATURE ALLAH": False})


class Line(NamedTuple):
    text: str
    # A cursor and a tick box, which take no part in the text's direction.
    lead: str = ""
    # A list keeps to one side, whatever each label's script. None goes by the text.
    is_on_right: bool | None = None


def plain(*lines: str | Line) -> Content:
    """Never read as markup, since names are other people's text."""
    given = (Line(line) if isinstance(line, str) else line for line in lines)
    safe = [line._replace(text=printable(line.text)) for line in given]
    logical = "\n".join(line.lead + line.text for line in safe)
    is_needed = has_right_to_left(logical) or any(line.is_on_right for line in safe)
    return _LaidOut(logical, safe) if is_needed and booth_lays_out.get() else Content(logical)


def has_right_to_left(text: str) -> bool:
    return not _RIGHT_TO_LEFT.isdisjoint(map(unicodedata.bidirectional, text))


def runs_leftwards(text: str) -> bool:
    """By its first letter, as HTML's dir="auto" goes."""
    kinds = map(unicodedata.bidirectional, text)
    return next((kind for kind in kinds if kind in ("L", *_RIGHT_TO_LEFT)), "L") != "L"


def as_drawn(words: str) -> str:
    """For a place that never wraps them."""
    return _in_cell_order(words, runs_leftwards(words)) if words and booth_lays_out.get() else words


def _in_cell_order(row: str, is_leftwards: bool) -> str:
    return str(get_display(_RESHAPER.reshape(row), base_dir="R" if is_leftwards else "L"))


class _LaidOut(Content):
    """It is wrapped first and reordered after, or a paragraph would read from the bottom up."""

    def __init__(self, logical: str, lines: Sequence[Line]) -> None:
        super().__init__(logical)
        self._lines = lines

    def get_height(self, rules: RulesMap, width: int) -> int:
        return len(list(self._rows(rules, width)))

    def render_strips(
        self, width: int, height: int | None, style: Style, options: RenderOptions
    ) -> list[Strip]:
        drawn = Content("\n".join(self._rows(options.rules, width)))
        return drawn.render_strips(width, height, style, options)

    def _rows(self, rules: RulesMap, width: int) -> Iterator[str]:
        for text, lead, side in self._lines:
            is_leftwards = runs_leftwards(text)
            is_on_right = is_leftwards if side is None else side
            # Rich gives no cell to what follows a joiner, as within an emoji.
            measurable = Content(text.replace("\N{ZERO WIDTH JOINER}", ""))
            for number, row in enumerate(measurable.wrap(max(2, width - len(lead)))):
                cells = _in_cell_order(row.plain.strip() or " ", is_leftwards)
                margin = " " * len(lead) if number else lead
                if is_on_right and rules.get("text_align") != "center":
                    cells += _mirrored(margin)
                    yield " " * (width - cell_len(cells)) + cells
                else:
                    yield margin + cells


def _mirrored(lead: str) -> str:
    """From "> [12] " to " [12] <"."""
    cursor, bracket, rank = lead.rstrip().partition("[")
    return f" {bracket}{rank}{cursor[::-1].replace('>', '<')}".ljust(len(lead))[: len(lead)]
