"""`ballotmesh attend` in a process of its own, with somebody who answers at once."""

import re
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import Self

_PATIENCE_S = 300


class Holder:
    def __init__(self, port: str, folder: Path) -> None:
        self.answers: list[str] = []
        # Each line that it showed, and when.
        self._shown: list[tuple[float, str]] = []
        self._command = sys.executable, "-m", "ballotmesh", "attend", str(folder), "--port", port

    def __enter__(self) -> Self:
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(
            self._command, stdin=pipe, stdout=subprocess.DEVNULL, stderr=pipe, text=True, bufsize=1
        )
        self.pid = self._process.pid
        self._thread = threading.Thread(target=self._follow, daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._process.terminate()
        self._thread.join()
        self._process.communicate()

    def when_it_showed(self, words: str) -> float | None:
        return next((at_s for at_s, line in list(self._shown) if words in line), None)

    def wait_for(self, words: str) -> float:
        deadline_s = time.monotonic() + _PATIENCE_S
        while (at_s := self.when_it_showed(words)) is None:
            if time.monotonic() > deadline_s or not self._thread.is_alive():
                shown = "".join(line for _, line in self._shown)
                raise RuntimeError(f"a holder never showed {words!r}:\n{shown}")
            time.sleep(0.05)
        return at_s

    def _follow(self) -> None:
        assert self._process.stdin
        assert self._process.stderr
        poll = ""
        for line in self._process.stderr:
            self._shown.append((time.monotonic(), line))
            if found := re.match(r"Poll (\d+), with", line):
                poll = found[1]
            word = re.match(r'To go on, type "(\w+)"', line)
            if word or line.startswith("To approve, type"):
                self.answers.append(word[1] if word else poll)
                print(self.answers[-1], file=self._process.stdin)
