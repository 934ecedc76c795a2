"""Rehearses an election in the console, and saves every screen on the way as SVG."""

import argparse
import asyncio
import contextlib
import re
import tempfile
from pathlib import Path

from console_officer import SMALLEST, Officer, seated_at

from ballotmesh.console import Desk
from ballotmesh.election import Watch
from ballotmesh.rehearsal.stage import Stage

LARGE = (132, 40)
_SETTLE_S = 0.3
_WEB_FONT = re.compile(r"@font-face \{.*?\}", re.DOTALL)


class Tour:
    def __init__(self, officer: Officer, out: Path) -> None:
        self.officer = officer
        self._out = out

    async def picture(self, name: str, *once_it_says: str) -> None:
        app = self.officer.app
        await self.officer.sees(*once_it_says)
        app.clear_notifications()
        await asyncio.sleep(_SETTLE_S)
        svg = app.export_screenshot(title="ballotmesh console --rehearse", simplify=True)
        # A picture must not make its viewer fetch anything.
        svg = _WEB_FONT.sub("", svg).replace("Fira Code", "DejaVu Sans Mono, Menlo, Consolas")
        (self._out / f"{name}.svg").write_text(svg)

    async def set_up(self) -> None:
        officer = self.officer
        await self.picture("01-ballot", "Write the ballot")
        await officer.choose("Add a contest")
        await officer.sees("Candidates")
        await officer.fill("name", "Chair")
        await officer.fill("candidates", "Amara Okafor\nJonas Lindqvist")
        await self.picture("02-contest")
        await officer.choose("Cancel")
        await officer.choose("Use an example")
        await self.picture("03-proof", "Proofread")
        await officer.choose("It is correct")
        await self.picture("04-terms", "5 boards found")
        await officer.press("f2")
        await self.picture("05-mesh", "hears 5")
        await officer.press("f1")
        await officer.choose("Draw up the charter")
        await self.picture("06-question", "Not yet")
        await officer.choose("Draw it up")

    async def ceremony(self) -> None:
        officer = self.officer
        await officer.sees("Approve")
        for _ in range(4):
            await officer.press("h")
            await officer.sees("Played")
            officer.app.clear_notifications()
            await officer.until(lambda: not officer.reads("Played"), "the news go")
            await officer.press("n")
        await self.picture("07-ceremony", "! Board 05 waits")
        await officer.choose("Start again")
        await self.picture("08-restart", "Quorum")
        await officer.press("escape", "h")
        await self.picture("09-key", "To print")

    async def vote(self) -> None:
        officer = self.officer
        for label in ("Go on to voting", "Open the poll", "Open it", "Make up 20 ballots"):
            await officer.choose(label)
        await officer.sees("1 challenged")
        Path("late.csv").write_text("Chair\nAmara Okafur\n")
        await officer.choose("Cast a file")
        await officer.sees("completes it")
        await officer.write("late.csv")
        await self.picture("10-file")
        await officer.press("enter")
        await officer.choose("Cast them")
        await self.picture("11-refusal", "did not work")
        await officer.choose("OK")
        await self.picture("12-voting", "1 refused")
        await officer.press("o", "d")
        await self.picture("13-drill", "does not answer")
        await officer.press("escape", "question_mark")
        await self.picture("14-help", "scroll")
        await officer.press("escape")

    async def count(self) -> None:
        officer = self.officer
        for label in (
            "Go on to the count",
            "Close the poll",
            "Close it for good",
            "Start the count",
            "Start it",
        ):
            await officer.choose(label)
        await officer.press("n", "n", "h")
        await self.picture("15-count", "has approved", "does not answer")
        await officer.sees("The result", pressing="a")
        await officer.until(lambda: not officer.reads("…"), "the work end")
        await self.picture("16-results")
        await officer.choose("Publish")
        await self.picture("17-published", "is valid")


async def take_pictures(size: tuple[int, int], out: Path) -> None:
    folder = Path("club")
    with Desk(folder, None, Stage(folder), Watch(absent_after_s=6)) as desk:
        async with seated_at(desk, size) as officer:
            tour = Tour(officer, out)
            for part in (tour.set_up, tour.ceremony, tour.vote, tour.count):
                await part()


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
