"""Ballotmesh's own words in the language of whoever will read them.

All is English but inside `speaking`, which is put around one page, letter or screen. So nothing
that is stored, signed or given to a program depends on a language.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from decimal import Decimal
from gettext import NullTranslations

from babel import Locale
from babel.numbers import get_decimal_symbol, get_group_symbol

from ballotmesh.support import catalogues
from ballotmesh.support.language_tags import ENGLISH, best_match, direction_of


@dataclass(frozen=True)
class Language:
    """One that has a catalogue, or English."""

    tag: str

    @property
    def locale(self) -> Locale:
        return Locale.parse(self.tag, sep="-")

    @property
    def direction(self) -> str:
        return direction_of(self.tag)

    @property
    def is_machine_made(self) -> bool:
        return catalogues.is_machine_made(self.tag)

    @property
    def translations(self) -> NullTranslations:
        return catalogues.translations(self.tag)


_current = ContextVar("language", default=Language(ENGLISH))  # noqa: B039


def current() -> Language:
    return _current.get()


def language_for(*wanted: str) -> Language:
    """The first of them that has a catalogue, or else English."""
    matches = (best_match(tag, catalogues.catalogue_tags()) for tag in wanted)
    return Language(next(filter(None, matches), ENGLISH))


@contextmanager
def speaking(*wanted: str) -> Iterator[Language]:
    token = _current.set(language_for(*wanted))
    try:
        yield current()
    finally:
        _current.reset(token)


def gettext(message: str, /, **values: object) -> str:
    return current().translations.gettext(message) % values


def pgettext(context: str, message: str, /, **values: object) -> str:
    return current().translations.pgettext(context, message) % values


def ngettext(one: str, many: str, count: int, /, **values: object) -> str:
    """`num` is the count, unless it is given."""
    return current().translations.ngettext(one, many, count) % ({"num": number(count)} | values)


def N_(message: str) -> str:  # noqa: N802
    """Marks a message that is looked up later, as one in a table is."""
    return message


_ = gettext


def number(value: int | Decimal) -> str:
    """With all of its decimals, and the language's separators."""
    digits = f"{value:,f}" if isinstance(value, Decimal) else f"{value:,}"
    if current().tag == ENGLISH:
        return digits
    locale = current().locale
    group, decimal = get_group_symbol(locale), get_decimal_symbol(locale)
    return digits.translate({ord(","): group, ord("."): decimal})


def percent(digits: str) -> str:
    """Of "12.5", with as many decimals as that has."""
    # CLDR's patterns differ only in the sign's place and the space beside it.
    pattern = current().locale.percent_formats[None]
    return f"{pattern.prefix[0]}{number(Decimal(digits))}{pattern.suffix[0]}"
