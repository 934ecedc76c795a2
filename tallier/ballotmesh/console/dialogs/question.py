"""A question before what cannot be undone, and a notice that must be read."""

from collections.abc import Sequence

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Button, Static

from ballotmesh.console.dialogs.dialog import Dialog, Frame
from ballotmesh.console.text import lines
from ballotmesh.console.widgets.actions import Actions


class Question(Dialog[bool]):
    # A key that is pressed twice must not agree.
    AUTO_FOCUS = "#cancel"

    def __init__(self, question: str, body: Sequence[str | Text], yes: str) -> None:
        super().__init__()
        self._question, self._body, self._yes = question, body, yes

    def compose(self) -> ComposeResult:
        with Frame(self._question):
            yield VerticalScroll(Static(lines(*self._body)), classes="prose")
            yield Actions(cancel="Not yet", yes=self._yes)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.id == "yes":
            self.dismiss(True)


class Notice(Dialog[None]):
    AUTO_FOCUS = "#cancel"

    def __init__(self, heading: str, body: Sequence[str | Text]) -> None:
        super().__init__()
        self._heading, self._body = heading, body

    def compose(self) -> ComposeResult:
        with Frame(self._heading):
            yield VerticalScroll(Static(lines(*self._body)), classes="prose")
            yield Actions(cancel="OK")
