"""Compares what people typed with what they may have meant."""

import difflib
import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from ballotmesh.support.errors import InputError

Thing = TypeVar("Thing")

# What editors and web pages put in or swap without the writer seeing it.
_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufeff")
    | dict.fromkeys("\u2018\u2019\u02bc", "'")
    | dict.fromkeys("\u201c\u201d", '"')
    | dict.fromkeys("\u2010\u2011\u2013\u2014", "-")
)
_QUOTED_CHARACTERS = 60
_LISTED_CHOICES = 6
# As alike as "Owners" and "Onwers", but not as "Resident" and "Non-resident".
_MISSPELT = 0.82
_SERIAL = re.compile(r"\d+|\b\w\b|\b[ivx]+\b")


def tidy(text: str) -> str:
    """`text` with composed accents and single spaces."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def tidy_lines(text: str) -> str:
    """As `tidy`, but each line stays one, and one empty line stays between paragraphs."""
    return re.sub("\n{3,}", "\n\n", "\n".join(map(tidy, text.splitlines()))).strip()


def fold(text: str) -> str:
    """A form that is equal for texts that differ only in case, spacing or typography."""
    if text.isascii():
        return " ".join(text.lower().split())
    return tidy(unicodedata.normalize("NFKD", text).casefold().translate(_TYPOGRAPHY))


def quote(text: str) -> str:
    """`text` for a message: short, and with control characters spelled out."""
    return repr(text if len(text) <= _QUOTED_CHARACTERS else text[:_QUOTED_CHARACTERS] + "...")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def nearest(text: str, choices: Iterable[str], likeness: float = 0.6) -> str | None:
    by_folded = {fold(choice[:200]): choice for choice in choices}
    matches = difflib.get_close_matches(fold(text[:200]), by_folded, 1, likeness)
    return by_folded[matches[0]] if matches else None


def misspelling_of(text: str, names: Iterable[str]) -> str | None:
    """The name that `text` is too like to be another. "Block B" is no slip for "Block A"."""
    stem = _SERIAL.sub("", fold(text))
    return nearest(text, (name for name in names if _SERIAL.sub("", fold(name)) != stem), _MISSPELT)


def suggestion(text: str, choices: Iterable[str]) -> str:
    """The end of a message about an unknown `text`: the nearest match, or else some choices."""
    known = list(dict.fromkeys(choices))
    if (match := nearest(text, known)) is not None:
        return f"; did you mean {quote(match)}?"
    if not known:
        return ""
    more = ", ..." if len(known) > _LISTED_CHOICES else ""
    return f"; expected one of {', '.join(map(quote, known[:_LISTED_CHOICES]))}{more}"


def fold_heading(text: str) -> str:
    """As `fold`, and also equal for "Ballot ID", "ballot_id" and "ballot-id"."""
    return tidy(fold(text).replace("_", " ").replace("-", " "))


class Names(Generic[Thing]):
    """Finds things by id or name, exactly if it can, and otherwise by their folded spelling."""

    def __init__(
        self,
        kind: str,
        entries: Iterable[tuple[str, str, Thing]],
        folding: Callable[[str], str] = fold,
    ) -> None:
        """`entries` are (id, name, thing), and `kind` says in messages what they are."""
        self._kind = kind
        self._folding = folding
        self._by_id: dict[str, Thing] = {}
        # Ordered sets, since a thing may be entered under several names.
        self._ids_by_name: dict[str, dict[str, None]] = {}
        self._ids_by_folded: dict[str, dict[str, None]] = {}
        for thing_id, name, thing in entries:
            self._by_id[thing_id] = thing
            self._ids_by_name.setdefault(name, {})[thing_id] = None
            for folded in {folding(thing_id), folding(name)}:
                self._ids_by_folded.setdefault(folded, {})[thing_id] = None

    def __contains__(self, text: str) -> bool:
        return bool(self._ids(text))

    def spellings(self) -> list[str]:
        return [*self._ids_by_name, *self._by_id]

    def find(self, text: str, place: str = "") -> Thing:
        ids = self._ids(text)
        if len(ids) == 1:
            return self._by_id[ids[0]]
        if ids:
            listed = " or ".join(map(quote, ids[:_LISTED_CHOICES]))
            raise InputError(f"{quote(text)} could be {listed}; write the id", place=place)
        raise self.unknown(text, place)

    def all(self, text: str) -> list[Thing]:
        return [self._by_id[thing_id] for thing_id in self._ids(text)]

    def unknown(self, text: str, place: str, hint: str = "") -> InputError:
        hint = hint or suggestion(text, self.spellings())
        return InputError(f"{quote(text)} is not {self._kind}{hint}", place=place)

    def _ids(self, text: str) -> list[str]:
        if text in self._by_id:
            return [text]
        return list(self._ids_by_name.get(text) or self._ids_by_folded.get(self._folding(text), {}))
