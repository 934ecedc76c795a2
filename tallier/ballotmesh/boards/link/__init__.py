"""Messages to and from boards, over one board's serial port."""

from ballotmesh.boards.link.connection import Link
from ballotmesh.boards.link.ports import find_ports
from ballotmesh.boards.link.terminal import EVERYONE, FIRST_BOARD, TALLIER, USB_BOARD, Received

__all__ = ["EVERYONE", "FIRST_BOARD", "TALLIER", "USB_BOARD", "Link", "Received", "find_ports"]
