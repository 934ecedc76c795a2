"""Chooses who takes part in the next attempt at the ceremony."""

from typing import NamedTuple

from textual import on
from textual.app import ComposeResult
from textual.widgets import Button, Static

from ballotmesh.apps.console.dialogs.dialog import Dialog, Frame
from ballotmesh.apps.console.widgets.actions import Actions
from ballotmesh.apps.console.widgets.roster_choice import RosterChoice
from ballotmesh.protocol import Charter


class NextAttempt(NamedTuple):
    without: tuple[int, ...]
    quorum: int


class RestartDialog(Dialog[NextAttempt]):
    AUTO_FOCUS = "SelectionList"

    def __init__(self, charter: Charter, left_out: tuple[int, ...]) -> None:
        super().__init__()
        self._charter, self._left_out = charter, left_out

    def compose(self) -> ComposeResult:
        terms = self._charter.terms
        with Frame("Start the ceremony again?"):
            yield Static("This attempt ends for good, and every holder approves a new charter.")
            yield RosterChoice(terms.quorum, terms.policy)
            yield Actions(cancel="Not yet", yes="Start again")

    def on_mount(self) -> None:
        left_out = [self._charter.member(number) for number in self._left_out]
        self.query_one(RosterChoice).offer(self._charter.terms.roster, left_out)

    @on(Button.Pressed, "#yes")
    def _answer(self) -> None:
        choice, charter = self.query_one(RosterChoice), self._charter
        if not choice.problem:
            without = (n for n in charter.guardians if charter.member(n) not in choice.roster)
            self.dismiss(NextAttempt(tuple(without), choice.quorum))
