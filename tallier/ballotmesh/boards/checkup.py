"""Asks every board that a port reaches for its health, or has it drop datagrams."""

import time
from collections import Counter
from dataclasses import dataclass

from ballotmesh.boards.health import fault_of
from ballotmesh.boards.link import USB_BOARD
from ballotmesh.boards.mesh import LastStatus, Mesh
from ballotmesh.boards.usb import Board
from ballotmesh.protocol.wire import pb, seal
from ballotmesh.support.errors import BallotmeshError
from ballotmesh.support.spelling import fold, quote
from ballotmesh.support.text import printable

_SEARCH_S = 5
# mesh-lite may take this long to form its tree.
_FORMING_S = 60


@dataclass(frozen=True)
class Checkup:
    # The board on the port, and then the others from the top of the tree down.
    boards: list[LastStatus]
    problems: list[str]


def check_up(board: Board, expected_guardians: int | None = None) -> Checkup:
    own = board.status()
    is_root = own.status.role == pb.ROLE_ROOT
    if is_root:
        _search(board.mesh, expected_guardians)
    own_addresses = USB_BOARD, own.status.address
    others = [seen for address, seen in board.mesh.statuses.items() if address not in own_addresses]
    others.sort(key=lambda seen: (seen.status.health.level, seen.status.name))
    boards = [own, *others]
    problems = [
        f"{printable(seen.status.name) or 'The board'} {fault}"
        for seen in boards
        if (fault := fault_of(seen))
    ]
    if own.status.role == pb.ROLE_BLANK and not problems:
        problems.append("The board is not enrolled. Run `ballotmesh enroll`.")
    heard = len(board.mesh.guardians()) if is_root else 1
    if heard < (expected_guardians or 1):
        problems.append(
            f"Guardians heard: {heard}. Check that the others have power, are within reach of a "
            "board, and were enrolled with the same mesh file."
        )
    names = Counter(
        fold(seen.status.name) for seen in boards if seen.status.role == pb.ROLE_GUARDIAN
    )
    problems += [
        f"{count} guardians are called {quote(name)}. Enrol each under a name of its own."
        for name, count in names.items()
        if count > 1
    ]
    if len({seen.status.health.firmware for seen in boards}) > 1:
        problems.append("The boards run different firmware. Flash them all with one version.")
    if len({seen.panel_digest for seen in boards if seen.panel_digest}) > 1:
        problems.append("The guardians serve different panels. Compare their panels' words.")
    if any(seen.status.role == pb.ROLE_ROOT for seen in others):
        problems.append("A second root is switched on. Keep the spare one off until it is needed.")
    return Checkup(boards, problems)


def inject_loss(
    mesh: Mesh, percent: int, seconds: int, expected_guardians: int | None = None
) -> list[str]:
    """Returns the names of the boards that acknowledged it."""
    _search(mesh, expected_guardians)
    awaited = {USB_BOARD, *(seen.status.address for seen in mesh.guardians())}
    if len(awaited) - 1 < (expected_guardians or 0):
        raise BallotmeshError(f"only {len(awaited) - 1} guardians answer. Run `ballotmesh doctor`.")
    names = {address: mesh.statuses[address].status.name for address in awaited}
    mesh.serial += 1
    rehearse = pb.Rehearse(loss_percent=percent, seconds=seconds)
    command = seal(pb.Message(serial=mesh.serial, rehearse=rehearse))
    deadline_s = time.monotonic() + _FORMING_S
    while awaited:
        if time.monotonic() > deadline_s:
            silent = ", ".join(sorted(names[address] for address in awaited))
            raise BallotmeshError(f"no answer from {silent}. Run the same command again.")
        for address in awaited:
            mesh.nudge(address, "rehearse", 1.0, lambda: command)
        for address, signed in mesh.listen(0.1):
            if signed.kind == "status" and signed.message.serial == mesh.serial:
                awaited.discard(address)
    return sorted(names.values())


def _search(mesh: Mesh, expected_guardians: int | None) -> None:
    if expected_guardians:
        mesh.survey(_FORMING_S, lambda: len(mesh.guardians()) >= expected_guardians)
    else:
        mesh.survey(_SEARCH_S)
