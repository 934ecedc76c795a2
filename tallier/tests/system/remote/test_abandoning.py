"""A poll that a watcher saw abandoned stays so, and holds up no other."""

import shutil
from functools import partial

import pytest
from helpers.associations import association
from helpers.elections import command
from helpers.logs import audit
from helpers.watchers import served, watch, watcher_folder

from ballotmesh.roles.officer.backup import back_up, restore
from ballotmesh.roles.officer.election import Phase
from ballotmesh.roles.officer.file_names import BOX_NAME
from ballotmesh.roles.officer.meeting import Meeting
from ballotmesh.roles.officer.meeting.abandoning import abandon
from ballotmesh.roles.officer.polling.closing import close_box
from ballotmesh.roles.officer.polling.closing_point import ask_to_close
from ballotmesh.roles.officer.polling.roll_exchange import exchange
from ballotmesh.roles.registrar.attending import catch_up
from ballotmesh.roles.watcher import AlarmError, Watcher
from ballotmesh.roles.watcher.closings import ClosingWatch


@pytest.fixture
def club(tmp_path):
    with association(tmp_path) as made:
        made.issue()
        yield made


@pytest.fixture
def folder(club):
    with watcher_folder(club.registrar.folder) as made:
        yield made


def close(club, poll):
    club.get_closing_point(poll)
    close_box(poll)
    return poll.files / BOX_NAME


def test_the_registrar_does_not_close_a_poll_that_she_saw_abandoned(club, folder, tmp_path):
    club.vote(poll := club.open(), "Ada")
    back_up(club.meeting, tmp_path / "backup")
    abandon(poll)
    assert "Poll 1 is abandoned" in watch(folder, club.meeting)
    restore(tmp_path / "backup", tmp_path / "new")
    said = []
    with Meeting(tmp_path / "new") as restored, served(restored) as server:
        ask_to_close(restored.election(1))
        closings = ClosingWatch(Watcher(folder, server.url, said.append), said.append)
        catch_up(club.registrar, partial(exchange, restored), said.append, closings.agrees)
    assert club.registrar.roll.closed_polls() == []
    assert "no longer says that it is abandoned" in said[0]
    assert "Poll 1 is NOT closed: this computer saw it abandoned" in said[-1]


def test_no_refill_is_asked_for_once_it_is_abandoned(club, folder, tmp_path):
    poll = club.open()
    back_up(club.meeting, tmp_path / "backup")
    club.vote(poll, "Ada")
    watch(folder, club.meeting)
    restore(tmp_path / "backup", tmp_path / "new")
    with Meeting(tmp_path / "new") as restored:
        abandon(restored.election(1))
        assert "refill" not in watch(folder, restored)


def test_a_closed_poll_comes_back_with_no_break(club, folder, tmp_path):
    club.vote(poll := club.open(), "Ada")
    close(club, poll)
    back_up(club.meeting, tmp_path / "backup")
    abandon(poll)
    with watcher_folder(tmp_path / "eve") as unnamed:
        watch(unnamed, club.meeting), watch(folder, club.meeting)
        restore(tmp_path / "backup", tmp_path / "mended")
        with Meeting(tmp_path / "mended") as restored:
            with pytest.raises(AlarmError, match="abandon the poll again"):
                watch(unnamed, restored)
            abandon(restored.election(1))
            watch(unnamed, restored)

    restore(tmp_path / "backup", new := tmp_path / "counted")
    with type(club.meeting)(new) as club.meeting:
        club.meeting.count(poll := club.meeting.election(1))
    said = command("refill", new, folder.path).out
    assert "COUNTED here, though a watcher saw it abandoned" in said
    assert "never counted" not in said
    ran = command("recover", poll.files / "record", tmp_path / "mended")
    assert "counted all the same" in ran.out + ran.err


def test_a_holders_box_of_it_does_not_stop_a_recovery(club, folder, tmp_path):
    back_up(club.meeting, tmp_path / "backup")
    club.vote(first := club.open(), "Ada")
    box = shutil.copytree(close(club, first), tmp_path / "box")
    abandon(first)
    club.vote(second := club.open(), "Bo")
    club.count(second)
    watch(folder, club.meeting)

    command("restore", tmp_path / "backup", new := tmp_path / "new", "--watcher", folder.path)
    assert "poll 1 is left out" in command("recover", box, second.files / "record", new).out
    with Meeting(new) as restored:
        assert restored.polls() == {1: Phase.ABANDONED, 2: Phase.COUNTED}


def test_polls_whose_logs_begin_alike_are_not_taken_for_damage(club, folder, tmp_path):
    back_up(club.meeting, tmp_path / "backup")
    abandon(club.open()), abandon(club.open())
    club.open()
    watch(folder, club.meeting)

    command("restore", tmp_path / "backup", new := tmp_path / "new", "--watcher", folder.path)
    with Meeting(new) as club.meeting:
        assert list(club.meeting.polls().values()) == [*[Phase.ABANDONED] * 2, Phase.VOTING]
        club.vote(third := club.meeting.election(3), "Ada")
        assert audit(close(club, third), folder.copy).problems == []
