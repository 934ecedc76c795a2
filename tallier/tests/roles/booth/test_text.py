"""Right-to-left text, on a terminal that draws each character as it comes."""

import random
from contextvars import copy_context

import pytest
from rich.cells import cell_len
from textual.style import Style
from textual.visual import RenderOptions

from ballotmesh.apps.kiosk.text import Line, booth_lays_out, plain

ONE, TWO, THREE = "אבג", "דהו", "זחט"


def drawn(line, width):
    context = copy_context()
    context.run(booth_lays_out.set, True)
    content = context.run(plain, line)
    strips = content.render_strips(width, None, Style(), RenderOptions(Style.parse, {}))
    assert len(strips) == content.get_height({}, width)
    return [strip.text for strip in strips]


@pytest.mark.parametrize(
    ("line", "rows"),
    [
        (
            f"{ONE} {TWO} {THREE} {ONE}.",
            [f"{THREE[::-1]} {TWO[::-1]} {ONE[::-1]}", f".{ONE[::-1]}"],
        ),
        (f"{ONE} (Bo) 12", [f"12 (Bo) {ONE[::-1]}"]),
        (f"{ONE} ({TWO})", [f"({TWO[::-1]}) {ONE[::-1]}"]),
        (Line(ONE, "> [12] ", True), [f"{ONE[::-1]} [12] <"]),
        (Line("Bo", "  [X] ", True), ["Bo [X]  "]),
    ],
)
def test_it_is_wrapped_and_then_turned(line, rows):
    assert drawn(line, 12) == [row.rjust(12) for row in rows]


def test_in_a_list_from_the_left_the_box_stays_on_the_left():
    rows = drawn(Line(f"{ONE} {TWO}", "> [1] ", False), 12)
    assert rows == [f"> [1] {ONE[::-1]}", f"      {TWO[::-1]}"]


def test_any_text_keeps_within_its_width_and_loses_no_digit():
    rng = random.Random(8)
    letters = "אבلاعمًَ\u200c\u200d\u200f\u202e\x1b\u0378ـ王é([ 0123 "
    for _ in range(300):
        text, width = "".join(rng.choices(letters, k=rng.randrange(40))), rng.randrange(12, 30)
        rows = drawn(Line(text, "> [X] ", rng.random() < 0.5), width)
        assert max(map(cell_len, rows)) <= width
        assert sorted(filter(str.isdigit, "".join(rows))) == sorted(filter(str.isdigit, text))
        assert "".join(rows).count("[X]") == 1
