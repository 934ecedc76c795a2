"""Step 4: the voting page, and the registrar's roll."""

from collections.abc import Iterator

from textual import on
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Button, Static

from ballotmesh.apps.console.dialogs.roll_taking import take_roll
from ballotmesh.apps.console.meeting.serving import Serving
from ballotmesh.apps.console.meeting.serving_dialog import ServingDialog
from ballotmesh.apps.console.meeting.step import MeetingStep
from ballotmesh.apps.console.panel import one_at_a_time
from ballotmesh.apps.console.text import counted, explanation, lines
from ballotmesh.apps.console.widgets.actions import Actions
from ballotmesh.protocol.roll.wording import whole_roll_lines
from ballotmesh.roles.officer.file_names import PANEL_NAME
from ballotmesh.support.errors import BallotmeshError


class MembersStep(MeetingStep):
    NAME = "members"
    LABEL = "Members"
    NEXT = "agenda"

    _served_digest = b""
    _why_not_served = "It is being started."

    def compose(self) -> ComposeResult:
        yield Static(classes="lead")
        yield VerticalScroll(Static(id="sheet"), classes="sheet")
        yield Actions(
            play="Play the registrar",
            onward="Go on to the agenda",
            address="Set the address",
            roll="Take the roll by file",
        )

    @property
    def is_done(self) -> bool:
        return self.snapshot.panel is not None and not self.snapshot.awaits_roll

    def draw(self) -> None:
        panel, roll = self.snapshot.panel, self.snapshot.roll
        if panel is None:
            self.announce("There is no panel yet.", "Finish the first step: press F1.")
            self.offer()
            return
        if not panel.terms.registrar_key:
            advice = "Each poll takes its ballots from files and booths, and none from phones."
            self.announce("The panel names no registrar, so there is no roll.", advice)
            self.offer("onward")
            return
        if panel.digest != self._served_digest:
            self._served_digest = panel.digest
            self._serve_as_before()
        if roll:
            self.announce(f"The roll has {counted(roll.members, 'member')}.", *self._page_lines())
        else:
            self.announce("The registrar sends the letters and the roll.", *self._page_lines())
        sheet = whole_roll_lines(roll, ()) if roll else self._registrars_steps()
        self.query_one("#sheet", Static).update(lines(*sheet))
        first = "onward" if roll else "play" if self.backend.players else ""
        self.offer(first, "address", "roll")

    def _page_lines(self) -> Iterator[str]:
        if not (address := self.backend.address):
            yield f"! The voting page is not served. {self._why_not_served}"
            return
        yield f"The voting page is at {address} while the console is open."
        if not address.startswith("https:") and not self.backend.rehearsal:
            yield "! Phones need an https:// address. Set it before the letters are made."

    def _registrars_steps(self) -> list[str]:
        address = self.backend.address or "ADDRESS"
        return [
            f"Give the registrar {self.backend.folder / PANEL_NAME}. On another computer, they run",
            "",
            f"  ballotmesh credentials office {PANEL_NAME} members.csv \\",
            f"      --url {address}",
            "  ballotmesh registrar attend office",
            "",
            "The second brings the roll here, and later each change and each poll's close. It "
            "runs again on the day, for the whole meeting.",
        ]

    @one_at_a_time
    async def _serve_as_before(self) -> None:
        try:
            await self._serve(self.backend.serving)
        except BallotmeshError:
            self.notify("The voting page is not served. See F4.", severity="error")

    async def _serve(self, serving: Serving) -> None:
        try:
            await self.backend.run(self.backend.serve, serving, self.warn)
        except BallotmeshError as error:
            self._why_not_served = f"{explanation(error)[0].rstrip('.')}."
            raise
        self._why_not_served = "It has stopped. Set the address again to start it."

    @on(Button.Pressed, "#address")
    @one_at_a_time
    async def _set_address(self) -> None:
        if serving := await self.app.push_screen_wait(ServingDialog(self.backend.serving)):
            await self._serve(serving)

    @on(Button.Pressed, "#roll")
    @one_at_a_time
    async def _take_roll(self) -> None:
        await take_roll(self, self.backend.meeting)

    @on(Button.Pressed, "#play")
    @one_at_a_time
    async def _play_registrar(self) -> None:
        assert self.backend.players is not None
        letters = await self.backend.run(self.backend.players.issue_letters, self.backend.address)
        await self.tell(
            "The letters are made",
            "The members are made up. To vote as one of them, open a letter's link in a browser:",
            str(letters.absolute()),
        )
