"""One contest of the ballot, as a form."""

from textual import on
from textual.app import ComposeResult
from textual.containers import VerticalGroup
from textual.widgets import Button, Input, Select, Static, TextArea

from ballotmesh.apps.console.dialogs.dialog import Dialog, Frame
from ballotmesh.apps.console.text import plain
from ballotmesh.apps.console.widgets.actions import Actions
from ballotmesh.apps.console.widgets.field import Field, NumberInput, choice, text_input
from ballotmesh.model.manifest import DraftContest
from ballotmesh.support.spelling import fold, tidy
from ballotmesh.support.text import printable

_KINDS = {False: "candidates or answers", True: "a motion: For, Against, Abstain"}


class ContestDialog(Dialog[DraftContest]):
    AUTO_FOCUS = "#name"

    def __init__(self, contest: DraftContest) -> None:
        super().__init__()
        self._contest = contest

    def compose(self) -> ComposeResult:
        contest = self._contest
        candidates = "\n".join(printable(one.name) for one in contest.listed)
        self._motion = choice("motion", _KINDS, contest.motion)
        self._write_in = choice("write-in", {False: "no", True: "yes"}, contest.write_in)
        text = text_input("text", tidy(contest.text), "optional: the motion or question in full")
        threshold = text_input("threshold", contest.threshold, "optional: 2/3 or 75%")
        with Frame("Contest"):
            yield Field("Name", text_input("name", contest.name, "an office, or a question"))
            yield Field("Text", text)
            yield Field("Choices", self._motion)
            with VerticalGroup(id="for-candidates"):
                yield Static("Candidates or answers, one on each line", classes="subheading")
                yield TextArea(
                    candidates, id="candidates", compact=True, highlight_cursor_line=False
                )
                yield Field("Seats", NumberInput("seats", contest.seats), "how many win")
                marks = NumberInput("marks", contest.marks)
                yield Field("Marks", marks, "for each voter; empty: one a seat")
                yield Field("Write-ins", self._write_in)
            yield Field("Threshold", threshold, "the least share that wins")
            yield Static(id="problem")
            yield Actions(yes="Keep", cancel="Cancel")

    @on(Input.Submitted)
    def _next_field(self) -> None:
        self.focus_next()

    @on(Select.Changed, "#motion")
    def _kind_changed(self) -> None:
        self.query_one("#for-candidates").display = not self._motion.selection

    @on(Button.Pressed, "#yes")
    def _answer(self) -> None:
        contest = DraftContest(
            name=self.query_one("#name", Input).value,
            id=self._contest.id,
            motion=bool(self._motion.selection),
            threshold=self.query_one("#threshold", Input).value,
            text=self.query_one("#text", Input).value,
        )
        if not contest.motion:
            names = self.query_one(TextArea).text.splitlines()
            contest.candidates = listed = [name.strip() for name in names if name.strip()]
            kept = set(map(fold, listed))
            contest.roles = {n: role for n, role in self._contest.roles.items() if fold(n) in kept}
            contest.seats = self.query_one("#seats", NumberInput).number or 0
            contest.marks = self.query_one("#marks", NumberInput).number
            contest.write_in = bool(self._write_in.selection)
        if problems := contest.problems():
            self.query_one("#problem", Static).update(plain(f"! {problems[0]}", "bold"))
        else:
            self.dismiss(contest)
