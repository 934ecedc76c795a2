"""The ballot as it will be, to be read out before it is fixed."""

from collections.abc import Iterator
from datetime import UTC, datetime

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.message import Message
from textual.widgets import Button, Static

from ballotmesh.apps.console.backend import Backend
from ballotmesh.apps.console.steps.step import Page
from ballotmesh.apps.console.text import counted, lines, plain
from ballotmesh.apps.console.widgets.actions import Actions
from ballotmesh.model.manifest import Manifest
from ballotmesh.model.manifest.describing import (
    describe_selection,
    describe_styles,
    describe_times,
    describe_write_ins,
    proofread_contest,
    proofread_selection,
    warnings,
)
from ballotmesh.model.manifest.side_by_side import describe_languages


def ballot_lines(manifest: Manifest) -> Iterator[str | Text]:
    yield plain(manifest.title, "bold")
    yield from describe_languages(manifest)
    yield from describe_times(manifest)
    for contest in manifest.contests:
        yield ""
        deed = "rank" if contest.is_ranked else "mark"
        rule = f" ({counted(contest.seats, 'seat')}; {deed} up to {contest.limit})"
        yield Text.assemble(plain(contest.name, "bold"), rule)
        yield from proofread_contest(contest)
        for selection in contest.selections:
            yield f"  ○ {describe_selection(selection)}"
            yield from (f"    {line}" for line in proofread_selection(selection))
        yield from (f"  ○ {line}" for line in describe_write_ins(contest))
    yield ""
    yield from describe_styles(manifest)


class Proofreading(Page):
    class Accepted(Message):
        """The officer finds `manifest` correct."""

    class Rejected(Message):
        """The officer wants to change it."""

    def __init__(self, backend: Backend, id: str, fixed_when: str) -> None:
        super().__init__(backend, id)
        self._fixed_when = fixed_when

    def compose(self) -> ComposeResult:
        yield Static(classes="lead")
        yield VerticalScroll(Static(id="sheet"), classes="sheet")
        yield Actions(accept="It is correct", reject="Change it")

    def show(self, manifest: Manifest) -> None:
        self.manifest = manifest
        self.announce(
            f"Proofread the ballot: {counted(len(manifest.contests), 'contest')}.",
            f"{self._fixed_when}, not a letter can change. ↑ and ↓ scroll.",
        )
        doubts = (plain(f"! {doubt}", "bold") for doubt in warnings(manifest, datetime.now(UTC)))
        self.query_one("#sheet", Static).update(lines(*doubts, *ballot_lines(manifest)))

    @on(Button.Pressed, "#accept")
    def _accept(self) -> None:
        self.post_message(self.Accepted())

    @on(Button.Pressed, "#reject")
    def _reject(self) -> None:
        self.post_message(self.Rejected())
