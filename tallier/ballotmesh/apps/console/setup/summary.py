"""The ballot and the terms, once a charter has fixed them."""

from textual import on
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.message import Message
from textual.widgets import Button, Static

from ballotmesh.apps.console.setup.proofreading import ballot_lines
from ballotmesh.apps.console.steps.step import Page
from ballotmesh.apps.console.text import lines
from ballotmesh.apps.console.widgets.actions import Actions
from ballotmesh.model.manifest import Manifest
from ballotmesh.protocol import Charter
from ballotmesh.protocol.wording import describe_terms


class Summary(Page):
    class OtherTermsWanted(Message):
        """To bring in a spare board, for instance."""

    _shown_digest = b""

    def compose(self) -> ComposeResult:
        yield Static(classes="lead")
        yield VerticalScroll(Static(id="sheet"), classes="sheet")
        yield Actions(other="Choose other guardians or terms")

    def show(self, manifest: Manifest, charter: Charter, may_change: bool) -> None:
        self.announce("The charter is drawn up, and the ballot is fixed.")
        self.offer(*(["other"] if may_change else []))
        if charter.digest != self._shown_digest:
            self._shown_digest = charter.digest
            sheet = lines(*describe_terms(charter), "", *ballot_lines(manifest))
            self.query_one("#sheet", Static).update(sheet)

    @on(Button.Pressed, "#other")
    def _want_other_terms(self) -> None:
        self.post_message(self.OtherTermsWanted())
