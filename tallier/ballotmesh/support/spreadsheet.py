"""Keeps other people's text from running as a formula in a spreadsheet."""

import re

from ballotmesh.support.spelling import fold
from ballotmesh.support.text import printable

_FORMULA_STARTS = ("=", "+", "-", "@")
# A spreadsheet that expects semicolons begins a new cell here, whatever the quotes say.
_AFTER_SEMICOLON = re.compile(r'(?<=;)(?=[\s"]*[=+\-@])')


def inert(text: str) -> str:
    """With an apostrophe wherever a spreadsheet could see the start of a formula."""
    text = _AFTER_SEMICOLON.sub("'", printable(text))
    return f"'{text}" if fold(text).startswith(_FORMULA_STARTS) else text
