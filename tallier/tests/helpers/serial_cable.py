"""A faulty cable between a link and a host node, and the frame format written a second time."""

import os
import select
import struct
import threading
import tty
import zlib
from contextlib import suppress

BOOT_TEXT = b"ESP-ROM:esp32c3-api1-20210207\r\nrst:0x1 (POWERON),boot:0xc (SPI_FAST_FLASH_BOOT)\r\n"
DATA, HELLO, WELCOME = 1, 2, 3


def frame(kind, source, destination, payload=b"", version=1):
    plain = struct.pack(">BBII", version, kind, source, destination) + payload
    stuffed = b""
    for run in (plain + struct.pack(">I", zlib.crc32(plain))).split(b"\0"):
        while len(run) >= 254:
            stuffed += b"\xff" + run[:254]
            run = run[254:]
        stuffed += bytes([len(run) + 1]) + run
    return b"\0" + stuffed + b"\0"


def welcome(mtu=1400, version=1):
    return frame(WELCOME, 3, 2, struct.pack(">H", mtu), version)


class Cable:
    """Offers a pseudo-terminal at `path`, and carries its bytes to and from `board_port`.

    `to_board` and `to_computer` may be replaced at any time, to spoil what passes.
    """

    def __init__(self, path, board_port=None):
        self.path = str(path)
        self.to_board = self.to_computer = lambda data: data
        self._link = path
        self._board_port = board_port
        self._board = None
        self._ends = []
        self._stop = threading.Event()

    def __enter__(self):
        self.replace_port()
        self._thread = threading.Thread(target=self._run)
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._stop.set()
        self._thread.join()
        for end in self._ends:
            os.close(end)
        self._drop_board()

    def replace_port(self):
        """The old terminal stays open, but nothing reads or writes it again."""
        near, far = os.openpty()
        tty.setraw(far)
        os.set_blocking(near, False)
        self._ends += [near, far]
        self._computer = near
        self._link.unlink(missing_ok=True)
        self._link.symlink_to(os.ttyname(far))

    def say(self, data):
        with suppress(BlockingIOError):
            os.write(self._computer, data)

    def _drop_board(self):
        if self._board is not None:
            os.close(self._board)
        self._board = None

    def _run(self):
        while not self._stop.is_set():
            if self._board is None and self._board_port:
                with suppress(OSError):
                    self._board = os.open(self._board_port, os.O_RDWR | os.O_NOCTTY)
            try:
                self._carry(self._computer, self._board)
            except OSError:
                self._drop_board()

    def _carry(self, computer, board):
        ready = select.select([end for end in (computer, board) if end is not None], [], [], 0.05)[
            0
        ]
        if computer in ready:
            data = self.to_board(os.read(computer, 4096))
            if board is not None:
                os.write(board, data)
        if board in ready:
            data = os.read(board, 4096)
            if not data:
                raise OSError("the board has gone")
            self.say(self.to_computer(data))
