"""The real command on a pseudo-terminal, where Textual takes over the standard streams."""

import os
import pty
import subprocess
import sys
from contextlib import suppress

import pytest


def read_until(terminal, *phrases):
    seen = b""
    while not all(words in seen for words in phrases):
        seen += os.read(terminal, 65536)


@pytest.mark.parametrize(("keys", "step"), [(b"\r", b"F1 Panel"), (b"\t\r", b"F1 Set up")])
def test_it_starts_and_quits_and_switches_its_boards_off(tmp_path, keys, step):
    terminal, line = pty.openpty()
    arguments = ["console", tmp_path, "--rehearse", "--guardians", "1"]
    with subprocess.Popen(
        [sys.executable, "-m", "ballotmesh", *arguments],
        stdin=line,
        stdout=line,
        stderr=line,
        env=os.environ | {"TERM": "xterm", "COLUMNS": "80", "LINES": "24", "NO_COLOR": "1"},
    ) as console:
        try:
            os.close(line)
            read_until(terminal, b"One election ]")
            os.write(terminal, keys)
            read_until(terminal, step, b"root connected")
            assert len(list(tmp_path.glob("boards/*/usb"))) == 2
            os.write(terminal, b"\x11")
            with suppress(OSError):
                while os.read(terminal, 65536):
                    pass
            assert console.wait() == 0
        finally:
            console.kill()
            os.close(terminal)
    assert not list(tmp_path.glob("boards/*/usb"))
