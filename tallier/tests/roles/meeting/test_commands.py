"""A meeting as its officer types it."""

import random
import re
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
from helpers.associations import AGAINST, association
from helpers.elections import PATIENT, command, referendum
from helpers.known_meetings import KnownMeeting
from helpers.meetings import MeetingTrial
from system.cheats.killing import Command, Fuse

from ballotmesh.apps.rehearsal import HostMesh, holders
from ballotmesh.boards import LastStatus
from ballotmesh.model.manifest import Draft, DraftContest
from ballotmesh.protocol import PollRules
from ballotmesh.roles.officer.election import Election
from ballotmesh.roles.officer.meeting import Meeting
from ballotmesh.roles.officer.meeting.panel_file import read_panel_file
from ballotmesh.roles.officer.polling.closing_point import ask_to_close
from ballotmesh.roles.officer.session import Session

AGENDA = """title = "Allotment Society"
[[items]]
name = "Accounts"
motion = true
text = "That the accounts be received."
[[items]]
name = "Chair"
candidates = ["Ada", "Bo", "Cy"]
"""
NO_ROOT = "--port", "/nonexistent/root"


@pytest.fixture
def meeting(tmp_path):
    with KnownMeeting(tmp_path / "meeting", rules=PollRules(most_polls=3)) as meeting:
        yield meeting


def phases(folder):
    return {p["poll"]: p["phase"] for p in command("status", folder, "--json").json["polls"]}


def test_a_whole_meeting_with_a_misprint_and_a_run_off(tmp_path):
    folder, paper = tmp_path / "agm", tmp_path / "paper.csv"
    (tmp_path / "agenda.toml").write_text(AGENDA)
    listed = command("agenda", folder, "--file", tmp_path / "agenda.toml", "--json").json
    assert (listed["title"], listed["added"], listed["panel"]) == (
        "Allotment Society",
        [1, 2],
        None,
    )
    assert "ballotmesh panel" in listed["next"]

    with HostMesh(tmp_path / "boards", 2) as boards:
        names = [member.name for member in holders.enrol_boards(boards)]
        root = "--port", boards.port(0), "--json"
        draw_up = "panel", folder, *root, *(f"--guardian={name}" for name in names), "--no-wait"
        assert "--bare-quorum" in command(*draw_up, status=2).err
        assert "audited" in command(*draw_up, "--quorum", 1, "--policy", "button", status=2).err
        first = command(*draw_up, "--bare-quorum").json["panel"]
        assert command(*draw_up).json["panel"] == first
        assert "--again" in command(*draw_up, "--suite", "p256", status=2).err
        panel = command(*draw_up, "--suite", "p256", "--again").json["panel"]
        assert (panel["suite"], panel["fewest_guardians"]) == ("p256", 2)
        assert panel["fingerprint"] != first["fingerprint"]
        refusal = command("poll", folder, "--item", 1, *root, status=1).err
        assert "guardian 2 (Board 02) waits for its holder to approve the panel" in refusal
        holders.approve_panel(boards, read_panel_file(folder / "panel.json")[0])
        assert command("panel", folder, *root).json["approved"] == [1, 2]

        def count(number, ballots):
            paper.write_text(ballots)
            command("cast", folder, paper, "--poll", number)
            closed = command("close", folder, "--poll", number, "--confirm", "close", "--json").json
            assert len(closed["box_words"].split()) == 8
            with Election(folder, number) as election:
                holders.approve_count(boards, election, [1, 2])
            return next(iter(command("count", folder, *root).json["outcomes"].values()))

        assert command("poll", folder, "--item", 2, *root).json["poll"] == 1
        assert command("poll", folder, "--motion", "That we ajourn.", *root).json["poll"] == 2
        drilled = command("drill", folder, *root).json
        assert ([p["sound"] for p in drilled["polls"]], drilled["ready"]) == ([[1, 2]] * 2, [1, 2])
        command("abandon", folder, "--poll", 2, typed="abandon 2\n")
        assert len(count(1, "Chair\nAda\nBo\n")["tied"]) == 2
        assert command("poll", folder, "--run-off", 1, *root).json["poll"] == 3
        assert count(3, "Chair: run-off\nBo\n")["elected"] == ["1-bo"]
        assert "new folder" in command(*draw_up, "--again", "--quorum", 1, status=1).err

    assert phases(folder) == {1: "counted", 2: "abandoned", 3: "counted"}
    command("publish", folder)
    expect = "--expect", panel["fingerprint"], "--jobs", 1
    verified = command("verify", folder / "published", *expect, "--json").json
    assert [poll["poll"] for poll in verified["polls"]] == [1, 3]
    assert (verified["valid"], verified["without_record"]) == (True, [2])


def test_a_poll_is_named_only_where_several_could_be_meant(meeting, tmp_path):
    folder, paper = meeting.folder, tmp_path / "paper.csv"
    paper.write_text("New roof?\nYes\n")
    assert "no poll of this meeting is open" in command("cast", folder, paper, status=1).err
    meeting.open()
    meeting.put()
    assert command("cast", folder, paper).out.startswith("Poll 1 (voting): New roof?")
    assert "poll-2" in command("handout", folder, "--json").json["files"][0]
    assert command("open", folder, "--json").json["poll"] == 2
    refusal = command("close", folder, "--confirm", "close", status=2).err
    assert "--poll 1: New roof?" in refusal and "--poll 2: New roof?" in refusal
    assert "has no poll 3" in command("close", folder, "--poll", 3, status=2).err
    command("close", folder, "--poll", 2, "--confirm", "close")
    refusal = command("cast", folder, paper, "--poll", 2, status=1).err
    assert "poll 2: cannot" in refusal and f"ballotmesh count {folder} --poll 2" in refusal
    assert phases(folder) == {1: "voting", 2: "closed"}


def test_abandoning_is_typed_with_the_number_and_is_final(meeting):
    folder, counted, election = meeting.folder, meeting.hold(0), meeting.open()
    meeting.cast(election, 0, 1)
    command("close", folder, "--confirm", "close")
    asked = command("abandon", folder, "--poll", 2, typed="abandon\n", status=1).err
    assert "poll 2 (New roof?), which has 2 cast ballots" in asked
    for _ in range(2):
        command("abandon", folder, "--poll", 2, "--confirm", "abandon 2")
    assert not list(election.files.glob("ballot-box*"))
    for step in ("open", "close", "count"):
        assert "never counted" in command(step, folder, "--poll", 2, status=1).err
    assert "has been counted" in command("abandon", folder, "--poll", 1, status=1).err
    assert (counted.phase, meeting.agenda.item(2).poll) == ("counted", None)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ((), "say what to put"),
        (("--item", 7), "no item 7"),
        (("--motion", " "), "--motion"),
        (("--motion", "That.", "--threshold", "3/2"), "--threshold"),
        (("--motion", "That.", "--turnout", "25%"), "there is no roll"),
        (("--motion", "That.", "--run-off", 1), "only one of"),
        (("--item", 1, "--threshold", "2/3"), "goes with --motion"),
        (("--run-off", 1), "left no seat"),
    ],
)
def test_a_bad_motion_costs_no_number_and_no_item(meeting, options, cause):
    meeting.hold(0)
    assert cause in command("poll", meeting.folder, *options, *NO_ROOT, status=2).err
    assert (list(meeting.polls()), len(meeting.agenda.items())) == ([1], 1)


def test_a_poll_waits_for_the_roll_and_its_close_for_the_registrar(tmp_path, monkeypatch):
    monkeypatch.setattr("ballotmesh.apps.cli.polling._REGISTRAR_S", 0)
    with association(tmp_path) as club:
        folder = club.meeting.folder
        motion, close = (
            ("poll", folder, "--motion", "That."),
            ("close", folder, "--confirm", "close"),
        )
        assert "ballotmesh credentials" in command(*motion, *NO_ROOT, status=1).err
        club.issue()
        assert "'Owners'" in command(*motion, "--group", "Onwers", *NO_ROOT, status=2).err
        for too_many in (("--turnout", 6), ("--turnout", 3, "--group", "Tenants")):
            assert "write a share" in command(*motion, *too_many, *NO_ROOT, status=2).err
        assert (club.meeting.polls(), len(club.meeting.agenda.items())) == ({}, 1)
        command("agenda", folder, "--motion", "That.", "--turnout", 5)
        club.vote(club.open(), "Ada")
        assert "waits for the registrar" in command(*close, status=1).err
        assert "registrar close poll 1" in command("status", folder, "--json").json["next"]
        club.catch_up()
        assert command(*close, "--json").json["cast"] == 1


def test_a_poll_that_waits_for_the_registrar_is_said_to_and_comes_first(tmp_path):
    with association(tmp_path) as club:
        club.issue()
        club.open()
        ask_to_close(club.open(threshold="2/3"))
        status = command("status", club.meeting.folder).out
        assert "Poll 1 (voting)" in status
        assert "Poll 2 (closing)" in status
        assert "Next: Have the registrar close poll 2" in status


def test_results_are_in_the_units_of_the_members_list(tmp_path):
    with association(tmp_path) as club:
        club.issue("Name,Shares\nAda,1.5\nBo,0.75\nCy,2.25\n")
        poll, folder = club.open(threshold="2/3", turnout="50%"), club.meeting.folder
        club.vote(poll, "Ada")
        club.vote(poll, "Bo", AGAINST)
        club.get_closing_point(poll)
        club.meeting.count(poll)
        counted = command("count", folder, "--poll", 1).out
        command("publish", folder)
        site = folder / "published"
        minutes = command("minutes", folder, "--json").json["minutes"]
        for text in (
            counted,
            command("verify", site / "poll-1/record").out,
            (site / "index.html").read_text(),
            Path(minutes).read_text(),
        ):
            assert "Carried: 1.5 for, 0.75 against, by weight. It needed 1.5 of the 2.25" in text
            assert "Turnout: 2.25 of the 4.5 votes on the roll. It needed 2.25," in text
            assert len(re.findall(r"[ >]0\.75[ <]", text)) > 1
        assert counted.count("2 of 3 members voted") == 1
        assert ",Against,0.75," in (site / "results.csv").read_text()
        [outcome] = command("results", folder, "--poll", 1, "--json").json["outcomes"].values()
        assert (outcome["turnout"]["reached"], outcome["weight_decimals"]) == (225, 2)


def test_a_poll_without_a_key_is_resumed_or_given_up(meeting):
    folder = meeting.folder
    meeting.begin_poll(meeting.agenda.add(referendum()), meeting.panel.members)
    assert f"poll {folder} --item 1` again" in command("status", folder, "--json").json["next"]
    assert command("abandon", folder, "--confirm", "abandon 1", "--json").json["phase"] == "failed"
    assert "its number is given up" in command("status", folder, "--poll", 1).out
    assert meeting.begin_poll(1, meeting.panel.members).number == 2


def test_a_count_does_not_wait_again_for_a_board_that_has_long_been_silent(meeting, monkeypatch):
    charter, now_s = meeting.put().charter, time.monotonic()
    heard = {1: now_s - 1000, 2: now_s}
    statuses = {charter.member(g).address: LastStatus(None, b"", heard[g]) for g in heard}
    session = Session(charter, SimpleNamespace(statuses=statuses), PATIENT)
    monkeypatch.setattr(time, "monotonic", lambda: session._started_s + 5)
    assert list(map(session.is_absent, charter.guardians)) == [True, False, False]


def test_a_repeated_command_puts_nothing_twice(meeting):
    folder = meeting.folder
    meeting.hold(0)
    assert "--again" in command("poll", folder, "--item", 1, *NO_ROOT, status=1).err
    meeting.put()
    for _ in range(2):
        assert command("poll", folder, "--item", 1, "--again", *NO_ROOT, "--json").json["poll"] == 2
        assert command("agenda", folder, "--motion", "That.", "--json").json["added"] == [3]
    assert phases(folder) == {1: "counted", 2: "voting"}


def test_the_agenda_keeps_its_numbers_and_what_has_been_put(meeting):
    agenda, chair = meeting.agenda, DraftContest("Chair", ["Ada", "Bo"], groups=["Owners"])
    meeting.put()
    agenda.add_all([Draft(title, contests=[chair]) for title in "AB"])
    assert read_panel_file(meeting.panel_file)[1] == ["Owners"]
    assert "Abandon that poll" in command("agenda", meeting.folder, "--remove", 1, status=1).err
    command("agenda", meeting.folder, "--remove", 3)
    agenda.move(agenda.add(Draft("C", contests=[chair])), -9)
    assert [item.number for item in agenda.items()] == [4, 1, 2]
    assert agenda.item(4).draft.title == "C"
    twice = [referendum(), agenda.item(2).draft, referendum()]
    assert agenda.add_all(twice) == agenda.add_all(twice) == [1, 2, 5]


def test_a_meeting_and_a_lone_election_never_share_a_folder(meeting, tmp_path):
    ballot, lone = tmp_path / "ballot.json", tmp_path / "lone"
    ballot.write_bytes(referendum().file_bytes)
    command("init", lone, ballot)
    assert "holds a meeting" in command("init", meeting.folder, ballot, status=2).err
    for step in ("charter", "ceremony", "restart"):
        assert "holds a meeting" in command(step, meeting.folder, status=2).err
    for step in (("agenda", "--file", ballot), ("panel",), ("poll",), ("abandon",)):
        assert "lone election" in command(step[0], lone, *step[1:], status=2).err
    assert command("agenda", meeting.folder, "--file", ballot, "--json").json["added"] == [1]


def test_a_backup_restores_every_poll_and_its_files(meeting, tmp_path):
    meeting.hold(0, 1, 1)
    meeting.cast(meeting.open(), 0)
    command("backup", meeting.folder, tmp_path / "backup")
    folder = tmp_path / "restored"
    restored = command("restore", tmp_path / "backup", folder, "--json").json
    assert [(p["phase"], p["cast"]) for p in restored["polls"]] == [("counted", 3), ("voting", 1)]
    for name in ("panel.json", "poll-2/public-election.json"):
        assert (folder / name).read_bytes() == (meeting.folder / name).read_bytes()
    assert f"ballotmesh count {folder} --poll 1" in restored["next"]
    command("count", folder, "--poll", 1)
    command("verify", folder, "--jobs", 1)


def test_killed_anywhere_a_poll_resumes_and_no_number_is_signed_twice(tmp_path):
    with MeetingTrial(tmp_path, 2, 1) as trial:
        folder, rng, charters, kills = trial.meeting.folder, random.Random(1), {}, 0

        def put(motion, fuse=None):
            arguments = "poll", folder, "--motion", f"That {motion}.", "--port", trial.root
            outcome = Command(arguments, fuse).wait()
            assert outcome is None or outcome[0].status == 0, outcome
            with Meeting(folder) as meeting:
                for number in meeting.polls():
                    digest = meeting.election(number).charter.digest
                    assert charters.setdefault(number, digest) == digest
            for poll in (*trial.status(1).polls, *trial.status(2).polls):
                assert charters[poll.number] == poll.charter_digest
            return outcome

        _, points = put(0)
        for motion in range(1, 5):
            # One kill in each quarter of the command, and one anywhere in what resumes it.
            first = rng.randint(points * (motion - 1) // 4 + 1, points * motion // 4)
            kills += sum(put(motion, Fuse(at)) is None for at in (first, rng.randint(1, points)))
            put(motion)
        assert kills >= 4
        assert trial.meeting.polls() == dict.fromkeys(range(1, 6), "voting")
