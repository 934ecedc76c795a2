"""As much of GDB's remote protocol as it takes to stop a chip inside a function."""

import socket
from pathlib import Path


class Debugger:
    """Connecting stops the chip."""

    def __init__(self, path: Path) -> None:
        self._socket = socket.socket(socket.AF_UNIX)
        self._socket.connect(str(path))
        self._unread = b""

    def close(self) -> None:
        self._socket.close()

    def run_to(self, address: int, times: int) -> None:
        """Leaves the chip stopped. Raises EOFError if it is switched off first."""
        for _ in range(times):
            # Off the breakpoint, if it is on it.
            self._ask("s", b"T05")
            self._ask(f"Z1,{address:x},2", b"OK")
            self._ask("c", b"T05")
            self._ask(f"z1,{address:x},2", b"OK")

    def _ask(self, command: str, awaited: bytes) -> None:
        self._socket.sendall(f"${command}#{sum(command.encode()) % 256:02x}".encode())
        while not self._next_packet().startswith(awaited):
            pass

    def _next_packet(self) -> bytes:
        while b"#" not in self._unread:
            if not (received := self._socket.recv(4096)):
                raise EOFError
            self._unread += received
        packet, _, self._unread = self._unread.partition(b"#")
        return packet.rpartition(b"$")[2]
