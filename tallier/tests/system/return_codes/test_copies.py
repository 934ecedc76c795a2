"""A folder that was restored or copied could release a column twice, and so it asks first."""

import re
import shutil
import time

import pytest
from helpers.coded_societies import ask, send
from helpers.elections import command
from helpers.phones import read_mailing
from helpers.watchers import watch, watcher_folder

from ballotmesh.apps.cli import serve
from ballotmesh.protocol.return_codes import code_text
from ballotmesh.roles.officer.backup import back_up, restore
from ballotmesh.roles.officer.election import DATABASE_NAME
from ballotmesh.roles.officer.polling.box import BallotBox
from ballotmesh.roles.officer.return_codes.keeping import code_status, resolve_copy
from ballotmesh.roles.registrar import return_codes


def restored(society, tmp_path, name="restored"):
    back_up(society.election, tmp_path / f"{name}.backup")
    restore(tmp_path / f"{name}.backup", tmp_path / name)
    return tmp_path / name


def codes_for(society, sealed):
    with society.serving() as server:
        return send(server, sealed)["return_codes"]


def test_a_moved_election_gives_codes_once_the_officer_has_said_so(society, tmp_path):
    society.vote(2)
    folder = restored(society, tmp_path)
    assert f"ballotmesh return-codes {folder} --ballots-lost" in command("status", folder).out
    assert "was not typed" in command("return-codes", folder, "--moved", status=1).err
    assert "not both" in command("return-codes", folder, "--moved", "--ballots-lost", status=2).err
    said = command("return-codes", folder, "--moved", typed="moved\n").out
    assert "4 of 4 members, whose secret is missing" in said
    said = command("roll", folder, society.registrar.secrets_file).out
    assert "Return codes are ready for all 4 members." in said
    sealed = society.seal(2, "sean", 2)
    with society.in_folder(folder) as moved:
        assert moved.opened(sealed, codes_for(moved, sealed)) == society.on_card(sealed)


def test_after_a_loss_only_new_cards_get_codes_even_in_a_later_backup(society, tmp_path):
    folder = restored(society, tmp_path)
    command("return-codes", folder, "--ballots-lost", "--confirm", "lost")
    [letter] = read_mailing(society.registrar.reissue("2"))
    with society.in_folder(folder) as after_loss:
        folder = restored(after_loss, tmp_path, "moved")
    command("return-codes", folder, "--moved", "--confirm", "moved")
    status = command("roll", folder, society.registrar.write_roll(), "--json").json
    assert status["return_code_members"] == {
        "is_copy": False,
        "members": 4,
        "without_secret": 0,
        "need_new_card": 3,
        "drawn_in_future": 0,
    }
    old, new = society.seal(3), society.seal(2, code=letter["voting_code"])
    with society.in_folder(folder) as moved, moved.serving() as server:
        warning = ask(server, "voter", credential=society.key_of(3))["return_codes"]
        assert warning["reason"] == "restored"
        answer = send(server, old)
        assert (answer["counter"], answer["return_codes"]) == (1, warning)
        assert moved.opened(new, send(server, new)["return_codes"]) == moved.on_card(new)


def test_after_a_loss_everyone_gets_a_new_card_and_no_ballot_is_cancelled(society, tmp_path):
    society.vote(2), society.vote(3)
    office, folder = society.registrar, restored(society, tmp_path)
    older = shutil.copy(office.secrets_file, tmp_path / "older")
    lost, again = society.seal(2, "zoe", 2), society.seal(2, "zoe", 2)
    [seen] = society.opened(lost, codes_for(society, lost))["mayor"].values()
    command("return-codes", folder, "--ballots-lost", "--confirm", "lost")
    assert "registrar new-cards" in command("roll", folder, older).out
    office.revoke("4")
    roll = office.write_roll().read_bytes()

    assert "was not typed" in command("registrar", "new-cards", office.folder, status=1).err
    command("registrar", "new-cards", office.folder, "--confirm", "new cards")
    [file] = office.folder.glob("new-cards-*/*")
    cards = re.findall(r"<article .*?</article>", file.read_text("utf-8"), re.DOTALL)
    assert len(cards) == 3
    assert all("keep your letter" in card for card in cards)
    assert (office.folder / "roll.jsonl").read_bytes() == roll
    command("roll", folder, office.folder / "roll.jsonl")
    assert "ready for all 3 members" in command("roll", folder, older).out
    with society.in_folder(folder) as after:
        [shown] = after.opened(again, codes_for(after, again))["mayor"].values()
        assert [code_text(shown) in card for card in cards] == [False, True, False]
        assert shown != seen
        assert BallotBox(after.election).turnout().cast == 2


def test_a_watchers_ballot_shows_that_the_folder_which_was_left_is_behind(society, tmp_path):
    """The computer that it was moved to has died, and nothing in the first folder has changed."""
    folder = society.election.folder
    with (
        society.in_folder(restored(society, tmp_path)) as moved,
        watcher_folder(society.registrar.folder) as watcher,
    ):
        moved.vote(2)
        watch(watcher, moved.election)
    assert "--ballots-lost" in command("refill", folder, watcher.path).out
    assert codes_for(society, society.seal(3))["reason"] == "restored"


@pytest.mark.parametrize("is_owned_up_to", [True, False])
def test_a_refill_asks_nothing_where_the_loss_is_known(society, tmp_path, is_owned_up_to):
    """She has said so already, or only the box was put back and the release is on record."""
    folder = restored(society, tmp_path)
    codes_for(society, society.seal(2))
    with watcher_folder(society.registrar.folder) as watcher:
        watch(watcher, society.election)
    if is_owned_up_to:
        command("return-codes", folder, "--ballots-lost", "--confirm", "lost")
    else:
        society.election.close()
        folder = shutil.copy(folder / DATABASE_NAME, society.election.folder / DATABASE_NAME).parent
    said = command("refill", folder, watcher.path).out
    assert "1 ballot came back" in said
    assert "--ballots-lost" not in said


def test_a_running_server_says_when_its_codes_stop(society, monkeypatch):
    news = []

    def look_twice(_server, look, _output):
        news.append(look())
        (society.election.folder / "return-codes.seal").unlink()
        news.append(look())

    monkeypatch.setattr(serve, "_watch", look_twice)
    command("serve", society.election.folder, "--port", "0")
    assert ["No return codes for anyone" in one for one in news] == [False, True]


def test_a_copy_from_before_the_roll_does_not_open_unasked(keyed, tmp_path):
    shutil.copytree(keyed.election.folder, tmp_path / "copy")
    keyed.issue()
    command("roll", tmp_path / "copy", keyed.registrar.write_roll())
    assert "restored or copied" in command("open", tmp_path / "copy", status=1).err
    command("return-codes", tmp_path / "copy", "--moved", "--confirm", "moved")
    command("open", tmp_path / "copy")


def test_a_renamed_folder_is_no_copy(society, tmp_path):
    society.election.close()
    with society.in_folder(society.election.folder.rename(tmp_path / "renamed")) as renamed:
        assert not code_status(renamed.election).is_copy


@pytest.mark.parametrize("name", ["return-codes.sqlite", "return-codes.seal"])
def test_a_folder_that_has_lost_either_file_is_taken_for_a_copy(society, name):
    society.election.close()
    (society.election.folder / name).unlink()
    assert code_status(society.election).is_copy


def test_a_secret_that_is_dated_ahead_waits_for_its_date(keyed, monkeypatch):
    """Or it could be used, be lost with a ballot, and then seem newer than the loss."""
    with monkeypatch.context() as patch:
        patch.setattr(return_codes, "time", type("Clock", (), {"time": lambda: time.time() + 900}))
        keyed.open()
    assert codes_for(keyed, keyed.seal(2))["reason"] == "no-secret"
    assert "Check this computer's clock" in command("status", keyed.election.folder).out


def test_an_earlier_time_does_not_undo_a_loss(society):
    resolve_copy(society.election, were_ballots_lost=True)
    society.election.store.return_codes.mark_original(lost_at=1.0)
    assert code_status(society.election).need_new_card == 4
