"""Step 1: the meeting's title, its boards and the terms that hold for every poll."""

from textual import on
from textual.app import ComposeResult
from textual.widgets import Button, ContentSwitcher, Input

from ballotmesh.apps.console.meeting.backend import MeetingBackend
from ballotmesh.apps.console.meeting.step import MeetingStep
from ballotmesh.apps.console.messages import StepWanted
from ballotmesh.apps.console.panel import one_at_a_time
from ballotmesh.apps.console.setup.summary import Summary
from ballotmesh.apps.console.setup.terms_form import TermsForm
from ballotmesh.apps.console.steps.step import Paged
from ballotmesh.apps.console.text import counted
from ballotmesh.apps.console.widgets.field import Field, NumberInput, choice, text_input
from ballotmesh.protocol import Policy, PollRules
from ballotmesh.protocol.roll.wording import registrar_words
from ballotmesh.protocol.wording import describe_panel
from ballotmesh.roles.officer.key.panels import draw_up_panel

# Its keys take seconds to make, and it has weights.
_SUITE = "p256"
_SPARES = {False: "each poll has a board to spare", True: "a bare quorum may hold a poll"}
_AGAIN = "! Holders approve it anew, and any letters made for the old panel are void."
_NO_REGISTRAR = "! With no registrar there is no roll, and nobody can vote from a phone."


class PanelForm(TermsForm):
    DOCUMENT = "panel"

    backend: MeetingBackend

    def compose(self) -> ComposeResult:
        self._title = text_input("meeting", self.backend.title, "what members call this meeting")
        self._polls = NumberInput("polls", PollRules.most_polls)
        self._is_bare = choice("bare", _SPARES, PollRules.bare_quorum)
        seldom = (
            Field("Polls", self._polls, "the most that may be put"),
            Field("Spare", self._is_bare),
        )
        first = Field("Title", self._title), self.registrar_field()
        yield from self.compose_terms(_SUITE, first=first, seldom=seldom)

    def on_mount(self) -> None:
        if self.backend.players:
            self._registrar.value = str(self.backend.players.registrar_file)

    def take_focus(self) -> None:
        self.offer("propose", *(["back"] if self.backend.shown.panel else []))
        self._title.focus()

    @on(Input.Submitted, "#meeting, #registrar")
    def _next_field(self) -> None:
        self.screen.focus_next()

    @on(Button.Pressed, "#propose")
    @one_at_a_time
    async def _propose(self) -> None:
        terms = await self.read_terms(Policy.AUDITED)
        rules = PollRules(self._polls.number or 0, bool(self._is_bare.selection))
        rules.require_possible(terms)
        effect = (
            f"For up to {counted(rules.most_polls, 'poll')}, any {terms.quorum} of these can count"
        )
        note = _NO_REGISTRAR
        if key := terms.registrar_key:
            note = f"The registrar's words are: {registrar_words(key)}"
        again = [_AGAIN] if self.backend.shown.panel else []
        if await self.agrees_to(terms, effect, note, *again):
            meeting, title = self.backend.meeting, self._title.value
            await self.backend.run(draw_up_panel, meeting, terms, rules, self.seen, title)
            self.post_message(self.Proposed())


class PanelStep(Paged, MeetingStep):
    NAME = "panel"
    LABEL = "Panel"

    _is_choosing_again = False

    def compose(self) -> ComposeResult:
        with ContentSwitcher():
            yield PanelForm(self.backend, "terms")
            yield Summary(self.backend, "summary")

    @property
    def is_done(self) -> bool:
        return self.snapshot.panel is not None

    def draw(self) -> None:
        panel = self.snapshot.panel
        may_change = self.snapshot.roll is None and not self.snapshot.polls
        if panel:
            headline = "The panel is drawn up. Its terms hold for every poll."
            self.query_one(Summary).show(headline, panel.digest, describe_panel(panel), may_change)
        self.turn_to(
            "terms" if not panel or (may_change and self._is_choosing_again) else "summary"
        )

    @on(Summary.OtherTermsWanted)
    def _choose_again(self) -> None:
        self._is_choosing_again = True
        self.draw()

    @on(TermsForm.Left)
    def _terms_left(self) -> None:
        self._is_choosing_again = False
        self.draw()

    @on(TermsForm.Proposed)
    def _proposed(self) -> None:
        self._is_choosing_again = False
        self.post_message(StepWanted("holders"))
