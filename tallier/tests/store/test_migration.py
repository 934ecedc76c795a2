"""From the released folders, of version 3."""

import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest
from helpers.elections import command, referendum

from ballotmesh.roles.officer.election import DATABASE_NAME, Election, Phase
from ballotmesh.store import election as election_store

RELEASED = Path(__file__).parents[1] / "system/compatibility/95c639e-p256.tar.xz"
MOMENTS = ("chartered", "voting", "closed", "counted", "paper")


@pytest.fixture
def released(tmp_path):
    def unpack(moment):
        with tarfile.open(RELEASED) as archive:
            start = f"{moment}/election/{DATABASE_NAME}"
            archive.extractall(tmp_path, [one for one in archive if one.name.startswith(start)])
        return tmp_path / moment / "election"

    return unpack


def sql(folder, statement, *values):
    with closing(sqlite3.connect(folder / DATABASE_NAME, isolation_level=None)) as database:
        return database.execute(statement, values).fetchall()


def schema_of(folder):
    rows = sql(folder, "SELECT type, name, tbl_name, ifnull(sql, '') FROM sqlite_master")
    return {(*names, " ".join(text.split())) for *names, text in rows}


def tables_of(folder):
    names = sql(folder, "SELECT name FROM sqlite_master WHERE type = 'table'")
    return {name: sql(folder, f"SELECT * FROM {name}") for (name,) in names}


def test_a_migrated_folder_has_the_schema_of_a_new_one(released, tmp_path):
    old, new = released("voting"), tmp_path / "new"
    assert sql(old, "PRAGMA user_version") == [(3,)]
    Election(old).close()
    Election.create(new, referendum()).close()
    assert schema_of(old) == schema_of(new)
    assert sql(old, "PRAGMA user_version") == sql(new, "PRAGMA user_version") == [(4,)]


@pytest.mark.parametrize("moment", MOMENTS)
def test_every_row_is_kept_in_its_order_and_is_poll_1s(released, moment):
    folder = released(moment)
    before = tables_of(folder)
    with Election(folder) as election:
        assert election.store.database.value("PRAGMA foreign_keys") == 1
    after = tables_of(folder)
    for name in ("ballot_data", "roll_entries"):
        assert after[name] == before.pop(name)
    assert after["credentials"] == [(*row, 1, 0) for row in before.pop("credentials")]
    claims, member_of = before.pop("claims"), {row[0]: row[2] for row in after["credentials"]}
    assert after["claims"] == [
        (1, code, key, 0, counter, line) for code, key, counter, _, line in claims if line
    ]
    assert after["check_ins"] == [
        (1, entry, member_of[key], member_of[key], code)
        for code, key, entry, in_booth, _ in claims
        if in_booth
    ]
    assert [row[1:5] for row in after["attempts"]] == before.pop("attempts")
    kept = {
        value for name in ("facts", "polls", "attempts") for row in after[name] for value in row
    }
    facts = dict(before.pop("facts"))
    assert {facts[name] for name in facts.keys() - {"phase", "ballot id key"}} <= kept
    for name, rows in before.items():
        assert after[name] == [(1, *row) for row in rows], name
    assert sql(folder, "PRAGMA foreign_key_check") == []


@pytest.mark.parametrize("phase", [p for p in Phase if p not in (Phase.FAILED, Phase.ABANDONED)])
def test_each_phase_is_kept(released, phase):
    folder = released("counted")
    sql(folder, "UPDATE facts SET value = ? WHERE name = 'phase'", phase)
    with Election(folder) as election:
        assert election.phase is phase


def test_the_ballots_data_is_neither_read_nor_written(released, monkeypatch):
    folder, connect, touched = released("voting"), sqlite3.connect, set()

    def note(_action, *names):
        touched.update(names[:2])
        return sqlite3.SQLITE_OK

    def watched(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_authorizer(note)
        return connection

    monkeypatch.setattr(sqlite3, "connect", watched)
    Election(folder).close()
    assert "ballots" in touched
    assert "ballot_data" not in touched


def test_a_folder_is_migrated_whole_or_not_at_all(released, monkeypatch):
    folder, schema = released("voting"), election_store.SCHEMA
    before = schema_of(folder), tables_of(folder)
    failing = schema._replace(migrations=((*schema.migrations[0], "NO"),))
    monkeypatch.setattr(election_store, "SCHEMA", failing)
    with pytest.raises(sqlite3.OperationalError, match='"NO"'):
        Election(folder)
    assert (schema_of(folder), tables_of(folder)) == before
    monkeypatch.undo()
    with Election(folder) as migrated:
        assert migrated.phase is Phase.VOTING


@pytest.mark.parametrize("version", [1, 2])
def test_a_version_that_was_never_released_is_refused_and_left_alone(released, version):
    folder = released("voting")
    sql(folder, f"PRAGMA user_version = {version}")
    before = tables_of(folder)
    error = command("status", folder, status=2).err
    assert f"is of version {version}, which only builds from before the first release" in error
    assert tables_of(folder) == before
