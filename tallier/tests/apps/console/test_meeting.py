"""A meeting's console, apart from the whole meeting in `system/meeting`."""

import socket
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
from helpers.associations import EQUALS, association
from helpers.console_officer import seated_at
from helpers.elections import PATIENT, command
from helpers.known_meetings import KnownMeeting
from textual import events

from ballotmesh.apps.console import MeetingBackend
from ballotmesh.apps.console.meeting.projector import Projector
from ballotmesh.apps.console.meeting.serving import Serving
from ballotmesh.apps.rehearsal.interactive import Rehearsal
from ballotmesh.model.manifest import Draft, DraftContest, motion_draft
from ballotmesh.roles.officer.election import Phase
from ballotmesh.roles.officer.meeting import floor
from ballotmesh.roles.officer.meeting.conductor import Work
from ballotmesh.roles.officer.meeting.snapshot import snapshot_of_meeting

pytestmark = pytest.mark.anyio

MARKUP = "[@click=app.quit]bees[/] <b>"
CHAIR = Draft("Chair", contests=[DraftContest("Chair", ["Ann", "Bo", "Cy"])])


@asynccontextmanager
async def console(folder, rehearsal=None):
    port = None if rehearsal else str(folder / "unplugged")
    with MeetingBackend(folder, port, rehearsal, PATIENT) as backend:
        async with seated_at(backend) as officer:
            yield officer


async def move(officer, text, **fields):
    await officer.rest()
    await officer.press("m")
    await officer.sees("Type it as it was moved")
    await officer.fill("text", text)
    for field, value in fields.items():
        await officer.retype(field, value)
    await officer.press("enter")


def names(officer):
    return [item.manifest.contests[0].name for item in officer.app.backend.meeting.agenda.items()]


@pytest.mark.long
async def test_a_motion_that_is_typed_faster_than_it_is_shown_is_kept_whole(tmp_path):
    text = "That the treasurer be dismissed, unless the accounts are found"
    async with console(tmp_path) as officer:
        await officer.press("f5")
        await officer.sees("The agenda is empty")
        await officer.rest()
        await officer.press("m")
        await officer.sees("Type it as it was moved")
        for letter in text:
            officer.app.post_message(events.Key(letter, letter))
        for _ in range(2):
            officer.app.post_message(events.Key("enter", "\r"))
        await officer.until(lambda: names(officer), "it on the agenda")
        [item] = officer.app.backend.meeting.agenda.items()
        assert item.manifest.contests[0].text == text

        await officer.sees("To come")
        await officer.rest()
        await officer.until(lambda: officer.app.focused.id == "load", "the last button", "tab")
        await officer.press("down")
        assert officer.app.focused.id == "change"


@pytest.mark.long
async def test_an_agenda_is_written_changed_and_ordered_before_there_is_a_panel(tmp_path):
    async with console(tmp_path) as officer:
        await officer.press("f5")
        await officer.choose("Add an item")
        await officer.sees("Write the ballot")
        await officer.fill("title", "Elections")
        await officer.choose("Add a contest")
        await officer.sees("Candidates")
        await officer.fill("name", "Chair")
        await officer.fill("candidates", "Ann\nBo")
        await officer.answer("Keep")
        await officer.choose("Proofread")
        await officer.answer("It is correct")
        await officer.sees("○ Ann ○ Bo")

        await move(officer, MARKUP, threshold="5/3")
        await officer.sees("! threshold")
        await officer.retype("threshold", "2/3")
        await officer.press("enter")
        await officer.sees(f"Motion A: {MARKUP}", "at least 2/3", "To come")
        assert not officer.reads("Open the poll")
        assert names(officer) == ["Motion A", "Chair"]
        await officer.rest()
        await officer.press("greater_than_sign")
        await officer.until(lambda: names(officer) == ["Chair", "Motion A"], "it move")

    async with console(tmp_path) as officer:
        await officer.press("f5", "down")
        await officer.choose("Change it")
        await officer.sees("Type it as it was moved", MARKUP)
        await officer.retype("threshold", "75%")
        await officer.press("enter")
        await officer.sees("at least 75%")
        await officer.rest()
        await officer.press("up")
        await officer.choose("Remove it")
        await officer.sees("Remove this item?", "○ Ann")
        await officer.press("y")
        await officer.until(lambda: names(officer) == ["Motion A"], "it go")
    assert not (tmp_path / "item-draft.toml").exists()


@pytest.mark.long
async def test_a_tie_gets_a_run_off_and_a_misprint_is_abandoned(tmp_path):
    with KnownMeeting(tmp_path, 2, 1) as meeting:
        meeting.hold(0, 1, 0, 1, 2, ballot=CHAIR)
        meeting.cast(meeting.open(motion_draft("That teh gate be shut.")), 0, 1)
    async with console(tmp_path) as officer:
        await officer.sees("Poll 2 is open", "2 ballots cast")
        await officer.choose("Abandon it")
        await officer.sees("Abandon poll 2?", "It has 2 ballots")
        await officer.answer("Abandon it for good")
        await officer.sees("As poll 2 it was abandoned", "[ Change it ]")
        await officer.rest()

        await officer.press("up")
        await officer.choose("Add a run-off")
        await officer.sees("Chair: run-off", "○ Ann ○ Bo", "[ Open the poll ]")
        assert not officer.reads("○ Cy")
        await officer.press("up", "up")
        await officer.sees("Tied: Ann; Bo", "[ Next item ]")
        assert not officer.reads("Add a run-off")
        assert officer.app.backend.meeting.polls() == {1: Phase.COUNTED, 2: Phase.ABANDONED}


@pytest.mark.long
async def test_a_close_waits_for_the_registrar_across_a_restart(tmp_path):
    with association(tmp_path) as club, socket.create_server(("127.0.0.1", 0)) as taken:
        club.issue(EQUALS)
        folder, first, second = club.meeting.folder, club.open(turnout="50%"), club.open()
        club.vote(first, "Ada")
        Serving(port=taken.getsockname()[1]).save(folder)
        async with console(folder) as officer:
            await officer.press("f4")
            await officer.sees("The voting page is not served. Cannot listen")
            await officer.rest()
            await officer.choose("Set the address")
            await officer.sees("Phones vote only over HTTPS")
            await officer.retype("address", "https://vote.example.org")
            await officer.retype("port", "0")
            await officer.press("enter")
            await officer.sees("The voting page is at https://vote.example.org/")

            await move(officer, "That it be so.", groups="Onwers")
            await officer.sees("nobody on the roll is in the group 'Onwers'", "Owners")
            await officer.answer("Cancel")
            await officer.rest()

            await officer.press("f5")
            await officer.sees("The turnout of 3 votes is not met: 2 short")
            await officer.choose("Close the poll")
            await officer.sees("Close poll 1?", "2 short. Nothing would be decided")
            await officer.answer("Close it for good")
            await officer.sees("Poll 1 takes no more votes, and waits for the registrar")

        command("registrar", "close", club.registrar.folder, "--poll", 2, "--confirm", "close")
        async with console(folder) as officer:
            await officer.sees("Waits for the registrar")
            await officer.until(lambda: officer.app.backend.address, "the page served again")
            club.catch_up()
            await officer.sees(
                "Read out: poll 1 has closed with 1 ballot", "Ended by the registrar"
            )
            assert second.phase is Phase.VOTING


@pytest.mark.long
async def test_a_motion_is_put_while_a_count_waits_and_both_are_counted_after_a_restart(tmp_path):
    async with console(tmp_path, Rehearsal(tmp_path, 2)) as officer:
        await officer.sees("2 boards found")
        await officer.retype("quorum", "1")
        await officer.choose("Draw up the panel")
        await officer.answer("Draw it up")
        await officer.sees("2 of 2 have approved", pressing="a")
        await officer.choose("Go on to the members")
        await officer.sees("The voting page is at")
        await officer.rest()
        await officer.choose("Play the registrar")
        await officer.answer("OK")
        await officer.sees("The roll has 24 members")
        for poll in (1, 2):
            await move(officer, "That it be so.", groups="East plots")
            await officer.answer("Open it")
            await officer.choose("Make up votes")
            await officer.sees(f"Poll {poll} is open", "8 ballots cast")
            await officer.rest()
            await officer.choose("Close the poll")
            await officer.answer("Close it for good")
            await officer.sees(f"Read out: poll {poll}")

    async with console(tmp_path, Rehearsal(tmp_path)) as officer:
        await officer.press("f6")
        await officer.sees("2 polls counted", pressing="a")
        records = [tmp_path / f"poll-{poll}" / "record" for poll in (1, 2)]
        await officer.until(lambda: all(map(Path.exists, records)), "the records written")


async def test_the_officer_picks_the_projectors_language(tmp_path):
    async with console(tmp_path) as officer:
        page = officer.app.backend.projector.path
        await officer.sees("The agenda is empty", pressing="f5")
        await officer.rest()
        await officer.press("s")
        await officer.sees("The ballots' main language")
        await officer.reach("language")
        await officer.press("enter", "s", "p", "enter")
        await officer.until(lambda: "Aún no hay" in page.read_text("utf-8"), "the page in Spanish")
        await officer.sees("Spanish", "[ OK ]")


def test_the_projector_follows_the_latest_change_and_shows_no_item_to_come(tmp_path):
    with KnownMeeting(tmp_path, 2, 1) as meeting:
        projector = Projector(tmp_path)

        def page():
            projector.show(snapshot_of_meeting(meeting, Work()), "")
            return projector.path.read_text()

        meeting.agenda.add(motion_draft("That the treasurer be dismissed."))
        assert "No poll is open yet" in page()
        first = meeting.open(motion_draft(MARKUP))
        assert "<h1>Poll 1 <span>is open" in page()
        meeting.open(CHAIR)
        assert "<h1>Poll 2 <span>is open" in page()
        meeting.cast(first, 0, 0, 1)
        assert "<h1>Poll 2" in page()
        assert "Poll 1. OPEN, 3 ballots" in page()
        meeting.count(first)
        assert "<h1>Poll 1 <span>result" in page()
        assert "Carried: 2 for, 1 against" in page()
        assert "bees[/] &lt;b&gt;" in page()
        assert "treasurer" not in page()


@pytest.mark.parametrize(("turnouts", "default"), [(("25%", "25%"), "25%"), (("25%", ""), "")])
def test_a_motion_needs_the_turnout_that_the_whole_agenda_needs(tmp_path, turnouts, default):
    with KnownMeeting(tmp_path, 2, 1) as meeting:
        for name, turnout in zip(("Motion A", "Roof"), turnouts, strict=True):
            meeting.agenda.add(motion_draft("So.", name=name, turnout=turnout))
        motion = floor.blank_motion(meeting.agenda.items())
    assert (motion.name, motion.turnout) == ("Motion B", default)
