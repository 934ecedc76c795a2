"""The guardians at work: how far each has come, and who holds things up."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.message import Message
from textual.widgets import Static

from ballotmesh.apps.console.text import bar, lines, plain
from ballotmesh.roles.officer.root_connection import RootConnection
from ballotmesh.roles.officer.session import GuardianView

_BAR_COLUMNS = 12
_ROOT_CHECK_S = 0.5
_SPARE_ROWS = 2


def troubles(views: Sequence[GuardianView]) -> list[Text]:
    """One line for each kind, naming the boards that have it."""
    affected = defaultdict(list)
    for view in views:
        if view.trouble:
            affected[view.trouble].append(plain(view.name, "bold"))
    return [
        Text.assemble(
            "! ", Text(", ").join(names), " " if len(names) == 1 else ": each ", plain(trouble)
        )
        for trouble, names in sorted(affected.items(), key=lambda item: len(item[1]))
    ]


class GuardianTable(Vertical):
    """With `rounds` it has a column for each of them, and otherwise a bar."""

    @dataclass
    class Reported(Message, bubble=False):
        views: tuple[GuardianView, ...]

    def __init__(self, root: RootConnection, rounds: Sequence[str] = ()) -> None:
        super().__init__()
        self._root = root
        self._rounds = rounds
        self._reported: tuple[GuardianView, ...] = ()
        self._root_problem = ""

    def compose(self) -> ComposeResult:
        yield VerticalScroll(Static(id="guardians"), classes="sheet")
        yield VerticalScroll(Static(id="troubles"), id="advice")

    def on_mount(self) -> None:
        self.set_interval(_ROOT_CHECK_S, self._check_root)

    def report(self, views: Sequence[GuardianView]) -> None:
        """For `WaitOptions.show`, on any thread."""
        if tuple(views) != self._reported:
            self._reported = tuple(views)
            self.post_message(self.Reported(self._reported))

    def show_advice(self, is_wanted: bool) -> None:
        """Before and after its step, nobody need do anything about a board."""
        self.query_one("#advice").display = is_wanted

    def on_guardian_table_reported(self, event: Reported) -> None:
        # On a tall screen this keeps the advice next to the table.
        self.query_one(".sheet").styles.max_height = len(event.views) + _SPARE_ROWS
        self.query_one("#guardians", Static).update(self._table(event.views) if event.views else "")
        self._advise()

    def _check_root(self) -> None:
        if (problem := self._root.problem) != self._root_problem:
            self._root_problem = problem
            self._advise()

    def _advise(self) -> None:
        """Without the root every board is silent, so only the root is reported."""
        problem = self._root_problem
        advice = [plain(f"! {problem}", "bold")] if problem else troubles(self._reported)
        self.query_one("#troubles", Static).update(lines(*advice))

    def _table(self, views: Sequence[GuardianView]) -> Table:
        table = Table(box=None, pad_edge=False, header_style="bold")
        table.add_column("", no_wrap=True, min_width=4)
        table.add_column("Guardian")
        for name in self._rounds:
            table.add_column(name, justify="center", no_wrap=True)
        if not self._rounds:
            table.add_column("Progress")
        for view in views:
            mark = Text(f"{'!' if view.trouble else ' '} {view.number:>2}", "bold")
            table.add_row(mark, plain(view.name), *self._progress(view))
        return table

    def _progress(self, view: GuardianView) -> list[Text]:
        if self._rounds:
            now = Text("waits" if view.trouble else "now", "bold yellow")
            marks = [Text("✓", "green")] * view.done + [now] + [Text("·")] * len(self._rounds)
            return marks[: len(self._rounds)]
        if not view.total:
            return [plain(view.activity)]
        total = str(view.total)
        amount = f"{bar(view.done / view.total, _BAR_COLUMNS)} {view.done:>{len(total)}}/{total}"
        return [plain(f"{amount}  {view.activity}")]
