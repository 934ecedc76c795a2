"""A meeting as it is really held: the console, members' browsers, and everyone else's commands.

Each holder and the registrar is a process with a folder of its own, started once.
"""

import asyncio
import dataclasses
import json
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from helpers.browsers.tab import DESKTOP, Tab
from helpers.console_officer import seated_at
from helpers.elections import PATIENT, command
from helpers.handsets import Handset, scan

from ballotmesh.apps.console import MeetingBackend
from ballotmesh.apps.console.dialogs.path_prompt import PathPrompt
from ballotmesh.apps.console.meeting.serving import Serving
from ballotmesh.apps.rehearsal import HostMesh
from ballotmesh.apps.rehearsal.holders import enrol_boards
from ballotmesh.apps.rehearsal.phone import read_mailing
from ballotmesh.support.fingerprints import fingerprint_text

pytestmark = pytest.mark.anyio

AGENDA = """
[[items]]
name = "The accounts"
motion = true
text = "That the accounts be adopted."

[[items]]
name = "Chair"
candidates = ["Zoë Brandt", "Priya Nair"]
"""
# Ed gives his vote to Ann, and Flo never votes.
MEMBERS = "Name,Shares\nAnn,3\nBo,3\nCy,1\nDi,1\nEd,1\nFlo,1\n"
MOTION = "That [bold]bees[/] & <b>hens</b> be allowed."
VOTES = {
    1: {"Ann": "For", "Ed": "Against", "Bo": "For", "Cy": "Against", "Di": "Against"},
    2: {"Ann": "For", "Ed": "For", "Bo": "Against", "Cy": "For", "Di": "Abstain"},
    3: {
        "Ann": "Priya Nair",
        "Ed": "Zoë Brandt",
        "Bo": "Zoë Brandt",
        "Cy": "Zoë Brandt",
        "Di": "Priya Nair",
    },
}
# By heads, the first would be lost and the second carried.
TOTALS = {1: [6, 3, 0], 2: [5, 3, 1], 3: [5, 4]}
QUESTION = re.compile(r"^To (?:go on|approve), type.*", re.MULTILINE)
EVERY_BOARD = dataclasses.replace(PATIENT, join_within_s=PATIENT.absent_after_s)
WHOEVER_IS_THERE = dataclasses.replace(PATIENT, join_within_s=0.5)


@pytest.fixture
def anyio_backend():
    return "asyncio"


class Computer:
    """Somebody else's, with one command running on it."""

    def __init__(self, exits, home, *arguments):
        home.mkdir(exist_ok=True)
        self.home, self.typed = home, []
        self.process = subprocess.Popen(
            [sys.executable, "-m", "ballotmesh", *arguments],
            cwd=home,
            stdin=subprocess.PIPE,
            stdout=exits.enter_context((home / "stdout").open("w")),
            stderr=exits.enter_context((home / "stderr").open("w")),
            text=True,
        )
        exits.enter_context(self.process)
        exits.callback(self.process.kill)

    @property
    def screen(self):
        assert self.process.poll() in (None, 0), (self.home / "stderr").read_text()
        return (self.home / "stderr").read_text()

    def reads(self, words):
        return words in " ".join(self.screen.split())

    @property
    def is_asked(self):
        return len(QUESTION.findall(self.screen)) > len(self.typed)

    def type(self, line):
        self.typed.append(line)
        print(line, file=self.process.stdin, flush=True)


class Browsers:
    """The members' phones and the projector. They are worked from a thread, beside the console."""

    def __init__(self, exits, browser):
        self._browser = browser
        self._thread = exits.enter_context(ThreadPoolExecutor(1))
        self._open = ExitStack()
        exits.callback(lambda: self._thread.submit(self._open.close).result())
        self.phones = {}

    async def do(self, job, *arguments):
        return await asyncio.wrap_future(self._thread.submit(job, *arguments))

    def sign_in(self, letters, projector):
        self._projector = projector
        self._wall = self._open.enter_context(Tab(self._browser, DESKTOP))
        for letter in read_mailing(letters):
            if letter["Name"] not in ("Ed", "Flo"):
                phone = self.phones[letter["Name"]] = self._open.enter_context(
                    Handset(self._browser)
                )
                phone.open(letter["voting_link"])
                phone.reaches("Waiting for the next poll")

    def vote(self, poll):
        for name, phone in self.phones.items():
            if name == "Ann":
                phone.cast_for(poll, 1, VOTES[poll]["Ed"])
                phone.press("Go on")
                phone.reaches("Choose a ballot")
                phone.press(f"Poll {poll}: your own ballot")
            phone.cast(VOTES[poll][name])
            phone.go_on()

    def wall(self):
        """What the projector shows. A copy is loaded, which does not reload while it is read."""
        copy = self._browser.folder / "projector.html"
        copy.write_text(re.sub("<meta http-equiv.*>", "", self._projector.read_text()))
        return " ".join(self._wall.open(copy).text("body").split())

    def code_on_wall(self):
        self.wall()
        return scan(self._wall)

    def pages_loaded(self):
        phones = self.phones.values()
        assert not [error for phone in phones for error in phone.errors]
        return [sum(sent.path == "/" for sent in phone.sent) for phone in phones]


class Hall:
    def __init__(self, exits, root, boards, officer, browser):
        self.exits, self.root, self.boards, self.officer = exits, root, boards, officer
        self.backend, self.browsers = officer.app.backend, Browsers(exits, browser)
        self.holders = {}

    async def wall_shows(self, *phrases):
        page = self.backend.projector.path
        await self.officer.until(lambda: phrases[0] in page.read_text(), f"{phrases[0]} projected")
        wall = await self.browsers.do(self.browsers.wall)
        assert [phrase for phrase in phrases if phrase not in wall] == [], wall

    async def draw_up_panel(self):
        officer, office = self.officer, self.root / "registrar" / "office"
        command("registrar", "init", office)
        await officer.sees("5 boards found")
        await officer.retype("meeting", "Allotment Society")
        await officer.retype("registrar", shutil.copy(office / "registrar.json", self.root))
        await officer.retype("fewest", "2")
        await officer.choose("Draw up the panel")
        await officer.answer("Draw it up")
        await officer.sees("0 of 5 have approved")
        for number in range(1, 6):
            arguments = "attend", "kept", "--port", self.boards.port(number), "--json"
            self.holders[number] = Computer(self.exits, self.root / f"holder-{number}", *arguments)
        await self.holders_are_asked(self.backend.shown.panel_words)
        for holder in self.holders.values():
            holder.type("approve")
        await officer.sees("5 of 5 have approved")

    async def load_agenda(self):
        (self.root / "agenda.toml").write_text(AGENDA, encoding="utf-8")
        await self.officer.press("f5")
        await self.officer.choose("Load an agenda")
        await self.officer.name_file(self.root / "agenda.toml")
        await self.officer.sees("The accounts", "Chair")

    async def send_letters(self):
        home, backend = self.root / "registrar", self.backend
        await self.officer.press("f4")
        await self.officer.sees("The voting page is at")
        (home / "members.csv").write_text(MEMBERS)
        files = (
            home / "office",
            shutil.copy(backend.folder / "panel.json", home),
            home / "members.csv",
        )
        command("credentials", *files, "--url", backend.address, "--json")
        command("registrar", "proxy", home / "office", "Ed", "Ann", "--most-proxies", 1)
        self.registrar = Computer(self.exits, home, "registrar", "attend", "office")
        await self.officer.sees("The roll has 6 members", "weighing 10", "held by a proxy: 1")
        self.letters = home / "office" / "letters"
        await self.browsers.do(self.browsers.sign_in, self.letters, backend.projector.path)
        await self.officer.choose("Go on to the agenda")

    async def holders_are_asked(self, words):
        """About what the officer has on her screen."""
        holders = self.holders.values()
        await self.officer.until(lambda: all(h.is_asked for h in holders), "the holders asked")
        await self.officer.sees(words)
        assert all(holder.reads(words) for holder in holders)

    async def vote(self, poll):
        await self.officer.answer("Open it")
        await self.officer.sees(f"Poll {poll} is open", "0 ballots cast")
        await self.browsers.do(self.browsers.vote, poll)
        await self.officer.sees("5 ballots cast, weighing 9 votes: 90%")
        await self.wall_shows("5 ballots cast, weighing 9", f"Poll {poll} is open")

    async def close(self, poll):
        await self.officer.choose("Close the poll")
        await self.officer.answer("Close it for good")
        await self.officer.sees(f"Read out: poll {poll} has closed with 5 ballots")
        words = self.backend.shown.polls[poll].box_words
        await self.holders_are_asked(words)
        await self.wall_shows("Holders, its box has", f"Poll {poll} has closed", words)

    async def holders_keep_record(self, poll):
        await self.officer.until(
            lambda: all(
                h.reads(f"record of poll {poll} is verified") for h in self.holders.values()
            ),
            "every holder keep the record",
        )

    async def approve(self, poll, *verdict):
        for holder in self.holders.values():
            if holder.is_asked:
                holder.type(str(poll))
        await self.officer.sees(*verdict)
        await self.wall_shows(*verdict)

    async def holder_leaves(self, number):
        """Returns what they approved."""
        holder = self.holders.pop(number)
        print("end", file=holder.process.stdin, flush=True)
        await self.officer.until(lambda: holder.is_asked, "the last question")
        holder.type("destroy")
        await self.officer.until(lambda: holder.process.poll() is not None, "the holder leave")
        assert len(QUESTION.findall(holder.screen)) == len(holder.typed)
        report = json.loads((holder.home / "stdout").read_text())
        assert report["problems"] == []
        assert report["destroyed"] == report["approved"] == [int(n) for n in report["records"]]
        return holder.typed


async def first_poll(hall):
    hall.backend.conductor.watch = EVERY_BOARD
    await hall.officer.choose("Open the poll")
    await hall.vote(1)
    assert await hall.browsers.do(hall.browsers.code_on_wall) == hall.backend.address
    await hall.close(1)
    await hall.approve(1, "Carried: 6 for, 3 against, by weight.")
    await hall.holders_keep_record(1)


async def motion_during_which_a_board_loses_power(hall):
    officer, conductor = hall.officer, hall.backend.conductor
    conductor.watch = WHOEVER_IS_THERE
    await officer.press("m")
    await officer.sees("Type it as it was moved")
    await officer.fill("text", MOTION)
    await officer.fill("threshold", "2/3")
    await officer.fill("turnout", "50%")
    await officer.press("enter")
    await officer.sees("Open the poll?", MOTION, "at least 2/3")
    await hall.vote(2)
    assert officer.reads("The turnout of 5 votes is met")
    await hall.wall_shows("is open", MOTION)

    # Board 2 relays for board 4. It is off when the poll closes, and again during the count.
    hall.boards.switch_off(2)
    conductor.watch = dataclasses.replace(WHOEVER_IS_THERE, absent_after_s=4)
    await officer.choose("Close the poll")
    await officer.answer("Close it for good")
    await officer.sees("Read out: poll 2", "Board 02 does not answer")
    hall.boards.switch_on(2)
    await hall.holders_are_asked(hall.backend.shown.polls[2].box_words)
    hall.holders[2].type("2")
    await officer.sees("Board 02 has approved")
    hall.boards.switch_off(2)
    await hall.approve(2, "Not carried: 5 for, 3 against, 1 abstaining", "It needed 6 of the 8")
    assert officer.reads("Counted without Board 02")
    hall.boards.switch_on(2)
    await hall.holders_keep_record(2)
    conductor.watch = WHOEVER_IS_THERE


async def third_poll(hall):
    await hall.officer.choose("Next item")
    await hall.officer.choose("Open the poll")
    await hall.vote(3)
    await hall.close(3)
    await hall.approve(3, "Winner: Zoë Brandt")
    await hall.holders_keep_record(3)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.long
async def test_three_polls_on_one_approval_and_one_letter(tmp_path, monkeypatch, browser):
    folder = tmp_path / "officer"
    folder.mkdir()
    Serving(port=0).save(folder)
    with ExitStack() as exits:
        boards = exits.enter_context(HostMesh(tmp_path / "boards", 5))
        enrol_boards(boards)
        backend = exits.enter_context(MeetingBackend(folder, boards.port(0), None, PATIENT))
        async with seated_at(backend) as officer:
            hall = Hall(exits, tmp_path, boards, officer, browser)
            await hall.draw_up_panel()
            await hall.load_agenda()
            await hall.send_letters()
            server, letters = backend.server, contents(hall.letters)
            loaded = await hall.browsers.do(hall.browsers.pages_loaded)
            # From here on, the officer cannot be asked for a file.
            monkeypatch.setattr(PathPrompt, "__init__", None)

            await first_poll(hall)
            assert await hall.holder_leaves(5) == ["approve", "1", "destroy"]
            boards.switch_off(5)
            await motion_during_which_a_board_loses_power(hall)
            await third_poll(hall)

            # No holder was given a file, yet each has the officer's boxes, byte for byte.
            for holder in hall.holders.values():
                kept = contents(holder.home / "kept").values()
                for poll in VOTES:
                    assert (folder / f"poll-{poll}" / "ballot-box.zip").read_bytes() in kept
            for number in range(1, 5):
                assert await hall.holder_leaves(number) == ["approve", "1", "2", "3", "destroy"]
            assert hall.registrar.process.poll() is None
            assert (backend.server, contents(hall.letters)) == (server, letters)
            assert await hall.browsers.do(hall.browsers.pages_loaded) == loaded

            await officer.choose("Finish the meeting")
            await officer.sees("3 polls counted")
            await officer.choose("Write the minutes")
            await officer.answer("OK")
            await officer.rest()
            await officer.choose("Publish")
            await officer.sees("Every record is valid")
            panel = fingerprint_text(backend.shown.panel.digest)
            guardians = [len(backend.meeting.election(n).charter.guardians) for n in VOTES]
    assert guardians == [5, 4, 4]
    check_what_is_published(folder, panel)


def check_what_is_published(folder, panel):
    outcomes = {}
    for poll, totals in TOTALS.items():
        record = folder / "published" / f"poll-{poll}" / f"record-{poll}.zip"
        report = command("verify", record, "--expect", panel, "--json").json
        [votes], [outcomes[poll]] = report["totals"].values(), report["outcomes"].values()
        assert (report["valid"], list(votes.values())) == (True, totals)
        roll = report["roll"]
        assert (roll["members"], roll["by_proxy"], roll["reissues"], roll["additions"]) == (
            6,
            1,
            0,
            0,
        )
    assert [outcome["carried"] for outcome in outcomes.values()] == [True, False, None]
    assert outcomes[3]["elected"] == [next(iter(votes))]
    for page in ("published/index.html", "minutes.html"):
        text = (folder / page).read_text(encoding="utf-8")
        assert re.search(
            "The accounts.*Carried.*Motion A.*Not carried.*Chair.*Zoë Brandt", text, re.S
        )
        assert "<b>hens" not in text
    for page in ("published/verify.html", "minutes.html"):
        assert panel in (folder / page).read_text(encoding="utf-8")
