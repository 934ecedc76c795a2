"""Ticks the guardians, sets the quorum, and says what that choice withstands."""

from collections.abc import Collection, Sequence

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.containers import VerticalGroup
from textual.widget import Widget
from textual.widgets import Input, SelectionList, Static

from ballotmesh.console.text import cell, explanation, lines, plain
from ballotmesh.console.widgets.field import Field, NumberInput
from ballotmesh.errors import InputError
from ballotmesh.fingerprints import fingerprint_text
from ballotmesh.protocol import Member, Policy, Terms, withstands
from ballotmesh.protocol.charter import smallest_majority

_NAME_COLUMNS = 16


def _prompt(member: Member, is_chosen: bool) -> Text:
    """The tick box differs only in colour, so the line says it too."""
    return Text.assemble(
        "in   " if is_chosen else "OUT  ",
        cell(member.name, _NAME_COLUMNS),
        f" {fingerprint_text(member.fingerprint)}",
    )


class RosterChoice(VerticalGroup):
    """Without a quorum of its own, it takes the smallest majority of those who are ticked."""

    def __init__(self, quorum: int | None, policy: Policy, *fields: Widget) -> None:
        super().__init__()
        self._list = SelectionList[Member](compact=True)
        self._quorum = NumberInput("quorum", quorum)
        self._policy = policy
        self._fields = fields
        self._members: tuple[Member, ...] = ()

    def compose(self) -> ComposeResult:
        yield self._list
        yield Field("Quorum", self._quorum, "how many boards it takes to count")
        yield from self._fields
        yield Static(id="withstands")

    def on_mount(self) -> None:
        self._explain()

    @property
    def roster(self) -> tuple[Member, ...]:
        return tuple(member for member in self._members if member in self._list.selected)

    @property
    def quorum(self) -> int:
        typed = self._quorum.number
        return smallest_majority(len(self.roster)) if typed is None else typed

    @property
    def problem(self) -> str:
        try:
            Terms(self.roster, self.quorum)
        except InputError as error:
            return f"{explanation(error)[0]}."
        return ""

    def offer(self, members: Sequence[Member], left_out: Collection[Member] = ()) -> None:
        """Whoever was unticked stays so."""
        if tuple(members) == self._members:
            return
        out = {*left_out, *self._members} - set(self.roster)
        self._members = tuple(members)
        self._list.clear_options()
        self._list.add_options([(_prompt(m, m not in out), m, m not in out) for m in members])
        self._list.highlighted = 0
        self._explain()

    def set_policy(self, policy: Policy) -> None:
        self._policy = policy
        self._explain()

    @on(SelectionList.SelectionToggled)
    def _relabel(self, event: SelectionList.SelectionToggled[Member]) -> None:
        member = event.selection.value
        prompt = _prompt(member, member in self._list.selected)
        self._list.replace_option_prompt_at_index(event.selection_index, prompt)
        self._explain()

    @on(Input.Changed, "#quorum")
    def _explain(self) -> None:
        self._quorum.placeholder = str(smallest_majority(len(self.roster)))
        if problem := self.problem:
            text = plain(f"! {problem}", "bold")
        else:
            sentences = withstands(len(self.roster), self.quorum, self._policy)
            text = lines(*(f"• {sentence}" for sentence in sentences))
        self.query_one("#withstands", Static).update(text)
