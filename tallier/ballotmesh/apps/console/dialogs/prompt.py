"""Asks for one line of text."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from textual import on
from textual.app import ComposeResult
from textual.widgets import Button, Input, Static

from ballotmesh.apps.console.dialogs.dialog import Dialog, Frame
from ballotmesh.apps.console.text import explanation, lines, plain
from ballotmesh.apps.console.widgets.actions import Actions
from ballotmesh.support.errors import InputError

_Value = TypeVar("_Value")


class Prompt(Dialog[_Value]):
    """Answers with what `read` makes of the text, and asks again if that raises InputError."""

    AUTO_FOCUS = "Input"

    def __init__(
        self,
        heading: str,
        advice: Sequence[str],
        yes: str,
        field: Input,
        read: Callable[[str], _Value],
    ) -> None:
        super().__init__()
        self._heading, self._advice, self._yes = heading, advice, yes
        self._field, self._read = field, read

    def compose(self) -> ComposeResult:
        with Frame(self._heading):
            yield Static(lines(*self._advice, ""))
            yield self._field
            yield Static(id="problem")
            yield Actions(yes=self._yes, cancel="Cancel")

    @on(Input.Submitted)
    @on(Button.Pressed, "#yes")
    def _answer(self) -> None:
        try:
            if self._field.value.strip():
                self.dismiss(self._read(self._field.value))
        except InputError as error:
            self.query_one("#problem", Static).update(plain(f"! {explanation(error)[0]}", "bold"))
