"""A ranked count at a glance in HTML, for the site, the minutes and the projector."""

from functools import cache
from pathlib import Path

import jinja2
from markupsafe import Markup

from ballotmesh.counting import Outcome
from ballotmesh.counting.tables import mark_word, overview
from ballotmesh.support.templates import load_template


def overview_html(outcome: Outcome, columns: int, places: int) -> Markup:
    """Tables of at most that many columns of figures. Each page styles the class "overview"."""
    parts = (part for grid in overview(outcome, places) for part in grid.parts(columns))
    return Markup(_template().render(grids=parts))


@cache
def _template() -> jinja2.Template:
    return load_template(Path(__file__).with_name("overview.html.j2"), mark_word=mark_word)
