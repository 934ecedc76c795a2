"""The parties and statements of a contest's candidates, as a form."""

from collections.abc import Sequence

from textual import on
from textual.app import ComposeResult
from textual.widgets import Button, Input, OptionList, Static, TextArea

from ballotmesh.apps.console.dialogs.dialog import Dialog, Frame
from ballotmesh.apps.console.text import plain
from ballotmesh.apps.console.widgets.actions import Actions
from ballotmesh.apps.console.widgets.field import Field, text_input
from ballotmesh.model.manifest import DraftCandidate
from ballotmesh.support.text import printable, printable_lines


class CandidatesDialog(Dialog[list[DraftCandidate]]):
    AUTO_FOCUS = "#people"

    def __init__(self, candidates: Sequence[DraftCandidate]) -> None:
        super().__init__()
        self._candidates = list(candidates)
        # Whose words the fields hold.
        self._shown: int | None = None

    def compose(self) -> ComposeResult:
        with Frame("Parties and statements"):
            yield Static("↑ and ↓ choose a candidate.")
            yield OptionList(*(plain(c.label) for c in self._candidates), id="people", compact=True)
            yield Field("Name", text_input("person"))
            yield Field("Party", text_input("party", placeholder="optional"))
            yield Field(
                "Statement", TextArea(id="statement", compact=True, highlight_cursor_line=False)
            )
            yield Actions(yes="Done", cancel="Cancel")

    @on(Input.Submitted)
    @on(OptionList.OptionSelected)
    def _next_field(self) -> None:
        self.focus_next()

    @on(OptionList.OptionHighlighted)
    def _show(self, event: OptionList.OptionHighlighted) -> None:
        self._take_fields()
        self._shown = event.option_index
        candidate = self._candidates[self._shown]
        self.query_one("#person", Input).value = printable(candidate.name)
        self.query_one("#party", Input).value = printable(candidate.party)
        self.query_one(TextArea).text = printable_lines(candidate.statement)

    @on(Button.Pressed, "#yes")
    def _answer(self) -> None:
        self._take_fields()
        self.dismiss(self._candidates)

    def _take_fields(self) -> None:
        if self._shown is not None:
            self._candidates[self._shown] = candidate = DraftCandidate(
                self.query_one("#person", Input).value.strip()
                or self._candidates[self._shown].name,
                self.query_one("#party", Input).value.strip(),
                self.query_one(TextArea).text.strip(),
                self._candidates[self._shown].translations,
            )
            listing = self.query_one(OptionList)
            listing.replace_option_prompt_at_index(self._shown, plain(candidate.label))
