"""Serial cables that carry no more than a UART would. A pseudo-terminal has no speed of its own."""

import multiprocessing
import os
import threading
import time
import tty
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Self

from ballotmesh.boards.link.ports import BAUD_RATE

# A start bit and a stop bit go with each byte.
BYTES_PER_S = BAUD_RATE / 10
_BURST_BYTES = 512


class Cables:
    """`ports[i]` leads to `board_ports[i]`. A process of their own keeps their pace steady."""

    def __init__(self, board_ports: Sequence[str]) -> None:
        self.ports: list[str] = []
        self._board_ports = board_ports
        self._handles: list[int] = []
        self._context = multiprocessing.get_context("fork")
        self._carried = self._context.RawArray("q", 2 * len(board_ports))

    def __enter__(self) -> Self:
        wires = []
        for port in self._board_ports:
            board, (computer, far_end) = os.open(port, os.O_RDWR | os.O_NOCTTY), os.openpty()
            tty.setraw(board)
            tty.setraw(far_end)
            self.ports.append(os.ttyname(far_end))
            self._handles += board, computer, far_end
            wires += [(computer, board), (board, computer)]
        self._process = self._context.Process(target=_carry_all, args=(wires, self._carried))
        self._process.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.join()
        for handle in self._handles:
            os.close(handle)

    def carried_bytes(self, number: int) -> tuple[int, int]:
        """So far: to the board, and from it."""
        return self._carried[2 * number], self._carried[2 * number + 1]


def _carry_all(wires: Sequence[tuple[int, int]], carried: Any) -> None:
    threads = [
        threading.Thread(target=_carry, args=(*ends, carried, number))
        for number, ends in enumerate(wires)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()


def _carry(source: int, sink: int, carried: Any, number: int) -> None:
    """Bytes arrive only after their time on the wire, and a late wake-up is never made up for."""
    with suppress(OSError):
        while data := os.read(source, _BURST_BYTES):
            time.sleep(len(data) / BYTES_PER_S)
            carried[number] += len(data)
            os.write(sink, data)
    # A board has gone, as they all do when the benchmark is killed.
    os._exit(0)
