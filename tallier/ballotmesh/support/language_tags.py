"""Languages by their BCP 47 tags, whether or not a catalogue has them."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache

from babel import Locale, UnknownLocaleError
from babel.core import get_global, parse_locale

from ballotmesh.support.spelling import fold

ENGLISH = "en"
_TAG = re.compile(r"[a-z]{2,3}(-[a-z]{4})?(-([a-z]{2}|[0-9]{3}))?\b", re.IGNORECASE | re.ASCII)
_RIGHT_TO_LEFT_SCRIPTS = frozenset(("Adlm", "Arab", "Hebr", "Mand", "Nkoo", "Rohg", "Syrc", "Thaa"))
# Those in which a language's name is understood.
_NAMING_LANGUAGES = (ENGLISH, "es", "fr", "de")


def read_language(text: str) -> str | None:
    """The tag for "es", "pt_BR", "spa", "Spanish" or "español". None if it is no language."""
    text = fold(text)
    if _TAG.fullmatch(tag := text.replace("_", "-")):
        language, territory, script = parse_locale(tag, "-")[:3]
        # "tl" is an alias too, but it is the tag that browsers send.
        if len(language) > 2 or not _is_known(language):
            language = get_global("language_aliases").get(language, language)
        if _is_known(language):
            return "-".join(filter(None, (language.replace("_", "-"), script, territory)))
    return _tags_by_name().get(_without_accents(text))


def _is_known(language: str) -> bool:
    return language != "und" and language in Locale(ENGLISH).languages


def _without_accents(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))


@cache
def _tags_by_name() -> dict[str, str]:
    return {"castellano": "es", "castilian": "es"} | {
        _without_accents(fold(name)): tag.replace("_", "-")
        for naming in reversed(_NAMING_LANGUAGES)
        for tag, name in Locale(naming).languages.items()
    }


def best_match(wanted: str, offered: Iterable[str]) -> str | None:
    """The same tag, or else the same language in the same script, its plain tag first."""
    alike = [tag for tag in offered if _written_form(tag) == _written_form(wanted)]
    alike.sort(key=lambda tag: (tag.lower() != wanted.lower(), "-" in tag))
    return alike[0] if alike else None


def direction_of(tag: str) -> str:
    """As HTML's `dir` has it."""
    return "rtl" if _written_form(tag)[1] in _RIGHT_TO_LEFT_SCRIPTS else "ltr"


@lru_cache(256)
def _written_form(tag: str) -> tuple[str, str]:
    """The language and its script. Another program's manifest may have any text for a tag."""
    if not (known := _TAG.match(tag.replace("_", "-"))):
        return tag.lower(), ""
    language, territory, script = parse_locale(known[0], "-")[:3]
    likely = get_global("likely_subtags")
    full = likely.get(f"{language}_{territory}") or likely.get(language) or language
    return language, script or parse_locale(full)[2] or ""


@lru_cache(256)
def name_of(tag: str, reader: str | None = None) -> str:
    """In the reader's language, or else in its own."""
    try:
        named = Locale.parse(tag, sep="-")
        return named.get_display_name(Locale.parse(reader or tag, sep="-")) or tag
    except (ValueError, UnknownLocaleError):
        return tag
