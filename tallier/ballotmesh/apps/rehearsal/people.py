"""Does for rehearsal boards what their owners would, through the code that owners use."""

from collections.abc import Iterable

from ballotmesh.apps.rehearsal.mesh import HostMesh
from ballotmesh.boards import Board, MeshCredentials
from ballotmesh.protocol import Member
from ballotmesh.protocol.wire import pb
from ballotmesh.roles import holder
from ballotmesh.roles.officer.election import Election
from ballotmesh.roles.officer.exports import read_charter_file, write_charter_file
from ballotmesh.roles.officer.polling.closing import BOX_NAME, BOX_ZIP_NAME
from ballotmesh.support.progress import Progress, unwatched

ROOT = 0


def consent_to_anything(_question: str, _consent: holder.Consent) -> None:
    """A rehearsal's holders approve any box, however small."""


def enrol_boards(boards: HostMesh) -> tuple[Member, ...]:
    """Enrols those that are blank, and returns the guardians in the order of their boards."""
    path = boards.folder / "mesh.json"
    if not path.exists():
        MeshCredentials.generate().save(path)
    credentials = MeshCredentials.load(path)
    roster = []
    for number in range(boards.guardians + 1):
        with Board(boards.port(number)) as board:
            status = board.status().status
            if status.role == pb.ROLE_BLANK and status.stage != pb.STAGE_DAMAGED:
                role, name = (
                    (pb.ROLE_ROOT, "Root")
                    if number == ROOT
                    else (pb.ROLE_GUARDIAN, f"Board {number:02}")
                )
                status = board.enroll(role, name, credentials).status
        if number != ROOT:
            roster.append(Member(status.name, status.identity_key))
    return tuple(roster)


def approve_charter(boards: HostMesh, election: Election, numbers: Iterable[int]) -> None:
    _, charter = read_charter_file(write_charter_file(election))
    for number in numbers:
        with Board(boards.port(number)) as board:
            holder.approve_charter(board, charter, consent_to_anything)


def approve_count(
    boards: HostMesh, election: Election, numbers: Iterable[int], progress: Progress = unwatched
) -> None:
    """These holders share a computer, so one audit serves them all."""
    audit, packed = None, election.folder / BOX_ZIP_NAME
    # The folder becomes the record as soon as a quorum has counted, and the zip stays.
    box = packed if packed.exists() else election.folder / BOX_NAME
    for number in numbers:
        with Board(boards.port(number)) as board:
            key_fingerprint = holder.live_key_of(board)
            audit = audit or holder.audit_box(box, key_fingerprint, progress)
            holder.approve_count(board, audit, consent_to_anything)
