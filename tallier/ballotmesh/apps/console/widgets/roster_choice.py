"""Ticks the guardians, sets the quorum, and says what that choice withstands."""

from collections.abc import Collection, Sequence
from typing import ClassVar

from rich.cells import cell_len
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalGroup
from textual.widget import Widget
from textual.widgets import Button, Input, SelectionList, Static

from ballotmesh.apps.console.text import bullets, cell, explanation, plain
from ballotmesh.apps.console.widgets.field import Field, NumberInput
from ballotmesh.protocol import Member, Policy, Terms, withstands
from ballotmesh.protocol.charter import smallest_majority
from ballotmesh.protocol.spoken import Compared, spoken
from ballotmesh.support.errors import InputError


class _Roster(SelectionList[Member]):
    # Enter means "go on" everywhere else, and must not leave a guardian out.
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "to_buttons", show=False)]

    def action_to_buttons(self) -> None:
        self.screen.focus_next(Button)


class RosterChoice(VerticalGroup):
    """Without a quorum of its own, it takes the smallest majority of those who are ticked."""

    def __init__(self, quorum: int | None, policy: Policy, *fields: Widget) -> None:
        super().__init__()
        self._list = _Roster(compact=True)
        self._quorum = NumberInput("quorum", quorum)
        self._policy = policy
        self._fields = fields
        self._members: tuple[Member, ...] = ()
        self._left_out: set[Member] = set()

    def compose(self) -> ComposeResult:
        yield self._list
        yield Field("Quorum", self._quorum, "how many boards it takes to count")
        yield from self._fields
        yield Static(id="withstands")

    def on_mount(self) -> None:
        self._explain()

    @property
    def roster(self) -> tuple[Member, ...]:
        return tuple(member for member in self._members if member not in self._left_out)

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
        """Whoever was left out stays so."""
        self._left_out.update(left_out)
        if tuple(members) != self._members:
            self._members = tuple(members)
            self._list.clear_options()
            self._list.add_options([(self._prompt(m), m, m in self.roster) for m in members])
            self._list.highlighted = 0
            self._explain()

    def set_policy(self, policy: Policy) -> None:
        self._policy = policy
        self._explain()

    def on_input_submitted(self) -> None:
        self.screen.focus_next()

    @on(SelectionList.SelectionToggled)
    def _relabel(self, event: SelectionList.SelectionToggled[Member]) -> None:
        member = event.selection.value
        self._left_out ^= {member}
        self._list.replace_option_prompt_at_index(event.selection_index, self._prompt(member))
        self._explain()

    def _prompt(self, member: Member) -> Text:
        """The tick box differs only in colour, so the line says it too."""
        return Text.assemble(
            "OUT " if member in self._left_out else "in  ",
            cell(member.name, max(cell_len(other.name) for other in self._members)),
            f"  {spoken(Compared.BOARD, member.fingerprint)}",
        )

    @on(Input.Changed, "#quorum")
    def _explain(self) -> None:
        self._quorum.placeholder = str(smallest_majority(len(self.roster)))
        problem, sentences = self.problem, self.query_one("#withstands", Static)
        if problem:
            sentences.update(plain(f"! {problem}", "bold"))
        else:
            sentences.update(bullets(withstands(len(self.roster), self.quorum, self._policy)))
