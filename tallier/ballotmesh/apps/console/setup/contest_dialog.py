"""One contest of the ballot, as a form."""

import re
from dataclasses import replace

from textual import on, work
from textual.app import ComposeResult
from textual.containers import VerticalGroup
from textual.widgets import Button, Input, Select, Static, TextArea

from ballotmesh.apps.console.dialogs.dialog import Dialog, Frame
from ballotmesh.apps.console.setup.candidates_dialog import CandidatesDialog
from ballotmesh.apps.console.text import plain
from ballotmesh.apps.console.widgets.actions import Actions
from ballotmesh.apps.console.widgets.field import Field, NumberInput, choice, text_input
from ballotmesh.model.manifest import DraftCandidate, DraftContest, Method
from ballotmesh.model.manifest.describing import PUBLICITY
from ballotmesh.support.spelling import fold, quote
from ballotmesh.support.text import printable, printable_lines

_KINDS = {False: "candidates or answers", True: "a motion: For, Against, Abstain"}
_METHODS = {
    Method.PLURALITY: "marks: the most votes win",
    Method.SCOTTISH_STV: "ranked: STV, Scottish rules",
    Method.MEEK_STV: "ranked: STV, Meek's rules",
    Method.IRV: "ranked: instant run-off, for one seat",
    Method.SCHULZE: "ranked: Schulze (Condorcet)",
}
# Whether names may be written, and whether nominations may be re-opened.
_EXTRAS = {
    (False, False): "nothing",
    (True, False): "write-ins",
    (False, True): "re-open nominations",
    (True, True): "write-ins, re-open nominations",
}


def groups_input(groups: list[str], placeholder: str) -> Input:
    return text_input("groups", ", ".join(groups), placeholder)


def groups_typed(text: str, before: list[str]) -> list[str]:
    """A name from a file may hold a comma, so a list that was not touched stays as it is."""
    if text == printable(", ".join(before)):
        return before
    return [name.strip() for name in re.split("[,;]", text) if name.strip()]


class ContestDialog(Dialog[DraftContest]):
    AUTO_FOCUS = "#name"

    def __init__(self, contest: DraftContest) -> None:
        super().__init__()
        self._contest = contest
        # With their parties, statements and translations, which the list of names does not show.
        self._known = contest.listed
        self._warned_of: list[DraftCandidate] = []

    def compose(self) -> ComposeResult:
        contest = self._contest
        candidates = "\n".join(printable(one.name) for one in contest.listed)
        self._motion = choice("motion", _KINDS, contest.motion)
        self._method = choice("method", _METHODS, contest.method)
        self._extras = choice("extras", _EXTRAS, (contest.write_in, contest.reopen_nominations))
        text = TextArea(
            printable_lines(contest.text),
            id="text",
            placeholder="optional: the motion or question in full",
            compact=True,
            highlight_cursor_line=False,
        )
        turnout = text_input("turnout", contest.turnout, "optional: 25%, or 40 ballots")
        groups = groups_input(contest.groups, "optional: Owners, Tenants")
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
                yield Field("Marks", marks, "empty: one a seat, or rank them all")
                yield Field("Voting", self._method)
                yield Field("Also offer", self._extras)
            yield Field("Threshold", threshold, "the least share that wins")
            yield Field("Turnout", turnout, "the least that decides")
            yield Field("Groups", groups, "empty: everyone")
            yield Static(id="problem")
            yield Actions(yes="Keep", details="Parties and statements", cancel="Cancel")

    @on(Input.Submitted)
    def _next_field(self) -> None:
        self.focus_next()

    @on(Select.Changed, "#motion")
    def _kind_changed(self) -> None:
        self.query_one("#for-candidates").display = not self._motion.selection
        self.query_one("#details").display = not self._motion.selection
        self.set_class(bool(self._motion.selection), "motion")

    @on(Select.Changed)
    def _warn_of_publicity(self) -> None:
        takes_names, _ = self._extras.selection or (False, False)
        is_mixed = takes_names or self._method.selection is not Method.PLURALITY
        warning = PUBLICITY if is_mixed and not self._motion.selection else ""
        self.set_class(bool(warning), "mixed")
        self.query_one("#problem", Static).update(plain(warning, "bold yellow"))

    @on(Button.Pressed, "#details")
    @work(exclusive=True)
    async def _edit_details(self) -> None:
        candidates, dropped = self._candidates()
        if not candidates:
            self._object("Type the candidates' names first.")
        elif edited := await self.app.push_screen_wait(CandidatesDialog(candidates)):
            self._known = [*edited, *dropped]
            self.query_one("#candidates", TextArea).text = "\n".join(one.name for one in edited)

    @on(Button.Pressed, "#yes")
    def _answer(self) -> None:
        contest = DraftContest(
            name=self.query_one("#name", Input).value,
            id=self._contest.id,
            motion=bool(self._motion.selection),
            threshold=self.query_one("#threshold", Input).value,
            text=self.query_one("#text", TextArea).text,
            turnout=self.query_one("#turnout", Input).value,
            groups=groups_typed(self.query_one("#groups", Input).value, self._contest.groups),
            translations=self._contest.translations,
        )
        candidates, dropped = ([], []) if contest.motion else self._candidates()
        if not contest.motion:
            contest.candidates = [c if c.has_details else c.name for c in candidates]
            kept = {fold(candidate.name) for candidate in candidates}
            contest.roles = {n: role for n, role in self._contest.roles.items() if fold(n) in kept}
            contest.seats = self.query_one("#seats", NumberInput).number or 0
            contest.marks = self.query_one("#marks", NumberInput).number
            contest.method = self._method.selection or Method.PLURALITY
            contest.write_in, contest.reopen_nominations = self._extras.selection or (False, False)
            contest.written_names = self._contest.written_names if contest.write_in else None
        if problems := contest.problems():
            self._object(str(problems[0]))
        elif dropped and dropped != self._warned_of:
            self._warned_of = dropped
            lost = "translations" if dropped[0].translations else "party and statement"
            self._object(
                f"{quote(dropped[0].name)} is gone from the list. Keep again to drop their {lost}, "
                "or put the name back and change it under Parties and statements."
            )
        else:
            self.dismiss(contest)

    def _candidates(self) -> tuple[list[DraftCandidate], list[DraftCandidate]]:
        """Those who are listed now, and those with more than a name who are not."""
        left, listed = list(self._known), []
        lines = self.query_one("#candidates", TextArea).text.splitlines()
        for name in filter(None, map(str.strip, lines)):
            same = [at for at, known in enumerate(left) if fold(known.name) == fold(name)]
            known = left.pop(same[0]) if same else DraftCandidate()
            listed.append(replace(known, name=name))
        return listed, [known for known in left if known.has_details]

    def _object(self, problem: str) -> None:
        self.query_one("#problem", Static).update(plain(f"! {problem}", "bold"))
