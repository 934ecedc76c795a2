"""Works the console as an officer does: by the keyboard, going by what the screen says."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from textual import events
from textual.widgets import Button

from ballotmesh.console import ConsoleApp, Desk

SMALLEST = (80, 24)
# Only ends a wait that would never end.
_GIVE_UP_S = 300
_GLANCE_S = 0.1
_MOST_TABS = 20


class Officer:
    def __init__(self, app: ConsoleApp) -> None:
        self.app = app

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
        await self.app._press_keys(keys)

    async def write(self, text: str) -> None:
        self.app.post_message(events.Paste(text))
        await self.sees(text.split()[-1][-8:])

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

    async def tab(self) -> None:
        before = self.app.focused
        await self.press("tab")
        await self.until(lambda: self.app.focused is not before, "the focus move")

    async def fill(self, field_id: str, text: str) -> None:
        for _ in range(_MOST_TABS):
            if self.app.focused and self.app.focused.id == field_id:
                return await self.write(text)
            await self.tab()
        raise AssertionError(f"Tab never reaches {field_id!r}:\n{self.screen}")


@asynccontextmanager
async def seated_at(desk: Desk, size: tuple[int, int] = SMALLEST) -> AsyncIterator[Officer]:
    app = ConsoleApp(desk)
    async with app.run_test(size=size, notifications=True):
        yield Officer(app)
