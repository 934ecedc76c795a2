"""A manifest that has passed every check, in the form that the rest of the tallier uses."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class Selection:
    id: str
    sequence_order: int
    description_hash: int
    name: str
    is_placeholder: bool = False
    is_write_in: bool = False


@dataclass(frozen=True)
class Contest:
    id: str
    sequence_order: int
    description_hash: int
    name: str
    seats: int
    # The most selections that a voter may mark, and so the number of placeholders.
    limit: int
    # Both in sequence order.
    selections: tuple[Selection, ...]
    placeholders: tuple[Selection, ...]


@dataclass(frozen=True)
class Style:
    id: str
    # In sequence order.
    contests: tuple[Contest, ...]


@dataclass(frozen=True)
class Manifest:
    # The bytes of manifest.json. The charter binds these, since `hash` omits the candidates.
    file_bytes: bytes
    hash: int
    scope_id: str
    title: str
    # In sequence order.
    contests: tuple[Contest, ...]
    styles: Mapping[str, Style]
    # In UTC, or None where the election's author gave none.
    start: datetime | None = None
    end: datetime | None = None


@dataclass(frozen=True)
class PlainBallot:
    """A voter's marks: the selection ids marked in each contest. An absent contest is blank."""

    id: str
    style_id: str
    marks: Mapping[str, frozenset[str]]
