"""What watchers hold of a log that a break cut short, and which of it the box still owes."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from ballotmesh.protocol import Certificate
from ballotmesh.protocol.log import START, Head, Item, Kind, Point, Witness
from ballotmesh.protocol.roll.claims import Claim
from ballotmesh.store.roll import RollBook
from ballotmesh.support.errors import InputError

_DAMAGED = "is damaged: its entries are not those that the officer signed. Use another copy."


class Branch(NamedTuple):
    """A witness's log up to one of its heads."""

    witness: Witness
    head: Head
    # How many of the witness's heads are on it.
    heads: int = 1
    is_abandoned: bool = False

    def walk(self) -> Iterator[tuple[Point, Item]]:
        """Raises InputError at its end, unless the head signs it all. A receipt's is empty."""
        point = START
        for item in self.witness.items(self.head):
            point = point.after(item.entry)
            yield point, item
        if point.position and not self.head.is_at(point):
            raise InputError(_DAMAGED, self.witness.name)


def branches_of(witness: Witness, heads: Iterable[Head]) -> list[Branch]:
    """Newest first, those that no other extends. Each has been checked against its head.

    The highest head alone would not do: the officer may have sent it without its entries.
    """
    left = {head.digest: head for head in heads if head.position}
    found = []
    for head in sorted(left.values(), key=lambda head: (head.era, head.position), reverse=True):
        if left.pop(head.digest, None):
            count, is_abandoned = 1, False
            for point, item in Branch(witness, head).walk():
                count += left.pop(point.digest, None) is not None
                is_abandoned |= item.entry.kind is Kind.ABANDONMENT
            found.append(Branch(witness, head, count, is_abandoned))
    return found


def signed_heads(witness: Witness, certificate: Certificate) -> Iterator[Head]:
    """One that is not signed is never passed over: the box may hide the key that signed it."""
    for head in witness.heads(certificate):
        if not head.is_signed(certificate):
            raise InputError(
                "has a head that no officer of this poll signed. It is damaged or forged, or the "
                "box hides a change of the officer's key.",
                witness.name,
            )
        yield head


class Revotes:
    """After a restore, a member may cast a new ballot under the counter of a lost one."""

    def __init__(self, branches: Sequence[Branch]) -> None:
        self._branches = branches

    @cached_property
    def _first_era(self) -> dict[bytes, int]:
        eras: dict[bytes, int] = {}
        for branch in self._branches:
            for point, item in branch.walk():
                if item.entry.kind is Kind.REMOTE:
                    code = item.entry.subject
                    eras[code] = min(point.era, eras.get(code, point.era))
        return eras

    def supersede(self, claim: Claim, era: int, book: RollBook) -> bool:
        """Whether the box has a ballot that was cast after one that was lost in that era.

        One that was seen in that era or before is no later, wherever it is logged now.
        """
        counter, code = book.last_signed(claim.credential, claim.grant)
        return bool(counter) and self._first_era.get(code, era + 1) > era
