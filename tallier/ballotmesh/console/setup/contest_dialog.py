"""One contest of the ballot, as a form."""

import dataclasses

from textual import on
from textual.app import ComposeResult
from textual.widgets import Button, Input, Select, Static, TextArea

from ballotmesh.console.dialogs.dialog import Dialog, Frame
from ballotmesh.console.text import plain
from ballotmesh.console.widgets.actions import Actions
from ballotmesh.console.widgets.field import Field, NumberInput, choice, text_input
from ballotmesh.manifest import DraftContest
from ballotmesh.text import printable


class ContestDialog(Dialog[DraftContest]):
    AUTO_FOCUS = "#name"

    def __init__(self, contest: DraftContest) -> None:
        super().__init__()
        self._contest = contest

    def compose(self) -> ComposeResult:
        contest = self._contest
        candidates = "\n".join(map(printable, contest.candidates))
        write_in = choice("write-in", {False: "no", True: "yes"}, contest.write_in)
        with Frame("Contest"):
            yield Field("Name", text_input("name", contest.name, "an office, or a question"))
            yield Static("Candidates or answers, one on each line", classes="subheading")
            yield TextArea(candidates, id="candidates", compact=True, highlight_cursor_line=False)
            yield Field("Seats", NumberInput("seats", contest.seats), "how many win")
            yield Field(
                "Marks", NumberInput("marks", contest.marks), "for each voter; empty: one a seat"
            )
            yield Field("Write-ins", write_in)
            yield Static(id="problem")
            yield Actions(yes="Keep", cancel="Cancel")

    @on(Input.Submitted)
    def _next_field(self) -> None:
        self.focus_next()

    @on(Button.Pressed, "#yes")
    def _answer(self) -> None:
        names = self.query_one(TextArea).text.splitlines()
        contest = dataclasses.replace(
            self._contest,
            name=self.query_one("#name", Input).value,
            candidates=[name.strip() for name in names if name.strip()],
            seats=self.query_one("#seats", NumberInput).number or 0,
            marks=self.query_one("#marks", NumberInput).number,
            write_in=bool(self.query_one(Select).selection),
        )
        if problems := contest.problems():
            self.query_one("#problem", Static).update(plain(f"! {problems[0]}", "bold"))
        else:
            self.dismiss(contest)
