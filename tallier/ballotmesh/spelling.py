"""Compares what people typed with what they may have meant."""

import difflib
import unicodedata
from collections.abc import Iterable

# What editors and web pages put in or swap without the writer seeing it.
_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufeff")
    | dict.fromkeys("\u2018\u2019\u02bc", "'")
    | dict.fromkeys("\u201c\u201d", '"')
    | dict.fromkeys("\u2010\u2011\u2013\u2014", "-")
)
_QUOTED_CHARACTERS = 60
_LISTED_CHOICES = 6


def tidy(text: str) -> str:
    """`text` with composed accents and single spaces."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def fold(text: str) -> str:
    """A form that is equal for texts that differ only in case, spacing or typography."""
    return tidy(unicodedata.normalize("NFKD", text).casefold().translate(_TYPOGRAPHY))


def quote(text: str) -> str:
    """`text` for a message: short, and with control characters spelled out."""
    return repr(text if len(text) <= _QUOTED_CHARACTERS else text[:_QUOTED_CHARACTERS] + "...")


def nearest(text: str, choices: Iterable[str], likeness: float = 0.6) -> str | None:
    by_folded = {fold(choice[:200]): choice for choice in choices}
    matches = difflib.get_close_matches(fold(text[:200]), by_folded, 1, likeness)
    return by_folded[matches[0]] if matches else None


def suggestion(text: str, choices: Iterable[str]) -> str:
    """The end of a message about an unknown `text`: the nearest match, or else some choices."""
    known = list(dict.fromkeys(choices))
    if (match := nearest(text, known)) is not None:
        return f"; did you mean {quote(match)}?"
    if not known:
        return ""
    more = ", ..." if len(known) > _LISTED_CHOICES else ""
    return f"; expected one of {', '.join(map(quote, known[:_LISTED_CHOICES]))}{more}"
