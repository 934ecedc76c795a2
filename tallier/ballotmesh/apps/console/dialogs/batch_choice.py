"""Chooses one of the batches that were cast from plaintext files."""

from collections.abc import Sequence
from pathlib import Path

from textual import on
from textual.app import ComposeResult
from textual.widgets import OptionList, Static

from ballotmesh.apps.console.dialogs.dialog import Dialog, Frame
from ballotmesh.apps.console.text import counted, lines, plain
from ballotmesh.apps.console.widgets.actions import Actions
from ballotmesh.roles.officer.intake.batches import Batch


class BatchChoice(Dialog[Batch]):
    AUTO_FOCUS = "OptionList"
    DEFAULT_CSS = "BatchChoice OptionList { height: auto; max-height: 50vh; }"

    def __init__(self, batches: Sequence[Batch]) -> None:
        super().__init__()
        self._batches = batches

    def compose(self) -> ComposeResult:
        with Frame("Withdraw which batch?"):
            yield Static(lines("You are asked again before anything is withdrawn.", ""))
            yield OptionList(
                *(
                    plain(f"{b.number}. {Path(b.name).name}, {counted(b.ballots, 'ballot')}")
                    for b in self._batches
                ),
                compact=True,
            )
            yield Actions(cancel="Cancel")

    @on(OptionList.OptionSelected)
    def _answer(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(self._batches[event.option_index])
