"""The top of the screen: which election this is, whether the root answers, and the steps."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import HorizontalGroup, VerticalGroup
from textual.widgets import Label

from ballotmesh.apps.console.backend import Backend
from ballotmesh.apps.console.messages import StepWanted
from ballotmesh.apps.console.steps.step import Step
from ballotmesh.apps.console.text import plain

_ROOT_CHECK_S = 0.5


class _StepTab(Label):
    def __init__(self, number: int, step: Step) -> None:
        super().__init__()
        self.number, self.step = number, step

    def on_click(self) -> None:
        self.post_message(StepWanted(self.step.NAME))


class Header(VerticalGroup):
    def __init__(self, backend: Backend, steps: Sequence[Step]) -> None:
        super().__init__()
        self._backend = backend
        self._tabs = [_StepTab(number, step) for number, step in enumerate(steps, 1)]
        self._root = Label(id="root")

    def compose(self) -> ComposeResult:
        with HorizontalGroup(id="masthead"):
            if self._backend.rehearsal:
                yield Label("REHEARSAL", id="badge")
            yield Label(id="election")
            yield self._root
        yield HorizontalGroup(*self._tabs, id="tabs")

    def on_mount(self) -> None:
        self._check_root()
        self.set_interval(_ROOT_CHECK_S, self._check_root)

    def show(self, current: Step) -> None:
        self.query_one("#election", Label).update(plain(self._backend.title))
        for tab in self._tabs:
            tick = " ✓" if tab.step.is_done else ""
            tab.update(f"F{tab.number} {tab.step.LABEL}{tick}")
            tab.set_class(tab.step is current, "current")

    def _check_root(self) -> None:
        is_away = bool(self._backend.root.problem)
        is_lost = is_away and self._backend.needs_root
        words = "! NO ROOT" if is_lost else "no root" if is_away else "root connected"
        if words != self._root.content:
            self._root.update(words)
            self._root.set_class(is_lost, "lost")
