"""In a rehearsal, keys that act for the holders, and that switch boards and loss."""

from collections.abc import Sequence

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Static

from ballotmesh.apps.console.backend import Backend
from ballotmesh.apps.console.panel import Panel, one_at_a_time
from ballotmesh.apps.console.text import counted, plain
from ballotmesh.apps.rehearsal.interactive import Rehearsal

_LOSS_STEP_PERCENT = 10
_MOST_LOSS_PERCENT = 90

# The application binds these, so that they work wherever the focus is.
REHEARSAL_KEYS = [
    Binding(key, f"rehearse('{action}')", label, show=False, tooltip=tooltip, id=action)
    for key, action, label, tooltip in (
        ("n", "next_board", "next", "choose the next board, or the root"),
        ("p", "press", "button", "press the chosen board's button"),
        ("h", "holder", "approve", "its holder approves the charter or the count"),
        ("a", "all_holders", "all approve", "every holder whose board is on approves"),
        ("o", "power", "off/on", "switch the chosen board off or on"),
        ("plus", "more_loss", "", "lose more datagrams on every hop"),
        ("minus", "less_loss", "", "lose fewer"),
    )
]


class RehearsalBar(Panel):
    def __init__(self, backend: Backend, rehearsal: Rehearsal) -> None:
        super().__init__(backend)
        self._rehearsal = rehearsal
        self._chosen = 1
        self._loss_percent = 0

    def compose(self) -> ComposeResult:
        yield Static()

    def on_mount(self) -> None:
        self._draw()

    def action_next_board(self) -> None:
        self._chosen = (self._chosen + 1) % (self._rehearsal.boards.guardians + 1)
        self._draw()

    def action_press(self) -> None:
        self._rehearsal.boards.press_button(self._chosen)
        self.say(f"Pressed the button of {self._rehearsal.name(self._chosen)}.")

    @one_at_a_time
    async def action_holder(self) -> None:
        await self._play_holders([self._chosen])

    @one_at_a_time
    async def action_all_holders(self) -> None:
        await self._play_holders(range(1, self._rehearsal.boards.guardians + 1))

    @one_at_a_time
    async def action_power(self) -> None:
        boards = self._rehearsal.boards
        switch = boards.switch_off if boards.is_on(self._chosen) else boards.switch_on
        await self.backend.run(switch, self._chosen)
        self._draw()

    def action_more_loss(self) -> None:
        self._set_loss(min(self._loss_percent + _LOSS_STEP_PERCENT, _MOST_LOSS_PERCENT))

    def action_less_loss(self) -> None:
        self._set_loss(max(self._loss_percent - _LOSS_STEP_PERCENT, 0))

    async def _play_holders(self, numbers: Sequence[int]) -> None:
        able = await self.backend.run(self.backend.play_holders, numbers, self.progress)
        if able:
            self.say(f"Played {counted(len(able), 'holder')}.")
        else:
            self.say("Nothing to approve, or the board is off or not in the charter.")

    def _set_loss(self, percent: int) -> None:
        self._loss_percent = percent
        self._rehearsal.boards.set_loss(percent / 100)
        self._draw()

    def _draw(self) -> None:
        power = "on" if self._rehearsal.boards.is_on(self._chosen) else "OFF"
        line = plain(f"{self._rehearsal.name(self._chosen)} {power}".ljust(12))
        line.stylize("bold")
        for binding in REHEARSAL_KEYS:
            if binding.description:
                line += Text.assemble(
                    " ", (binding.key, "bold underline"), f" {binding.description} "
                )
        line += Text.assemble(" ", ("+-", "bold underline"), f" loss {self._loss_percent}%")
        self.query_one(Static).update(line)
