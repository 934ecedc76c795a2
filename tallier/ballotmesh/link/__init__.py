"""Messages to and from boards, over one board's serial port."""

from ballotmesh.link.connection import Link
from ballotmesh.link.ports import find_ports
from ballotmesh.link.terminal import (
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
