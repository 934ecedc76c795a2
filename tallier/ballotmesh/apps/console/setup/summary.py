"""The terms, once a charter or a panel has fixed them."""

from collections.abc import Iterable

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.message import Message
from textual.widgets import Button, Static

from ballotmesh.apps.console.steps.step import Page
from ballotmesh.apps.console.text import lines
from ballotmesh.apps.console.widgets.actions import Actions


class Summary(Page):
    class OtherTermsWanted(Message):
        """To bring in a spare board, for instance."""

    _shown_digest = b""

    def compose(self) -> ComposeResult:
        yield Static(classes="lead")
        yield VerticalScroll(Static(id="sheet"), classes="sheet")
        yield Actions(other="Choose other guardians or terms")

    def show(
        self, headline: str, digest: bytes, sheet: Iterable[str | Text], may_change: bool
    ) -> None:
        """`sheet` is read only if the digest is new."""
        self.announce(headline)
        self.offer(*(["other"] if may_change else []))
        if digest != self._shown_digest:
            self._shown_digest = digest
            self.query_one("#sheet", Static).update(lines(*sheet))

    @on(Button.Pressed, "#other")
    def _want_other_terms(self) -> None:
        self.post_message(self.OtherTermsWanted())
