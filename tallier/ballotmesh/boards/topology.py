"""The mesh as a tree, from what each board last said of its parent."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ballotmesh.boards.link import USB_BOARD
from ballotmesh.boards.mesh import LastStatus


class Branch(NamedTuple):
    address: int
    last_status: LastStatus
    # For each level below the top, down to this board: whether that ancestor is a last child.
    is_last: tuple[bool, ...]


def lay_out(statuses: Mapping[int, LastStatus]) -> list[Branch]:
    """Every board once, each below its parent. Old reports may make orphans, and even loops."""
    root = statuses.get(USB_BOARD)
    # The root answers on USB and, under its own address, to a call on everyone.
    alias = root.status.address if root else None
    unplaced = dict(
        sorted(
            (item for item in statuses.items() if item[0] == USB_BOARD or item[0] != alias),
            key=lambda item: (item[0] != USB_BOARD, item[1].status.name.casefold(), item[0]),
        )
    )

    def descend(
        address: int, last_status: LastStatus, is_last: tuple[bool, ...]
    ) -> Iterator[Branch]:
        yield Branch(address, last_status, is_last)
        children = [
            (child, unplaced.pop(child))
            for child, seen in list(unplaced.items())
            if seen.status.health.parent == last_status.status.address
        ]
        for child, seen in children:
            yield from descend(child, seen, (*is_last, child == children[-1][0]))

    branches: list[Branch] = []
    while unplaced:
        tops = (a for a, seen in unplaced.items() if seen.status.health.parent not in unplaced)
        top = next(tops, next(iter(unplaced)))
        branches += descend(top, unplaced.pop(top), ())
    return branches
