"""A question before what cannot be undone, and a notice that must be read."""

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Button, Static

from ballotmesh.apps.console.dialogs.dialog import Dialog, Frame
from ballotmesh.apps.console.text import Paragraph, prose
from ballotmesh.apps.console.widgets.actions import Actions


class Notice(Dialog[bool]):
    # A key that is pressed twice must not agree.
    AUTO_FOCUS = "#cancel"
    KEYS = Frame.KEYS

    def __init__(self, heading: str, body: Sequence[Paragraph]) -> None:
        super().__init__()
        self._heading, self._body = heading, body
        self._buttons = {"cancel": "OK"}

    def compose(self) -> ComposeResult:
        with Frame(self._heading, self.KEYS):
            yield VerticalScroll(Static(prose(self._body)), classes="prose")
            yield Actions(**self._buttons)


class Question(Notice):
    """Answers True for `yes`, and False for `other`, a second way of going on."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("y", "dismiss(True)", show=False)]
    KEYS = "y agrees · " + Frame.KEYS

    def __init__(self, question: str, body: Sequence[Paragraph], yes: str, other: str = "") -> None:
        super().__init__(question, body)
        self._buttons = {"cancel": "Not yet", "yes": yes} | ({"other": other} if other else {})

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.id != "cancel":
            self.dismiss(event.button.id == "yes")
