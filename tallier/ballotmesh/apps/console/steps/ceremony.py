"""Step 3: the boards make the key, and the holders sign the minutes."""

import asyncio
import threading

from textual import on, work
from textual.app import ComposeResult
from textual.widgets import Button, Static

from ballotmesh.apps.console.dialogs.restart import RestartDialog
from ballotmesh.apps.console.election_backend import ElectionBackend
from ballotmesh.apps.console.panel import one_at_a_time
from ballotmesh.apps.console.steps.step import ElectionStep
from ballotmesh.apps.console.text import fingerprint_line, words_line
from ballotmesh.apps.console.widgets.actions import Actions
from ballotmesh.apps.console.widgets.guardian_table import GuardianTable
from ballotmesh.protocol import Charter, Policy
from ballotmesh.protocol.spoken import Compared, spoken
from ballotmesh.protocol.wording import verdict_text
from ballotmesh.roles.officer.election import KEYED, Phase
from ballotmesh.roles.officer.file_names import CHARTER_NAME
from ballotmesh.roles.officer.key.ceremony import ROUNDS, ComplaintError
from ballotmesh.roles.officer.key.chartering import proven_cheats, restart
from ballotmesh.roles.officer.key.minutes import MINUTES_NAME, write_minutes
from ballotmesh.roles.officer.key.restarting import try_ceremony
from ballotmesh.support.errors import BallotmeshError


class Ceremony(ElectionStep):
    NAME = "ceremony"
    LABEL = "Ceremony"
    DONE_IN = KEYED
    NEXT = "voting"

    def __init__(self, backend: ElectionBackend) -> None:
        super().__init__(backend)
        self._followed_digest = b""
        self._has_failed = False
        self._stop_following = threading.Event()
        self._following = asyncio.Lock()

    def compose(self) -> ComposeResult:
        yield Static(classes="lead")
        yield GuardianTable(self.backend.root, ROUNDS)
        yield Actions(
            resume="Watch again",
            onward="Go on to voting",
            minutes="Write the minutes",
            restart="Start a new attempt",
        )

    def draw(self) -> None:
        snapshot, charter = self.snapshot, self.snapshot.charter
        self.query_one(GuardianTable).show_advice(snapshot.phase is Phase.CEREMONY)
        if charter is None:
            self.announce("There is no charter yet.", "Finish the first step: press F1.")
            self.offer()
        elif snapshot.phase in KEYED:
            self._draw_key()
        elif snapshot.verdict:
            self.query_one(GuardianTable).report(())
            self.announce(
                "A complaint ended the ceremony. No key was made, and nothing is lost.",
                f"The evidence: {verdict_text(charter, snapshot.verdict)}",
            )
            self.offer("restart")
        else:
            self._draw_rounds(charter)

    def _draw_key(self) -> None:
        minutes = self.backend.folder / MINUTES_NAME
        self.announce(
            "The key is made. Its fingerprint is",
            fingerprint_line(self.snapshot.key_fingerprint),
            "Each holder checks it with `ballotmesh guardian`, and signs the minutes.",
            f"To print them, open {minutes} in a browser." if minutes.exists() else "",
        )
        onward = self.snapshot.phase is Phase.READY and minutes.exists()
        self.offer("minutes", *(["onward"] if onward else []))

    def _draw_rounds(self, charter: Charter) -> None:
        advice = (
            "Each holder approves it by pressing their board's button."
            if charter.terms.policy is Policy.BUTTON
            else f"Holders run `ballotmesh attend`, or take {self.backend.folder / CHARTER_NAME}."
        )
        self.announce(
            "The key is made once all approve the charter. Read out its words:",
            words_line(spoken(Compared.PANEL, charter.digest)),
            fingerprint_line(charter.digest),
            advice + self.rehearsal_cue,
        )
        if charter.digest != self._followed_digest:
            self._followed_digest = charter.digest
            self._has_failed = False
            self._stop_following.set()
            self._stop_following = threading.Event()
            self._follow(self._stop_following)
        self.offer("restart", *(["resume"] if self._has_failed else []))

    @work
    async def _follow(self, stop: threading.Event) -> None:
        """The boards begin by themselves, so the console follows them without being asked."""
        async with self._following:
            await self.carry_out(self._run_ceremony(stop))

    async def _run_ceremony(self, stop: threading.Event) -> None:
        try:
            await self.backend.run_on_mesh(try_ceremony, self.query_one(GuardianTable).report, stop)
        except ComplaintError:
            # The folder now says so, and `draw` shows it.
            return
        except (BallotmeshError, OSError):
            self._has_failed = stop is self._stop_following
            raise
        await self.backend.run(write_minutes, self.backend.election)

    @on(Button.Pressed, "#resume")
    def _resume(self) -> None:
        self._followed_digest = b""
        self.draw()

    @on(Button.Pressed, "#minutes")
    @one_at_a_time
    async def _write_minutes(self) -> None:
        path = await self.backend.run(write_minutes, self.backend.election)
        await self.tell("The minutes are written", "Open them in a browser to print:", str(path))

    @on(Button.Pressed, "#restart")
    @one_at_a_time
    async def _restart(self) -> None:
        charter = self.snapshot.charter
        assert charter is not None
        dialog = RestartDialog(charter, proven_cheats(self.snapshot.verdict))
        if attempt := await self.app.push_screen_wait(dialog):
            await self.backend.run(restart, self.backend.election, attempt.without, attempt.quorum)
