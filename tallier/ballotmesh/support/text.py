"""Keeps other people's text from acting on the terminal that shows it."""

import unicodedata

# Embeddings, overrides and isolates reorder the text that follows them.
_DIRECTION_CONTROLS = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def printable(text: str) -> str:
    """`text` on one line, with control characters replaced by a visible mark."""
    if text.isprintable():
        return text
    return "".join(
        "\ufffd"
        if character in _DIRECTION_CONTROLS
        or unicodedata.category(character) in ("Cc", "Cs", "Zl", "Zp")
        else character
        for character in text
    )


def printable_lines(text: str) -> str:
    """As `printable`, but each line stays one."""
    return "\n".join(map(printable, text.splitlines()))
