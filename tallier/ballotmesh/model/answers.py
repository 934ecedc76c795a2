"""A voter's whole answer to a mixed contest: a ranking, or marks with written names."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from ballotmesh.support.language import _, ngettext
from ballotmesh.support.limits import MAX_WRITTEN_NAME_CHARACTERS

WRITE_IN_PREFIX = "write-in: "
# Stands after a written name, where a candidate's party does.
WRITTEN_PARTY = "write-in"
# Fixed ranges and no Unicode tables, so that every verifier spoils the same votes. They leave out
# controls, line breaks, direction overrides, surrogates and the planes in which no script is.
_WRITABLE = re.compile(
    "[\x20-\x7e\xa0-\u2027\u202f-\u2065\u206a-\ud7ff\ue000-\ufffd\U00010000-\U0003ffff"
    "\U000e0100-\U000e01ef]+"
)


@dataclass(frozen=True, order=True)
class WrittenName:
    """As a voter wrote it, and so untrusted."""

    name: str


# A selection's id, or a name.
Choice = str | WrittenName


@dataclass(frozen=True)
class Answer:
    """The most preferred rank comes first, and none is empty. Marks are one rank."""

    ranks: tuple[frozenset[Choice], ...] = ()

    @classmethod
    def ranking(cls, choices: Iterable[Choice]) -> "Answer":
        return cls(tuple(frozenset([choice]) for choice in choices))

    @classmethod
    def marking(cls, choices: Iterable[Choice]) -> "Answer":
        marked = frozenset(choices)
        return cls((marked,) if marked else ())

    def __bool__(self) -> bool:
        return bool(self.ranks)

    @property
    def first(self) -> frozenset[Choice]:
        """The marks, or the first preference."""
        return self.ranks[0] if self.ranks else frozenset()

    @property
    def choices(self) -> list[Choice]:
        return [choice for rank in self.ranks for choice in in_order(rank)]

    @property
    def written(self) -> list[str]:
        return [choice.name for choice in self.choices if isinstance(choice, WrittenName)]


BLANK = Answer()


def in_order(choices: Iterable[Choice]) -> list[Choice]:
    """Ids before names, each by code point."""
    return sorted(choices, key=lambda choice: (isinstance(choice, WrittenName), choice))


def key_of(choice: Choice) -> str:
    """As in a contest's totals."""
    return WRITE_IN_PREFIX + choice.name if isinstance(choice, WrittenName) else choice


def is_writable(name: str) -> bool:
    return (
        len(name) <= MAX_WRITTEN_NAME_CHARACTERS
        and _WRITABLE.fullmatch(name) is not None
        and name == name.strip(" ")
    )


def tidy_name(typed: str) -> str:
    """What is encrypted, so that spacing and a keyboard's habits do not set a ballot apart."""
    return unicodedata.normalize("NFC", " ".join(typed.split()))


def name_problem(name: str) -> str:
    """Why a tidied name cannot be written in, or nothing."""
    if len(name) > MAX_WRITTEN_NAME_CHARACTERS:
        return ngettext(
            "A written name may have at most %(num)s character.",
            "A written name may have at most %(num)s characters.",
            MAX_WRITTEN_NAME_CHARACTERS,
        )
    if not any(character.isalnum() for character in name):
        return _("A written name needs a letter or a digit.")
    return "" if is_writable(name) else _("A written name cannot hold a control character.")
