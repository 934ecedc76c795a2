"""What a command prints: readable text, or with `--json` one object and nothing else."""

import json
import sys
from collections.abc import Mapping
from typing import Self

from ballotmesh.text import printable

_BAR_WIDTH = 24


class Output:
    def __init__(self, as_json: bool) -> None:
        self.as_json = as_json
        self._task = ""
        self._bar = ""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._end_bar()

    def say(self, line: str = "") -> None:
        """One line for a person."""
        if not self.as_json:
            self._end_bar()
            print(printable(line), flush=True)

    def warn(self, line: str) -> None:
        self._end_bar()
        print(printable(line), file=sys.stderr, flush=True)

    def result(self, fields: Mapping[str, object]) -> None:
        """The command's answer for a program."""
        if self.as_json:
            print(json.dumps(fields), flush=True)

    def fail(self, message: str) -> None:
        first, *rest = message.split("\n")
        for line in (f"ballotmesh: {first}", *rest):
            self.warn(line)
        self.result({"error": message})

    def progress(self, task: str, done: int, total: int) -> None:
        """A Progress: a bar on a terminal, and elsewhere a line for each new task."""
        if self.as_json:
            return
        if task != self._task:
            self._end_bar()
            self._task = task
            if not sys.stderr.isatty():
                self.warn(f"{task}...")
        if sys.stderr.isatty():
            filled = _BAR_WIDTH * min(done, total) // total if total else 0
            amount = f"[{'#' * filled:.<{_BAR_WIDTH}}] {done:,}/{total:,}" if total else f"{done:,}"
            bar = f"{printable(task):<34} {amount}"
            if bar != self._bar:
                self._bar = bar
                print(f"\r{bar}\x1b[K", end="", file=sys.stderr, flush=True)

    def _end_bar(self) -> None:
        if self._bar:
            self._bar = ""
            print(file=sys.stderr, flush=True)
