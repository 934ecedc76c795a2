"""The first question in a new folder: one election, or a meeting."""

from enum import StrEnum
from pathlib import Path

from textual.app import App, ComposeResult
from textual.widgets import Button, Static

from ballotmesh.apps.console.app import STYLE_SHEET
from ballotmesh.apps.console.dialogs.dialog import Frame
from ballotmesh.apps.console.setup.ballot_form import DRAFT_NAME
from ballotmesh.apps.console.text import lines, plain
from ballotmesh.apps.console.widgets.actions import Actions
from ballotmesh.roles.officer.election import Election
from ballotmesh.roles.officer.meeting import Meeting


class Kind(StrEnum):
    MEETING = "meeting"
    ELECTION = "election"


def kind_of(folder: Path) -> Kind | None:
    """None if nothing has been begun there."""
    if Meeting.exists(folder):
        return Kind.MEETING
    return Kind.ELECTION if Election.exists(folder) or (folder / DRAFT_NAME).exists() else None


class Welcome(App[Kind]):
    TITLE = "Ballotmesh"
    CSS_PATH = STYLE_SHEET
    CSS = "Screen { align: center middle; }"
    ENABLE_COMMAND_PALETTE = False

    def compose(self) -> ComposeResult:
        with Frame("What will you hold?", "Tab moves · Enter chooses · Ctrl+Q quits"):
            yield Static(
                lines(
                    plain("A meeting", "bold"),
                    "Any number of votes, one after another or side by side, and motions from the "
                    "floor. Holders approve the boards once, and each member has one code.",
                    "",
                    plain("One election", "bold"),
                    "One ballot, with as many contests as you like, fixed beforehand. Votes come "
                    "from booths, files or phones, for an hour or for weeks.",
                )
            )
            yield Actions(meeting="A meeting", election="One election")

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.exit(Kind(str(event.button.id)))
