"""A rehearsal's holder, who runs the real `attend` steps on a thread and agrees to everything."""

import threading
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Self

from ballotmesh.boards import Board
from ballotmesh.roles.holder.approving import Consent
from ballotmesh.roles.holder.attending import END, Evening, attend
from ballotmesh.support.errors import BallotmeshError

_RETRY_S = 0.2


class AttendingHolder:
    """Waits for its board if that is off. Any thread may read the attributes.

    With `hesitant`, it answers a question only after `agree` is called.
    """

    def __init__(self, port: str, folder: Path, *, hesitant: bool = False) -> None:
        self.shown: list[str] = []
        self.answers: list[str] = []
        # What it is being asked for now.
        self.asked: Consent | int | None = None
        self.doing = ""
        # Set on leaving, unless its board was off.
        self.evening: Evening | None = None
        self._port, self._folder, self._is_hesitant = port, folder, hesitant
        self._reply: str | None = None
        self._leaving = threading.Event()
        self._failure: Exception | None = None
        self._thread = threading.Thread(target=self._run, name=f"holder {port}", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.leave()
        self._thread.join()
        if self._failure:
            raise self._failure

    def leave(self) -> None:
        """Ends the evening, and destroys the spent keys. Does not wait."""
        self._leaving.set()

    def agree(self) -> None:
        if self.asked is not None:
            self.type(str(self.asked))

    def type(self, line: str) -> None:
        self._reply = line

    def show(self, lines: Iterable[str]) -> None:
        self.shown += lines
        self.asked = None

    def progress(self, task: str, _done: int, _total: int) -> None:
        self.doing = task

    def ask(self, question: str, consent: Consent | int) -> None:
        self.shown.append(question)
        self._reply = None if self._is_hesitant and not self._leaving.is_set() else str(consent)
        self.asked = consent

    def typed(self, is_expected: Callable[[str], bool]) -> str | None:
        if (reply := self._reply) is None or not is_expected(reply):
            return END if self._leaving.is_set() else None
        self._reply = self.asked = None
        self.answers.append(reply)
        return reply

    def _run(self) -> None:
        while True:
            try:
                with Board(self._port) as board:
                    board.while_silent = self._stop_if_leaving
                    self.evening = attend(board, self._folder, self, jobs=1)
                return
            except BallotmeshError as error:
                self.doing = str(error)
            except Exception as error:
                self._failure = error
                return
            if self._leaving.wait(_RETRY_S):
                return

    def _stop_if_leaving(self) -> None:
        if self._leaving.is_set():
            raise BallotmeshError("the board is off")
