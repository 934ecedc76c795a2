"""Chooses the guardians and the terms, and draws up the charter."""

from textual import on
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.message import Message
from textual.widgets import Button, Select, SelectionList, Static

from ballotmesh.apps.console.backend import Backend
from ballotmesh.apps.console.dialogs.path_prompt import typed_path
from ballotmesh.apps.console.panel import one_at_a_time
from ballotmesh.apps.console.steps.step import Page
from ballotmesh.apps.console.text import bullets, counted, explanation
from ballotmesh.apps.console.widgets.actions import Actions
from ballotmesh.apps.console.widgets.field import Field, NumberInput, choice, text_input
from ballotmesh.apps.console.widgets.roster_choice import RosterChoice
from ballotmesh.protocol import Policy, Terms, withstands
from ballotmesh.roles.officer.key.chartering import choose_roster, propose
from ballotmesh.roles.registrar import read_registrar_key
from ballotmesh.suites.registry import SUITES
from ballotmesh.support.errors import BallotmeshError

_LOOK_S = 0.5
_POLICIES = {
    Policy.AUDITED: "audited: on the holder's own computer",
    Policy.BUTTON: "button: a press on the board",
}


class TermsForm(Page):
    class Proposed(Message):
        """The charter is drawn up."""

    class Left(Message):
        """The officer went back."""

    backend: Backend
    _advice = ""

    def compose(self) -> ComposeResult:
        self._policy = choice("policy", _POLICIES, Terms.policy)
        self._suite = choice("suite", {name: name for name in SUITES}, Terms.suite)
        self._fewest = NumberInput("fewest", Terms.fewest_ballots)
        self._most = NumberInput("most", Terms.most_challenged)
        self._registrar = text_input(
            "registrar", placeholder="for a roll of members: registrar.json"
        )
        self._choice = RosterChoice(None, Terms.policy, Field("Approval", self._policy))
        yield Static(classes="lead")
        with VerticalScroll(can_focus=False):
            yield self._choice
            yield Field("Registrar", self._registrar)
            yield Static("Seldom changed", classes="subheading")
            yield Field("Suite", self._suite)
            yield Static(id="suite-trade")
            yield Field("Fewest", self._fewest, "ballots in a contest, or the holders are warned")
            yield Field("Challenges", self._most, "the most challenged ballots to decrypt")
        yield Actions(propose="Draw up the charter", back="Back")

    def on_mount(self) -> None:
        self._look_for_guardians()
        self.set_interval(_LOOK_S, self._look_for_guardians)

    def take_focus(self) -> None:
        self.query_one(SelectionList).focus()

    def _look_for_guardians(self) -> None:
        root = self.backend.root
        heard = root.mesh.guardians() if root.mesh else []
        found = [last_status for last_status in heard if not self.backend.is_silent(last_status)]
        advice = "Switch them all on. They appear here as they answer."
        try:
            self._choice.offer(choose_roster(found) if found else ())
        except BallotmeshError as error:
            advice = f"! {explanation(error)[0]}"
        else:
            if found:
                advice = "Have each holder check their fingerprint. Space leaves a board out."
        advice = root.problem or advice
        headline = f"Choose the guardians: {counted(len(found), 'board')} found."
        if headline + advice != self._advice:
            self._advice = headline + advice
            self.announce(headline, advice)

    @on(Select.Changed, "#policy")
    def _policy_changed(self) -> None:
        self._choice.set_policy(self._policy.selection or Terms.policy)

    @on(Select.Changed, "#suite")
    def _suite_changed(self) -> None:
        trade = self.query_one("#suite-trade", Static)
        trade.update(SUITES[self._suite.selection or Terms.suite].trade)
        if self._suite.has_focus_within:
            self.call_after_refresh(trade.scroll_visible, animate=False)

    @on(Button.Pressed, "#propose")
    @one_at_a_time
    async def _propose(self) -> None:
        key_file = self._registrar.value.strip()
        terms = Terms(
            self._choice.roster,
            self._choice.quorum,
            self._policy.selection or Terms.policy,
            self._suite.selection or Terms.suite,
            self._fewest.number or 0,
            self._most.number or 0,
            await self.backend.run(read_registrar_key, typed_path(key_file)) if key_file else b"",
        )
        if await self.agrees(
            "Draw up the charter?",
            f"The ballot is then fixed for good, and any {terms.quorum} of these can count it: "
            f"{', '.join(member.name for member in terms.roster)}.",
            "",
            bullets(withstands(len(terms.roster), terms.quorum, terms.policy)),
            *(["Only the members on the registrar's roll may vote."] if key_file else []),
            *(["", SUITES[terms.suite].trade] if terms.suite != Terms.suite else []),
            yes="Draw it up",
        ):
            mesh = self.backend.root.mesh
            seen = mesh.guardians() if mesh else []
            await self.backend.run(propose, self.backend.election, terms, seen)
            self.post_message(self.Proposed())

    @on(Button.Pressed, "#back")
    def _leave(self) -> None:
        self.post_message(self.Left())
