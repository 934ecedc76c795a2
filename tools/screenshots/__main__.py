"""Rehearses an election and a meeting in the console, and saves every screen on the way as SVG."""

import argparse
import asyncio
import contextlib
import itertools
import re
import tempfile
from pathlib import Path

from helpers.console_officer import SMALLEST, Officer, seated_at

from ballotmesh.apps.console import ElectionBackend, MeetingBackend
from ballotmesh.apps.rehearsal.interactive import Rehearsal
from ballotmesh.roles.officer.session import WaitOptions

LARGE = (132, 40)
_AGENDA = Path(__file__).resolve().parents[2] / "examples" / "meeting.toml"
_SETTLE_S = 0.3
_MEETING_FIRST = 31
_WEB_FONT = re.compile(r"@font-face \{.*?\}", re.DOTALL)


class Tour:
    def __init__(self, officer: Officer, out: Path, first: int = 1) -> None:
        self.officer = officer
        self._out = out
        self._numbers = itertools.count(first)

    async def picture(self, name: str, *once_it_says: str) -> None:
        app = self.officer.app
        await self.officer.sees(*once_it_says)
        await asyncio.sleep(_SETTLE_S)
        svg = app.export_screenshot(title="ballotmesh console --rehearse", simplify=True)
        # A picture must not make its viewer fetch anything.
        svg = _WEB_FONT.sub("", svg).replace("Fira Code", "DejaVu Sans Mono, Menlo, Consolas")
        (self._out / f"{next(self._numbers):02}-{name}.svg").write_text(svg)

    async def set_up(self) -> None:
        officer = self.officer
        await self.picture("ballot", "Write the ballot")
        await officer.choose("Add a contest")
        await officer.sees("Candidates")
        await officer.fill("name", "Chair")
        await officer.fill("candidates", "Amara Okafor\nJonas Lindqvist")
        await self.picture("contest")
        await officer.answer("Cancel")
        await officer.choose("Use an example")
        await self.picture("proof", "Proofread")
        await officer.choose("It is correct")
        await self.picture("terms", "5 boards found")
        await officer.press("f2")
        await self.picture("mesh", "hears 5")
        await officer.press("f1")
        await officer.choose("Draw up the charter")
        await self.picture("question", "Not yet")
        await officer.answer("Draw it up")

    async def ceremony(self) -> None:
        officer = self.officer
        await officer.sees("Approve")
        await officer.play(*"hn" * 4)
        await self.picture("ceremony", "! Board 05 waits")
        await officer.choose("Start a new attempt")
        await self.picture("restart", "Quorum")
        await officer.answer("Not yet")
        await officer.press("f1")
        await self.picture("summary", "is fixed")
        await officer.play("f3", "n", "o")
        await self.picture("unplugged", "NO ROOT", "The root does not answer")
        await officer.play(*"onnnnnh")
        await self.picture("key", "To print")

    async def vote(self) -> None:
        officer = self.officer
        await officer.choose("Go on to voting")
        await officer.choose("Open the poll")
        await officer.answer("Open it")
        await officer.choose("Make up ballots")
        await officer.rest()
        Path("late.csv").write_text("Chair\nAmara Okafur\n")
        await officer.choose("Cast a file")
        await self.picture("file", "completes it")
        await officer.name_file("late.csv")
        await self.picture("refusal", "did not work")
        await officer.answer("OK")
        await self.picture("voting", "1 refused")
        await officer.play("o", "d")
        await self.picture("drill", "does not answer")
        await officer.answer("Close")
        await officer.press("question_mark")
        await self.picture("help", "scroll")
        await officer.answer("OK")

    async def count(self) -> None:
        officer = self.officer
        await officer.choose("Go on to the count")
        await officer.choose("Close the poll")
        await officer.answer("Close it for good")
        await officer.rest()
        await officer.choose("Start the count")
        await officer.answer("Start it")
        await officer.play(*"nnh")
        await self.picture("count", "has approved", "does not answer")
        await officer.play("a")
        await officer.rest()
        await officer.press("f5")
        await self.picture("shares", "has given its shares")
        await officer.press("f6")
        await self.picture("results", "The result")
        await officer.choose("Publish")
        await self.picture("published", "is valid")

    async def prepare_meeting(self) -> None:
        officer = self.officer
        await officer.retype("meeting", "Hillside Allotment Society, annual meeting")
        await self.picture("panel", "5 boards found")
        await officer.choose("Draw up the panel")
        await officer.answer("Draw it up")
        await self.picture("holders", "0 of 5 have approved")
        await officer.sees("5 of 5 have approved", pressing="a")
        await officer.press("f5")
        await officer.choose("Load an agenda")
        await officer.name_file(_AGENDA)
        await self.picture("agenda", "Beehives")
        await officer.press("f4")
        await self.picture("members", "The voting page is at")
        await officer.choose("Play the registrar")
        await officer.answer("OK")
        await officer.choose("Go on to the agenda")

    async def hold_meeting(self) -> None:
        officer = self.officer
        await officer.choose("Open the poll")
        await self._vote(1)
        await officer.sees("Blank:", pressing="a")
        await officer.press("m")
        await officer.sees("as it was moved")
        await officer.fill("text", "That the gate be painted green.")
        await self.picture("motion")
        await officer.press("enter")
        await self._vote(2)
        await officer.play(*"hnh")
        await self.picture("meeting", "Board 01 has approved", "Board 02 has approved")
        await officer.sees("Blank:", pressing="a")
        await self.picture("result")
        await officer.press("f6")
        await self.picture("finish", "2 polls counted")

    async def _vote(self, poll: int) -> None:
        officer = self.officer
        await officer.answer("Open it")
        await officer.choose("Make up votes")
        await officer.rest()
        await self.picture(f"poll-{poll}", "16 ballots cast")
        await officer.choose("Close the poll")
        await officer.answer("Close it for good")
        await officer.sees("Read out", "waits for its holder")


async def take_pictures(size: tuple[int, int], out: Path) -> None:
    folder = Path("club")
    with ElectionBackend(folder, None, Rehearsal(folder), WaitOptions(absent_after_s=6)) as backend:
        async with seated_at(backend, size) as officer:
            tour = Tour(officer, out)
            for part in (tour.set_up, tour.ceremony, tour.vote, tour.count):
                await part()
    folder = Path("agm")
    with MeetingBackend(folder, None, Rehearsal(folder)) as meeting:
        async with seated_at(meeting, size) as officer:
            tour = Tour(officer, out, first=_MEETING_FIRST)
            await tour.prepare_meeting()
            await tour.hold_meeting()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="the folder for the pictures")
    parser.add_argument("--large", action="store_true", help="132 by 40, and not 80 by 24")
    arguments = parser.parse_args()
    out = arguments.out.absolute()
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        asyncio.run(take_pictures(LARGE if arguments.large else SMALLEST, out))


if __name__ == "__main__":
    main()
