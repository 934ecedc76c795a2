"""Refuses rows that read as ballots and, among the other rows, are none: copies and footers."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from ballotmesh.model.imports.rows import Row, has_address
from ballotmesh.support.errors import InputError
from ballotmesh.support.spelling import quote

_TO_THE_SECOND = re.compile(r"\d:\d\d:\d\d")
_DIGIT = re.compile(r"\d")
# Two voters can agree in one second. At this many different times, all of them do not.
_TIMES_BEYOND_CHANCE = 3
_LEAST_CHANCE = 1e-9
_REMEDY = "Delete the copies. If they are different ballots, number them under 'ballot_id'"


class Copies:
    """Among rows without ids. Equal marks alone are usual, and prove nothing."""

    def __init__(self) -> None:
        # By the hash of a row's cells: the first such row's number, and its run of equal times.
        self._first: dict[int, tuple[int, int]] = {}
        # For each row, the number of the first that is equal to it.
        self._sequence: list[int] = []
        self._times: list[str] = []
        self._runs = 0

    def check(self, row: Row, notes: Sequence[str]) -> None:
        times = list(filter(_TO_THE_SECOND.search, notes))
        if times and times != self._times:
            self._times, self._runs = times, self._runs + 1
        first, run = self._first.setdefault(hash(row.cells), (row.number, self._runs))
        self._sequence.append(first)
        # Rows of one second stand together, so a time that comes back has been pasted.
        if first != row.number and ((times and run != self._runs) or any(map(has_address, notes))):
            cause = f"is an exact copy of row {first}, with its time or address. {_REMEDY}"
            raise InputError(cause, place=row.place())

    def finish(self) -> None:
        counts, half = Counter(self._sequence), len(self._sequence) // 2
        if self._runs >= _TIMES_BEYOND_CHANCE and not any(n % 2 for n in counts.values()):
            raise InputError(f"every row is there twice, with its time. {_REMEDY}")
        # More than two rounds are a pattern, as in made-up ballots, and no slip in pasting.
        block = self._sequence[:half]
        if block == self._sequence[half:] and math.gcd(*counts.values()) == 2:
            log_chance = sum(math.log(counts[first] / (2 * half)) for first in block)
            if log_chance < math.log(_LEAST_CHANCE):
                raise InputError(f"the last {half:,} rows repeat the first, in order. {_REMEDY}")


class WordAmongNumbers:
    """A line such as "Winner" under numbered ballots."""

    def __init__(self) -> None:
        self._word: InputError | None = None
        # Of the ids with a digit, whether each ends in one. Random ids do not all.
        self._endings: set[bool] = set()

    def check(self, ballot_id: str, place: str) -> None:
        if _DIGIT.search(ballot_id):
            self._endings.add(ballot_id[-1].isdigit())
        elif not self._word:
            cause = "is a word among numbered ballots; delete the row, or give it a number"
            self._word = InputError(f"{quote(ballot_id)} {cause}", place=place)

    def finish(self) -> None:
        if self._word and self._endings == {True}:
            raise self._word
