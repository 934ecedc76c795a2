"""Messages to and from boards, over one board's serial port."""

from ballotmesh.boards.link.connection import Link
from ballotmesh.boards.link.ports import find_ports
from ballotmesh.boards.link.terminal import (
    EVERYONE,
    MAX_MESSAGE_BYTES,
    TALLIER,
    USB_BOARD,
    PathQuality,
    Received,
)

__all__ = [
    "EVERYONE",
    "MAX_MESSAGE_BYTES",
    "TALLIER",
    "USB_BOARD",
    "Link",
    "PathQuality",
    "Received",
    "find_ports",
]
