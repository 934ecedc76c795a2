"""Works the console as an officer does: by the keyboard, going by what the screen says."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path

from textual import events
from textual.pilot import Pilot
from textual.widgets import Button, Input

from ballotmesh.apps.console import app_for
from ballotmesh.apps.console.app import ConsoleApp
from ballotmesh.apps.console.backend import Backend
from ballotmesh.apps.console.dialogs.path_prompt import PathPrompt
from ballotmesh.apps.console.panel import Panel
from ballotmesh.apps.console.widgets.rehearsal_bar import RehearsalBar

SMALLEST = (80, 24)
# Only ends a wait that would never end.
_GIVE_UP_S = 300
_GLANCE_S = 0.1
_MOST_TABS = 20


class Officer:
    def __init__(self, app: ConsoleApp, pilot: Pilot[None]) -> None:
        self.app = app
        self._pilot = pilot

    @property
    def screen(self) -> str:
        """The characters on the top screen, with no colour. Nothing off its edge is in it."""
        strips = self.app.screen._compositor.render_strips()
        return "\n".join(strip.text.rstrip() for strip in strips)

    def reads(self, words: str) -> bool:
        """Wherever the lines happen to break."""
        return " ".join(words.split()) in " ".join(self.screen.replace("│", " ").split())

    async def until(self, holds: Callable[[], bool], what: str, key: str = "") -> None:
        """Presses `key` again and again meanwhile."""
        deadline_s = time.monotonic() + _GIVE_UP_S
        while not holds():
            if time.monotonic() > deadline_s or not self.app.is_running:
                raise AssertionError(f"never saw {what!r}:\n{self.screen}")
            if key:
                await self.press(key)
            await asyncio.sleep(5 * _GLANCE_S if key else _GLANCE_S)

    async def sees(self, *phrases: str, pressing: str = "") -> None:
        await self.until(lambda: all(map(self.reads, phrases)), " & ".join(phrases), pressing)

    async def press(self, *keys: str) -> None:
        await self._pilot.press(*keys)

    async def choose(self, label: str) -> None:
        """Tabs to the button, which must be on the screen, and presses Enter."""
        await self.sees(f"[ {label} ]")
        for _ in range(_MOST_TABS):
            focused = self.app.focused
            if isinstance(focused, Button) and str(focused.label) == f"[ {label} ]":
                await self.press("enter")
                return
            await self.tab()
        raise AssertionError(f"Tab never reaches {label!r}:\n{self.screen}")

    async def answer(self, label: str) -> None:
        """Chooses a button of a dialog, and waits for the dialog to go."""
        await self.until(lambda: self._has_button(label), f"a dialog with {label}")
        dialog = self.app.screen
        await self.choose(label)
        await self.until(lambda: self.app.screen is not dialog, "the dialog close")

    async def rest(self) -> None:
        """Until whatever was set going has finished."""
        panels = self.app.screen_stack[0].query(Panel)
        await self.until(lambda: not any(panel.is_busy for panel in panels), "the work end")

    async def play(self, *keys: str) -> None:
        """Keys of the rehearsal, each after the last has had its effect."""
        bar = self.app.screen_stack[0].query_one(RehearsalBar)
        for key in keys:
            await self.press(key)
            await self.until(lambda: not bar.is_busy, f"the key {key} take effect")

    async def name_file(self, path: Path | str) -> None:
        await self.until(lambda: isinstance(self.app.screen, PathPrompt), "a file asked for")
        await self.until(lambda: isinstance(self.app.focused, Input), "the prompt take the focus")
        dialog = self.app.screen
        self.app.post_message(events.Paste(str(path)))
        await self.until(lambda: dialog.query_one(Input).value == str(path), "the name go in")
        await self.press("enter")
        await self.until(lambda: self.app.screen is not dialog, "the dialog close")

    def _has_button(self, label: str) -> bool:
        buttons = self.app.screen.query(Button)
        return self.app.screen.is_modal and any(str(b.label) == f"[ {label} ]" for b in buttons)

    async def tab(self) -> None:
        before = self.app.focused
        await self.press("tab")
        await self.until(lambda: self.app.focused is not before, "the focus move")

    async def fill(self, field_id: str, text: str) -> None:
        await self.reach(field_id)
        self.app.post_message(events.Paste(text))
        await self.sees(text.split()[0])

    async def retype(self, field_id: str, text: Path | str) -> None:
        await self.reach(field_id)
        await self.press("end", "ctrl+u")
        self.app.post_message(events.Paste(str(text)))
        field = self.app.screen.query_one(f"#{field_id}", Input)
        await self.until(lambda: field.value == str(text), f"{text} go in")

    async def reach(self, field_id: str) -> None:
        for _ in range(_MOST_TABS):
            if self.app.focused and self.app.focused.id == field_id:
                return
            await self.tab()
        raise AssertionError(f"Tab never reaches {field_id!r}:\n{self.screen}")


@asynccontextmanager
async def seated_at(backend: Backend, size: tuple[int, int] = SMALLEST) -> AsyncIterator[Officer]:
    app = app_for(backend)
    async with app.run_test(size=size) as pilot:
        try:
            yield Officer(app, pilot)
        finally:
            app.leave()
