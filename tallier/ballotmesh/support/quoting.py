"""Someone else's text inside our sentences, where it keeps its own language and direction.

`quoted` brackets a name. A sentence that is made with it is shown through `as_html` or `as_text`.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from markupsafe import Markup

from ballotmesh.support.language import current
from ballotmesh.support.language_tags import best_match
from ballotmesh.support.text import printable

# The brackets are lone surrogates, which `printable` leaves in no name.
_QUOTED = re.compile("\ud800([^\ud800-\ud802]*)\ud801([^\ud800-\ud802]*)\ud802")
_RIGHT_TO_LEFT = frozenset(("R", "AL", "AN"))


def quoted(text: str, language: str = "") -> str:
    """`language` is empty if it is not known, as for a name that a voter wrote."""
    return f"\ud800{printable(language)}\ud801{printable(text)}\ud802"


def as_html(sentence: str) -> Markup:
    return _as_html(sentence, current().tag, current().direction)


def as_text(sentence: str) -> str:
    """With Unicode's isolates, for where there is no markup."""
    return "".join(
        f"\u2068{text}\u2069" if is_name and _needs_isolating(text, current().direction) else text
        for text, _, is_name in _parts(sentence)
    )


def as_element(name: str) -> Markup:
    """A name that stands alone, quoted or not. It is isolated whatever its direction."""
    shown = as_html(name)
    return shown if shown.startswith("<bdi") else Markup("<bdi>{}</bdi>").format(shown)


def unquoted(sentence: str) -> str:
    return "".join(text for text, _, _ in _parts(sentence))


def language_of(name: str) -> str:
    """That of a text that is one quotation."""
    return found[1] if (found := _QUOTED.fullmatch(name)) else ""


# A list of challenged ballots has the same few lines thousands of times.
@lru_cache(1024)
def _as_html(sentence: str, spoken: str, direction: str) -> Markup:
    def element(text: str, language: str, is_name: bool) -> str:
        if language and not best_match(language, [spoken]):
            return Markup('<bdi lang="{}">{}</bdi>').format(language, text)
        is_isolated = is_name and _needs_isolating(text, direction)
        return Markup("<bdi>{}</bdi>").format(text) if is_isolated else text

    return Markup().join(element(*part) for part in _parts(sentence))


def _parts(sentence: str) -> Iterator[tuple[str, str, bool]]:
    """Each text, its language if it has one of its own, and whether it is quoted."""
    first, *rest = _QUOTED.split(sentence)
    yield printable(first), "", False
    for language, name, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        yield printable(name), language, True
        yield printable(after), "", False


def _needs_isolating(name: str, direction: str) -> bool:
    return direction == "rtl" or any(unicodedata.bidirectional(c) in _RIGHT_TO_LEFT for c in name)
