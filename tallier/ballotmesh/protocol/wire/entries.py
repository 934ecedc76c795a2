"""The positions of a guardian's ceremony entries, as a Want names them."""

from collections.abc import Iterable

from ballotmesh.protocol.wire import ballotmesh_pb2 as pb
from ballotmesh.protocol.wire.envelope import seal

COMMIT = 0
FIRST_COEFFICIENT = 1
ECHO = 17
FIRST_BACKUP = 18
CONFIRM = 34
LIVE = 35
COMPLAINT = 36

_FIXED = {"commit": COMMIT, "echo": ECHO, "confirm": CONFIRM, "live": LIVE, "complaint": COMPLAINT}


def coefficient_positions(quorum: int) -> range:
    return range(FIRST_COEFFICIENT, FIRST_COEFFICIENT + quorum)


def backup_position(recipient: int) -> int:
    return FIRST_BACKUP + recipient - 1


def position_of(message: pb.Message, guardians: int, quorum: int) -> int | None:
    """None if the message is no entry of a ceremony of this size."""
    kind = message.WhichOneof("body") or ""
    if kind == "coefficient" and message.coefficient.index < quorum:
        return FIRST_COEFFICIENT + message.coefficient.index
    if kind == "backup" and 1 <= message.recipient <= guardians:
        return backup_position(message.recipient)
    return _FIXED.get(kind)


def want(charter_digest: bytes, author: int, positions: Iterable[int]) -> bytes:
    mask = sum(1 << position for position in set(positions))
    return seal(pb.Message(charter=charter_digest, want=pb.Want(author=author, positions=mask)))
