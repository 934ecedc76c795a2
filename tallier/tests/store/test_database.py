import sqlite3
from contextlib import closing

import pytest

from ballotmesh.store.database import Database
from ballotmesh.store.election import SCHEMA
from ballotmesh.support.limits import MIB


@pytest.fixture
def database(tmp_path):
    with closing(Database(tmp_path / "election.sqlite", create=True, schema=SCHEMA)) as database:
        database.share_with_readers()
        yield database


def write(database, mebibytes):
    for number in range(mebibytes):
        with database.transaction():
            database.set_fact(f"filler {number}", bytes(MIB))


def test_sqlite_starts_no_checkpoint_of_its_own(database):
    with database.transaction():
        write(database, 8)
    assert database.path.stat().st_size < MIB


def test_nobody_can_write_during_a_checkpoint(database, monkeypatch):
    connect, answers = sqlite3.connect, []

    def try_to_write(statement):
        if "wal_checkpoint" in statement:
            with closing(connect(database.path, timeout=0)) as rival:
                try:
                    rival.execute("BEGIN IMMEDIATE")
                    answers.append("allowed")
                except sqlite3.OperationalError as error:
                    answers.append(error.sqlite_errorname)

    def traced(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_trace_callback(try_to_write)
        return connection

    database.close()
    monkeypatch.setattr(sqlite3, "connect", traced)
    write(database, 12)
    assert set(answers) == {"SQLITE_BUSY"}


def test_the_log_stays_short_and_nothing_is_lost(database):
    write(database, 24)
    assert database.path.with_name("election.sqlite-wal").stat().st_size < 6 * MIB
    assert database.value("SELECT sum(length(value)) FROM facts") == 24 * MIB
    assert database.value("PRAGMA integrity_check") == "ok"
