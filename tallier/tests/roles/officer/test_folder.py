import sqlite3
from contextlib import closing

import pytest
from helpers.elections import command, referendum

from ballotmesh.model.imports import demo_manifest
from ballotmesh.roles.officer.election import Election
from ballotmesh.roles.officer.key.chartering import propose


@pytest.mark.parametrize(
    ("step", "refusal"),
    [
        (["open"], "cannot open the poll: the election has no charter yet"),
        (["close"], "cannot close the poll: the election has no charter yet"),
        (["count"], "cannot count: the election has no charter yet"),
        (["ceremony"], "cannot hold the ceremony: the election has no charter yet"),
        (["drill"], "cannot hold a drill: the election has no charter yet"),
        (["restart"], "cannot restart the ceremony: the election has no charter yet"),
        (["results"], "cannot show the results: the election has no charter yet"),
    ],
)
def test_steps_out_of_order_say_where_the_election_stands(tmp_path, step, refusal):
    Election.create(tmp_path, referendum()).close()
    advice = command("status", tmp_path, "--json").json["next"]
    error = command(*step, tmp_path, "--json", status=1).json["error"]
    assert error == f"{refusal}\nNext: {advice}"


def test_a_lost_charter_file_is_written_again(tmp_path, voting):
    with Election.create(tmp_path / "new", referendum()) as election:
        path = propose(election, voting.charter.terms)
    contents = path.read_bytes()
    path.unlink()
    assert "writes charter.json again" in command("status", path.parent).out
    command("ceremony", path.parent, "--port", tmp_path / "unplugged", status=1)
    assert path.read_bytes() == contents


def test_the_ballot_can_change_until_there_is_a_charter(tmp_path, voting):
    Election.create(tmp_path / "new", referendum()).close()
    with Election.create(tmp_path / "new", demo_manifest()) as election:
        assert election.manifest.title == demo_manifest().title
    other = tmp_path / "other.toml"
    other.write_text('title = "Other"\n[[contests]]\nname = "A"\ncandidates = ["B"]\n')
    assert "holds another election" in command("init", voting.folder, other, status=2).err
    assert "cannot restart" in command("restart", voting.folder, status=1).err
    assert voting.manifest.title == "Village Hall"


def test_what_is_not_an_election_is_refused_and_left_alone(tmp_path):
    assert "holds no election" in command("status", tmp_path, status=2).err
    path = tmp_path / "election.sqlite"
    path.write_bytes(b"minutes of the last meeting" * 50)
    assert "is damaged, or is no Ballotmesh election" in command("status", tmp_path, status=2).err
    assert path.read_bytes() == b"minutes of the last meeting" * 50


def test_a_later_version_is_refused(voting):
    with closing(sqlite3.connect(voting.store.database.path)) as connection:
        connection.execute("PRAGMA user_version = 999")
    assert "later Ballotmesh" in command("status", voting.folder, status=2).err


def test_the_signing_key_is_readable_by_its_owner_alone(voting, open_backup):
    for path in (voting.store.database.path, open_backup):
        assert path.stat().st_mode & 0o077 == 0
