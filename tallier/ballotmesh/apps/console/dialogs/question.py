"""A question before what cannot be undone, and a notice that must be read."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Button, Static

from ballotmesh.apps.console.dialogs.dialog import Dialog, Frame
from ballotmesh.apps.console.text import Paragraph, prose
from ballotmesh.apps.console.widgets.actions import Actions


class Question(Dialog[bool]):
    """Answers True for `yes`, and False for `other`, a second way of going on."""

    # A key that is pressed twice must not agree.
    AUTO_FOCUS = "#cancel"

    def __init__(self, question: str, body: Sequence[Paragraph], yes: str, other: str = "") -> None:
        super().__init__()
        self._question, self._body = question, body
        self._answers = {"yes": yes, "other": other} if other else {"yes": yes}

    def compose(self) -> ComposeResult:
        with Frame(self._question):
            yield VerticalScroll(Static(prose(self._body)), classes="prose")
            yield Actions(cancel="Not yet", **self._answers)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.id in self._answers:
            self.dismiss(event.button.id == "yes")


class Notice(Dialog[None]):
    AUTO_FOCUS = "#cancel"

    def __init__(self, heading: str, body: Sequence[Paragraph]) -> None:
        super().__init__()
        self._heading, self._body = heading, body

    def compose(self) -> ComposeResult:
        with Frame(self._heading):
            yield VerticalScroll(Static(prose(self._body)), classes="prose")
            yield Actions(cancel="OK")
