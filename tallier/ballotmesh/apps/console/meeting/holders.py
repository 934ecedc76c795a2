"""Step 3: the holders approve the panel, and stay for the meeting."""

from rich.table import Table
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Static

from ballotmesh.apps.console.meeting.step import MeetingStep
from ballotmesh.apps.console.messages import ElectionChanged
from ballotmesh.apps.console.text import lines, plain, words_line
from ballotmesh.apps.console.widgets.actions import Actions
from ballotmesh.apps.console.widgets.guardian_table import troubles
from ballotmesh.protocol import Panel
from ballotmesh.roles.officer.key.panels import member_views
from ballotmesh.roles.officer.session import GuardianView

_REDRAW_S = 1.0


class HoldersStep(MeetingStep):
    NAME = "holders"
    LABEL = "Holders"
    NEXT = "members"

    # The boards tell this, and the folder does not.
    _was_done = False

    def compose(self) -> ComposeResult:
        yield Static(classes="lead")
        yield VerticalScroll(Static(id="boards"), Static(id="troubles"), classes="sheet")
        yield Actions(onward="Go on to the members")

    def on_mount(self) -> None:
        self.set_interval(_REDRAW_S, self.draw)

    @property
    def is_done(self) -> bool:
        panel, approved = self.snapshot.panel, sum(view.done for view in self._views())
        return bool(self.snapshot.polls) or (panel is not None and approved == len(panel.members))

    def _views(self) -> list[GuardianView]:
        panel, mesh = self.snapshot.panel, self.backend.root.mesh
        return (
            member_views(panel, mesh, self.backend.watch.absent_after_s) if panel and mesh else []
        )

    def draw(self) -> None:
        if self.is_done != self._was_done:
            self._was_done = self.is_done
            self.post_message(ElectionChanged())
        if not self.display:
            return
        if (panel := self.snapshot.panel) is None:
            self.announce("There is no panel yet.", "Finish the first step: press F1.")
            self.offer()
            return
        views, problem = self._views(), self.backend.root.problem
        approved = sum(view.done for view in views)
        self.announce(
            "Each holder runs `ballotmesh attend`. Read out the panel's words:",
            words_line(self.snapshot.panel_words),
            f"{approved} of {len(panel.members)} have approved, and a poll needs "
            f"{panel.fewest_guardians}." + ("" if self.is_done else self.rehearsal_cue),
        )
        advice = [plain(f"! {problem}", "bold")] if problem else troubles(views)
        self.query_one("#boards", Static).update(self._table(panel, views))
        self.query_one("#troubles", Static).update(lines(*advice))
        self.offer("onward")

    def take_focus(self) -> None:
        self.draw()
        super().take_focus()

    def _table(self, panel: Panel, views: list[GuardianView]) -> Table:
        table = Table("", "Board", "", "Computer", box=None, pad_edge=False, header_style="bold")
        attending = self.backend.courier.deliveries()
        for view in views:
            is_there = panel.member(view.number).address in attending
            mark = "!" if view.trouble else "✓"
            table.add_row(
                mark, plain(view.name), plain(view.activity), "attends" if is_there else "-"
            )
        return table
