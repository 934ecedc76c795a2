"""Gives a board its role, its name and the mesh's credentials."""

from pathlib import Path

from ballotmesh.boards.credentials import DEFAULT_CHANNEL, MeshCredentials
from ballotmesh.boards.mesh import LastStatus
from ballotmesh.boards.usb import Board, RefusedError
from ballotmesh.protocol.wire import pb
from ballotmesh.support.errors import InputError


def fittings_of(
    led: tuple[str, int] | None, button_pin: int | None, transmit_dbm: int | None
) -> pb.Fittings:
    """The board keeps what it has for each that is None."""
    return pb.Fittings(
        led=None if led is None else pb.Led(kind=f"LED_{led[0].upper()}", pin=led[1]),
        button=None if button_pin is None else pb.Button(pin=button_pin),
        transmit_dbm=transmit_dbm,
    )


def enrol(
    board: Board,
    guardian: str | None,
    mesh_file: Path,
    channel: int | None = None,
    fittings: pb.Fittings | None = None,
) -> LastStatus:
    """Without a guardian's name the board becomes a root. The first root makes `mesh_file`."""
    role, name = (pb.ROLE_ROOT, "Root") if guardian is None else (pb.ROLE_GUARDIAN, guardian)
    if mesh_file.exists():
        credentials = MeshCredentials.load(mesh_file)
        if channel not in (None, credentials.channel):
            raise InputError(f"this mesh is on channel {credentials.channel}", mesh_file, "channel")
        return board.enroll(role, name, credentials, fittings)
    if guardian is not None:
        cause = "is not there. Enrol the root first, or get this file from whoever did."
        raise InputError(cause, mesh_file)
    credentials = MeshCredentials.generate(channel or DEFAULT_CHANNEL)
    credentials.save(mesh_file)
    try:
        return board.enroll(role, name, credentials, fittings)
    except RefusedError:
        # No board has this secret, and the next enrolment here would take it for the mesh's.
        mesh_file.unlink()
        raise
