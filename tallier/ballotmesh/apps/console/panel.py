"""The base of widgets that change the election: questions, progress and error messages."""

import time
from collections.abc import Awaitable, Callable
from functools import wraps
from typing import TypeVar

from textual.containers import Vertical

from ballotmesh.apps.console.backend import Backend
from ballotmesh.apps.console.dialogs.question import Notice, Question
from ballotmesh.apps.console.messages import ElectionChanged, Progressed
from ballotmesh.apps.console.text import Paragraph, explanation
from ballotmesh.roles.officer.session import CancelledError
from ballotmesh.support.errors import BallotmeshError

_Panel = TypeVar("_Panel", bound="Panel")

_PROGRESS_INTERVAL_S = 0.1


class Panel(Vertical):
    def __init__(self, backend: Backend, id: str | None = None) -> None:
        super().__init__(id=id)
        self.backend = backend
        self.is_busy = False
        self._task_shown = ""
        self._shown_at_s = 0.0

    async def agrees(self, question: str, *body: Paragraph, yes: str) -> bool:
        answer = await self.app.push_screen_wait(Question(question, body, yes))
        return answer is True

    async def tell(self, heading: str, *body: Paragraph) -> None:
        await self.app.push_screen_wait(Notice(heading, body))

    def say(self, sentence: str) -> None:
        """For news that may be missed without harm."""
        self.app.clear_notifications()
        self.notify(sentence, markup=False)

    def warn(self, trouble: str) -> None:
        """For any thread."""
        self.notify(trouble, severity="error", markup=False)

    def progress(self, task: str, done: int, total: int) -> None:
        """A Progress, for any thread. It is also where long work learns that it should stop."""
        if self.backend.closing.is_set():
            raise CancelledError("the console is closing")
        now_s = time.monotonic()
        if task != self._task_shown or now_s - self._shown_at_s > _PROGRESS_INTERVAL_S:
            self._task_shown, self._shown_at_s = task, now_s
            self.post_message(Progressed(task, done, total))

    def end_progress(self) -> None:
        if self._task_shown:
            self._task_shown = ""
            self.post_message(Progressed())

    async def carry_out(self, work: Awaitable[None]) -> None:
        try:
            await work
        except CancelledError:
            pass
        except (BallotmeshError, OSError) as error:
            self.end_progress()
            await self.tell("That did not work", *explanation(error))
        finally:
            self.end_progress()
            self.post_message(ElectionChanged())


def one_at_a_time(method: Callable[[_Panel], Awaitable[None]]) -> Callable[[_Panel], None]:
    """Makes a handler that runs `method` in a Textual worker, unless its panel is busy."""

    async def run(panel: _Panel) -> None:
        try:
            await panel.carry_out(method(panel))
        finally:
            panel.is_busy = False

    @wraps(method)
    def start(panel: _Panel) -> None:
        if panel.is_busy:
            panel.say("Still at work on the last thing.")
        else:
            panel.is_busy = True
            panel.run_worker(run(panel))

    return start
