"""Asks for a file's name, and completes it as it is typed."""

import asyncio
import os
from contextlib import suppress
from pathlib import Path

from textual import on
from textual.app import ComposeResult
from textual.suggester import Suggester
from textual.widgets import Button, Input, Static

from ballotmesh.apps.console.dialogs.dialog import Dialog, Frame
from ballotmesh.apps.console.text import lines
from ballotmesh.apps.console.widgets.actions import Actions
from ballotmesh.support.text import printable


def typed_path(text: str) -> Path:
    """A file that is dragged onto a terminal arrives between quotation marks."""
    text = text.strip()
    if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":
        text = text[1:-1]
    with suppress(RuntimeError):
        return Path(text).expanduser()
    return Path(text)


def completion(text: str) -> str | None:
    head, separator, start = text.rpartition(os.sep)
    with suppress(OSError, ValueError):
        for path in sorted(typed_path(head + separator).iterdir()):
            if start and path.name.startswith(start) and printable(path.name) == path.name:
                return head + separator + path.name + (os.sep if path.is_dir() else "")
    return None


class _PathSuggester(Suggester):
    async def get_suggestion(self, value: str) -> str | None:
        return await asyncio.to_thread(completion, value)


class PathPrompt(Dialog[Path]):
    AUTO_FOCUS = "Input"

    def __init__(self, heading: str, advice: str, yes: str, proposal: str = "") -> None:
        super().__init__()
        self._heading, self._advice, self._yes, self._proposal = heading, advice, yes, proposal

    def compose(self) -> ComposeResult:
        with Frame(self._heading):
            yield Static(lines(self._advice, ""))
            yield Input(
                printable(self._proposal),
                "Type the file's name; → completes it",
                suggester=_PathSuggester(use_cache=False, case_sensitive=True),
                compact=True,
            )
            yield Actions(yes=self._yes, cancel="Cancel")

    @on(Input.Submitted)
    @on(Button.Pressed, "#yes")
    def _answer(self) -> None:
        if (text := self.query_one(Input).value).strip():
            self.dismiss(typed_path(text))
