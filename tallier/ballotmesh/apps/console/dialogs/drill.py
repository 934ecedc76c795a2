"""The drill: every board proves that it still has its key and its backups."""

import threading

from textual import work
from textual.app import ComposeResult
from textual.widgets import Static

from ballotmesh.apps.console.desk import Desk
from ballotmesh.apps.console.dialogs.dialog import Dialog, Frame
from ballotmesh.apps.console.text import explanation, lines, plain
from ballotmesh.apps.console.widgets.actions import Actions
from ballotmesh.apps.console.widgets.roll_call import RollCall
from ballotmesh.roles.officer.key.drill import run_drill
from ballotmesh.support.errors import BallotmeshError

_PATIENCE_S = 120.0


class DrillDialog(Dialog[None]):
    AUTO_FOCUS = "#cancel"

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk

    def compose(self) -> ComposeResult:
        with Frame("Drill"):
            yield Static("Each board proves that it has its keys. Nothing is decrypted.", id="news")
            yield RollCall(self._desk.root)
            yield Actions(cancel="Close")

    @work
    async def on_mount(self) -> None:
        show = self.query_one(RollCall).report
        try:
            report = await self._desk.run_on_mesh(run_drill, show, threading.Event(), _PATIENCE_S)
            news = plain(report.summary, "bold")
        except BallotmeshError as error:
            news = lines(*explanation(error))
        self.query_one("#news", Static).update(news)
