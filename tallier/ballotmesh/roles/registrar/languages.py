"""Which language each member is written to in. Only the registrar's folder knows."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

from ballotmesh.support.catalogues import catalogue_tags
from ballotmesh.support.errors import InputError
from ballotmesh.support.language import language_for
from ballotmesh.support.language_tags import ENGLISH, best_match, name_of, read_language
from ballotmesh.support.spelling import fold, quote

# As in "Spanish (Mexico)", "es_ES.UTF-8", "FR - Français" and "Italian or English".
_REMARK = re.compile(r"\([^()]*\)|\.utf-?8", re.IGNORECASE)
_BETWEEN = re.compile(r"[,;/|&+.\n]|\s(?:-|and|or|y|o|et|ou|und|oder)\s")
_MOST_CHARACTERS = 100
_MOST_SHOWN = 10


@lru_cache(1024)
def language_in(text: str, of_ballot: tuple[str, ...] = ()) -> str | None:
    """Of several, the first that there is anything to read in. None if it names no language."""
    if len(text) > _MOST_CHARACTERS:
        return None
    offered = (*catalogue_tags(), *of_ballot)
    own_names = {fold(name_of(tag)): tag for tag in offered}
    parts = (part.strip() for part in (text, *_BETWEEN.split(_REMARK.sub("", text))))
    tags = [tag for part in parts if (tag := read_language(part) or own_names.get(fold(part)))]
    served = [tag for tag in tags if best_match(tag, offered)]
    return next(iter(served or tags), None)


def typed_language(text: str, of_ballot: tuple[str, ...]) -> str:
    """Empty for empty text, which stands for the default."""
    tag = language_in(text, of_ballot) if text.strip() else ""
    if tag is None:
        raise InputError(f"{quote(text)} is not a language; give one such as es or Spanish")
    return tag


def fallbacks(default: str, of_ballot: Sequence[str]) -> tuple[str, ...]:
    """What a member reads, in this order, where there is nothing in their own language."""
    return tuple(filter(None, (default, *of_ballot[:1], ENGLISH)))


def ballot_language(wanted: Sequence[str], of_ballot: Sequence[str]) -> str:
    return next(filter(None, (best_match(tag, of_ballot) for tag in wanted)), of_ballot[0])


def describe_language(wanted: Sequence[str], of_ballot: Sequence[str]) -> str:
    """The first of `wanted`, with whatever its readers will get in another."""
    own, lacks = wanted[0], []
    if not best_match(own, catalogue_tags()):
        words = _in_english(language_for(*wanted).tag)
        lacks.append(f"there is no catalogue for it, so Ballotmesh's words are in {words}")
    if of_ballot and not best_match(own, of_ballot):
        lacks.append(f"the ballot's texts are in {_in_english(ballot_language(wanted, of_ballot))}")
    return _in_english(own) + (f" ({'; '.join(lacks)})" if lacks else "")


def _in_english(tag: str) -> str:
    return name_of(tag, ENGLISH)


class LanguageCensus:
    """What a list says of languages, while it can still be mended.

    A cell that is no language stops nothing, since the column may be about something else.
    """

    def __init__(self, default: str, of_ballot: tuple[str, ...]) -> None:
        self._defaults = fallbacks(default, of_ballot)
        self._of_ballot = of_ballot
        self._members = Counter[str]()
        self._unread = 0
        # The first row of each.
        self._unread_cells: dict[str, int] = {}

    def read(self, cell: str, row: int) -> str:
        """Empty for the default."""
        tag = language_in(cell, self._of_ballot) if cell else ""
        if tag is None:
            self._unread += 1
            if len(self._unread_cells) <= _MOST_SHOWN:
                self._unread_cells.setdefault(cell, row)
        self._members[tag or self._defaults[0]] += 1
        return tag or ""

    def describe(self) -> Iterator[str]:
        lines = {
            describe_language((tag, *self._defaults), self._of_ballot): count
            for tag, count in self._members.most_common()
        }
        if list(lines) != [_in_english(ENGLISH)]:
            yield from (f"Members who read {line}: {count:,}." for line, count in lines.items())
        if self._unread:
            cells = [f"{quote(cell)} in row {row}" for cell, row in self._unread_cells.items()]
            shown = ", ".join(cells[:_MOST_SHOWN]) + (", ..." if cells[_MOST_SHOWN:] else "")
            yield (
                f"Members whose language was not understood, and is taken to be "
                f"{_in_english(self._defaults[0])}: {self._unread:,} ({shown}). Write it like es or"
                " Spanish, or leave the column out with --column language="
            )
