"""The test's end of tap.c: a production node whose traffic passes through a rule."""

import shlex
import socket
import struct
import tempfile
import threading
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from helpers.paths import PROJECT

from ballotmesh.protocol.wire import SignedMessage, open_envelope

TAPPED_NODE = PROJECT / "build/host/tools/cheats/tapped-node"
_ADDRESSES = struct.Struct("=II")
_MOST_BYTES = 4096


class Passing(NamedTuple):
    source: int
    destination: int
    signed: SignedMessage


def untouched(passing):
    return passing.signed.envelope


class Tap(ExitStack):
    """Give `program` to HostMesh.

    `rule` gets each Passing while the node waits, and returns the envelope to send in its place,
    or None. A message that the node only relays must keep its size, and must fit one datagram to
    be seen at all. So must a forgery.
    """

    def __enter__(self):
        assert TAPPED_NODE.exists(), "run `make tapped-node`"
        self.rule = untouched
        self.heard = []
        self._failures = []
        self._connected = threading.Event()
        # Not under pytest's folder, whose path is too long for a socket.
        folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
        self._listener = self.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET))
        self._listener.bind(str(folder / "tap"))
        self._listener.listen()
        self.program = folder / "node"
        command = (
            f"TAP_SOCKET={shlex.quote(str(folder / 'tap'))} exec {shlex.quote(str(TAPPED_NODE))}"
        )
        self.program.write_text(f'#!/bin/sh\n{command} "$@"\n')
        self.program.chmod(0o700)
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()
        self.callback(self._stop)
        return self

    def forge(self, source, destination, envelope):
        """Unacknowledged, like any broadcast."""
        self._connected.wait()
        # The node reads none while it waits for a rule, so a rule must not wait for room.
        with suppress(BlockingIOError):
            packet = _ADDRESSES.pack(source, destination) + envelope
            self._forgeries.send(packet, socket.MSG_DONTWAIT)

    def messages(self, kind, sender=None):
        """As they were before the rule."""
        messages = (passing.signed for passing in list(self.heard))
        return [x for x in messages if x.kind == kind and sender in (None, x.message.sender)]

    def _serve(self):
        with suppress(OSError):
            edits, self._forgeries = self._listener.accept()[0], self._listener.accept()[0]
            self._connected.set()
            with edits, self._forgeries:
                while packet := edits.recv(_MOST_BYTES):
                    edits.send(packet[: _ADDRESSES.size] + (self._edit(packet) or b""))

    def _edit(self, packet):
        signed = open_envelope(packet[_ADDRESSES.size :])
        if signed is None:
            return None
        passing = Passing(*_ADDRESSES.unpack_from(packet), signed)
        self.heard.append(passing)
        try:
            return self.rule(passing)
        except Exception as error:
            self._failures.append(error)
            return None

    def _stop(self):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._thread.join()
        if self._failures:
            raise self._failures[0]
