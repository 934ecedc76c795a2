"""Step 4: the poll is open, and ballots come in."""

import shlex
import time
from datetime import UTC, datetime
from functools import partial

from rich.table import Table
from textual import on
from textual.app import ComposeResult
from textual.containers import HorizontalGroup, VerticalScroll
from textual.widgets import Button, Digits, Static

from ballotmesh.apps.console.dialogs.batch_choice import BatchChoice
from ballotmesh.apps.console.dialogs.file_casting import ask_about_file
from ballotmesh.apps.console.dialogs.path_prompt import PathPrompt
from ballotmesh.apps.console.messages import StepWanted
from ballotmesh.apps.console.panel import worker
from ballotmesh.apps.console.steps.step import Step
from ballotmesh.apps.console.text import counted, lines, plain
from ballotmesh.apps.console.widgets.actions import Actions
from ballotmesh.apps.server import Settings
from ballotmesh.apps.server.hours import choose_hours, describe_hours
from ballotmesh.model.manifest.describing import warnings
from ballotmesh.protocol.roll.wording import roll_lines, turnout_line
from ballotmesh.roles.officer.election import UNKEYED, Phase
from ballotmesh.roles.officer.exports import PUBLIC_NAME
from ballotmesh.roles.officer.intake import take_files
from ballotmesh.roles.officer.intake.batches import WITHDRAWING, Batches
from ballotmesh.roles.officer.polling.box import BallotBox
from ballotmesh.roles.officer.polling.remote import Hours
from ballotmesh.roles.officer.polling.roll_keeping import take_roll_file

_MADE_UP_CAST = 20
_MADE_UP_CHALLENGED = 1


class Voting(Step):
    NAME = "voting"
    LABEL = "Voting"
    DONE_IN = (Phase.CLOSED, Phase.COUNTED)

    def compose(self) -> ComposeResult:
        yield Static(classes="lead")
        yield HorizontalGroup(Digits(), Static(id="others"), id="turnout")
        yield VerticalScroll(Static(id="refusals"), classes="sheet")
        yield Actions(
            open="Open the poll",
            serve="Serve",
            stop="Stop",
            roll="Take the roll",
            made_up="Make up ballots",
            cast="Cast a file",
            withdraw="Withdraw",
            onward="Go on to the count",
        )

    def draw(self) -> None:
        phase = self.snapshot.phase
        if phase in UNKEYED:
            self.announce("Voting cannot open until the ceremony has made the key.")
            self.offer()
        elif phase in (Phase.READY, Phase.VOTING) and self._has_registrar:
            self._draw_with_roll()
        elif phase is Phase.READY:
            self.announce("The poll is ready to open.", "First have the minutes signed.")
            self.offer("open")
        elif phase is Phase.VOTING:
            self.announce("The poll is open. The boards may be switched off.", self._advice())
            withdraw = ["withdraw"] if self.snapshot.batches else []
            self.offer("cast", "onward", *withdraw, *(["made_up"] if self.desk.practice else []))
        else:
            self.announce("The poll is closed.")
            self.offer(*(["stop"] if self.desk.server else []))
        for part in self.query("#turnout, .sheet"):
            part.display = phase in (Phase.VOTING, *self.DONE_IN)
        self._draw_turnout()

    @property
    def _has_registrar(self) -> bool:
        return bool(self.snapshot.charter and self.snapshot.charter.terms.registrar_key)

    def _draw_with_roll(self) -> None:
        roll, server = self.snapshot.roll, self.desk.server
        if roll is None:
            first = f"Give the registrar {self.desk.folder / PUBLIC_NAME}."
            self.announce("The poll can open once you have the registrar's roll.", first)
            self.offer("roll")
            return
        serving, advice = "serve", ["The voting page is not served from this console."]
        if server and server.is_running:
            serving = "stop"
            advice = [f"The voting page is at {server.url}", *describe_hours(server.box.hours)]
        if self.snapshot.phase is Phase.READY:
            self.announce(
                f"The poll is ready to open, for {counted(roll.members, 'member')}.", *advice
            )
            self.offer("open", serving, "roll")
        else:
            self.announce("The poll is open.", turnout_line(roll), *advice)
            self.offer(serving, "roll", "cast", "onward")

    def _advice(self) -> str:
        if (name := self.snapshot.unfinished_import) and not self.is_busy:
            return f"! Only part of {name} is in the box. If it has stopped, cast it again."
        folder = shlex.quote(str(self.desk.folder))
        return f"For a booth, open another terminal and run `ballotmesh booth {folder}`."

    def _draw_turnout(self) -> None:
        turnout = self.snapshot.turnout
        withdrawn = f" ({turnout.withdrawn:,} withdrawn)" if turnout.withdrawn else ""
        self.query_one(Digits).update(f"{turnout.cast:,}")
        self.query_one("#others", Static).update(
            lines(
                plain(f"{counted(turnout.cast, 'ballot')} cast", "bold"),
                f"{turnout.challenged:,} challenged, and not counted",
                f"{turnout.withheld:,} withheld{withdrawn}, {turnout.refused:,} refused",
            )
        )
        table = Table("Refused", "From", "Reason", box=None, pad_edge=False, header_style="bold")
        table.columns[0].no_wrap = True
        for column in table.columns[1:]:
            column.overflow = "fold"
        for at, source, cause in self.snapshot.refusals:
            table.add_row(
                time.strftime("%a %H:%M", time.localtime(at)), plain(source), plain(cause)
            )
        self.query_one("#refusals", Static).update(
            table if table.rows else "No ballot has been refused."
        )

    @on(Button.Pressed, "#open")
    @worker
    async def _open(self) -> None:
        advice = "Ballots are taken from then on. Open it only if every holder has signed."
        doubts = warnings(self.desk.election.manifest, datetime.now(UTC))
        if await self.agrees("Open the poll?", *doubts, advice, yes="Open it"):
            await self.desk.run(BallotBox(self.desk.election).open)

    @on(Button.Pressed, "#roll")
    @worker
    async def _take_roll(self) -> None:
        advice = "The registrar's roll.jsonl. Take it again whenever the registrar amends it."
        path = await self.app.push_screen_wait(PathPrompt("Take the roll", advice, "Take it"))
        if path is None:
            return
        await self.desk.run(take_roll_file, self.desk.election, path)
        if roll := await self.desk.run(self.desk.election.roll.facts):
            await self.tell("The roll is taken", *roll_lines(roll))

    @on(Button.Pressed, "#serve")
    @worker
    async def _serve(self) -> None:
        manifest, hours = self.desk.election.manifest, Hours()
        if manifest.start and self.snapshot.phase is Phase.READY:
            stated = choose_hours(manifest, scheduled=True)
            advice = (*describe_hours(stated), "Otherwise you open the poll yourself.")
            if await self.agrees("Open at the ballot's start?", *advice, yes="Open it then"):
                hours = stated
        await self.desk.run(self.desk.serve, Settings(hours=hours), self._warn)
        self.draw()

    @on(Button.Pressed, "#stop")
    @worker
    async def _stop_serving(self) -> None:
        advice = "Nobody can vote on the page until it is served again. The poll does not close."
        if await self.agrees("Stop serving the voting page?", advice, yes="Stop"):
            await self.desk.run(self.desk.stop_serving)
            self.draw()

    def _warn(self, trouble: str) -> None:
        """For the server's thread."""
        self.notify(trouble, severity="error", markup=False)

    @on(Button.Pressed, "#cast")
    @worker
    async def _cast_file(self) -> None:
        advice = (
            "A scanner's or spreadsheet's ballots, a booth's file, or an ElectionGuard device's "
            "folder or zip. It is checked first."
        )
        path = await self.app.push_screen_wait(PathPrompt("Cast a file", advice, "Check it"))
        if path is None:
            return
        if answers := await ask_about_file(self, path):
            take = partial(take_files, answers=answers)
            report = await self.desk.run(take, self.desk.election, [path], self.progress)
            self.say(f"{counted(report.added, 'ballot')} added.")

    @on(Button.Pressed, "#withdraw")
    @worker
    async def _withdraw(self) -> None:
        batch = await self.app.push_screen_wait(BatchChoice(self.snapshot.batches))
        if batch and await self.agrees(
            "Withdraw this batch?", f"This withdraws {batch}.", "", WITHDRAWING, yes="Withdraw it"
        ):
            await self.desk.run(Batches(self.desk.election).withdraw, batch)
            self.say(f"Batch {batch.number} is withdrawn.")

    @on(Button.Pressed, "#made_up")
    @worker
    async def _make_up_ballots(self) -> None:
        assert self.desk.practice is not None
        play, election = self.desk.practice.play_voters, self.desk.election
        await self.desk.run(play, election, _MADE_UP_CAST, _MADE_UP_CHALLENGED, self.progress)

    @on(Button.Pressed, "#onward")
    def _go_on(self) -> None:
        self.post_message(StepWanted("count"))
