"""A meeting's agenda: the ballots that it means to put, and the polls that each has had."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from ballotmesh.model.manifest import Draft, Manifest, parse_manifest
from ballotmesh.model.manifest.draft_file import draft_as_toml, parse_draft
from ballotmesh.roles.officer.election import subject_of
from ballotmesh.roles.officer.states import GIVEN_UP, Phase, phase_of
from ballotmesh.store.election import ElectionStore
from ballotmesh.support.errors import BallotmeshError, InputError

# A poll in any other phase holds its item.
_WITHOUT_EFFECT = (Phase.VOID, *GIVEN_UP)


@dataclass(frozen=True)
class Item:
    # It never changes, and is not the number of a poll.
    number: int
    # Empty if it came as a manifest.
    draft_text: str
    manifest_bytes: bytes
    # By rising number.
    polls: Mapping[int, Phase]

    @cached_property
    def manifest(self) -> Manifest:
        return parse_manifest(self.manifest_bytes, f"item {self.number}")

    @property
    def draft(self) -> Draft | None:
        return parse_draft(self.draft_text, f"item {self.number}") if self.draft_text else None

    @property
    def subject(self) -> str:
        return subject_of(self.manifest)

    @property
    def poll(self) -> int | None:
        """The poll that decides it. While there is none, it can be changed and put."""
        return next((n for n, phase in self.polls.items() if phase not in _WITHOUT_EFFECT), None)

    @property
    def was_abandoned(self) -> bool:
        """If so it was probably misprinted, and should not be put again as it is."""
        return Phase.ABANDONED in self.polls.values()


class Agenda:
    def __init__(self, store: ElectionStore, changed: Callable[[], object]) -> None:
        """`changed` is called once a ballot has come or gone."""
        self._changed = changed
        self._transaction, self._tables = store.transaction, store.meeting

    def items(self) -> list[Item]:
        polls: dict[int | None, dict[int, Phase]] = {}
        for number, key, poll, item in self._tables.polls():
            polls.setdefault(item, {})[number] = phase_of(key, poll)
        return [Item(*row, polls.get(row[0], {})) for row in self._tables.items()]

    def item(self, number: int) -> Item:
        if found := next((item for item in self.items() if item.number == number), None):
            return found
        raise InputError(f"the agenda has no item {number}. `ballotmesh agenda` lists its items.")

    def groups(self) -> list[str]:
        return sorted({group for item in self.items() for group in item.manifest.groups})

    def languages(self) -> list[str]:
        """The first item's main one comes first."""
        return list(dict.fromkeys(tag for item in self.items() for tag in item.manifest.languages))

    def add(self, ballot: Draft | Manifest, *, again: bool = False) -> int:
        """Returns its number: unless `again`, that of the same ballot if it is there already.

        So a command that is repeated puts no motion twice.
        """
        return self.add_all([ballot], again=again)[0]

    def add_all(self, ballots: Iterable[Draft | Manifest], *, again: bool = False) -> list[int]:
        """In one transaction. A ballot that is given n times has the last n items like it."""
        rows, there = list(map(_as_stored, ballots)), defaultdict[bytes, list[int]](list)
        times = Counter(manifest_bytes for _, manifest_bytes in rows)
        with self._transaction():
            for item in () if again else sorted(self.items(), key=lambda item: -item.number):
                if len(same := there[item.manifest_bytes]) < times[item.manifest_bytes]:
                    same.append(item.number)
            numbers = [
                there[data].pop() if there[data] else self._tables.add_item(draft_text, data)
                for draft_text, data in rows
            ]
        self._changed()
        return numbers

    def replace(self, number: int, ballot: Draft | Manifest) -> None:
        with self._transaction():
            self._require_not_put(number, "change")
            self._tables.set_item(number, *_as_stored(ballot))
        self._changed()

    def remove(self, number: int) -> None:
        with self._transaction():
            self._require_not_put(number, "remove")
            self._tables.set_order([item.number for item in self.items() if item.number != number])
        self._changed()

    def move(self, number: int, places: int) -> None:
        """Later, or earlier if `places` is negative, and no further than the ends."""
        with self._transaction():
            order = [item.number for item in self.items()]
            index = order.index(self.item(number).number)
            order.insert(max(0, index + places), order.pop(index))
            self._tables.set_order(order)

    def _require_not_put(self, number: int, verb: str) -> None:
        item = self.item(number)
        if item.poll is not None:
            is_counted = item.polls[item.poll] is Phase.COUNTED
            remedy = "Add a new item." if is_counted else "Abandon that poll first."
            raise BallotmeshError(
                f"cannot {verb} item {number}: it has been put, as poll {item.poll}. {remedy}"
            )


def _as_stored(ballot: Draft | Manifest) -> tuple[str, bytes]:
    if isinstance(ballot, Manifest):
        return "", ballot.file_bytes
    return draft_as_toml(ballot), ballot.to_manifest().file_bytes
