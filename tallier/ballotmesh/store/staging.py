"""Offered ballots, held in a temporary database until all of them have been checked."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from ballotmesh.store.database import temporary_database

_SCHEMA = """
PRAGMA journal_mode = OFF;
CREATE TABLE ballots (number INTEGER PRIMARY KEY, data BLOB);
CREATE TABLE copy_keys (number INTEGER, key BLOB, PRIMARY KEY (number, key)) WITHOUT ROWID;
CREATE TABLE claims (key BLOB PRIMARY KEY, origin TEXT) WITHOUT ROWID;
"""


class StagingTables:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.executescript(_SCHEMA)

    def add(self, data: bytes, copy_keys: Iterable[bytes]) -> int:
        """Returns the ballot's number."""
        number = self._database.execute("INSERT INTO ballots VALUES (NULL, ?)", (data,)).lastrowid
        rows = ((number, key) for key in copy_keys)
        self._database.executemany("INSERT INTO copy_keys VALUES (?, ?)", rows)
        return number or 0

    def data(self, number: int) -> bytes:
        query = "SELECT data FROM ballots WHERE number = ?"
        return bytes(self._database.execute(query, (number,)).fetchone()[0])

    def copy_keys(self, number: int) -> tuple[bytes, ...]:
        query = "SELECT key FROM copy_keys WHERE number = ?"
        return tuple(key for (key,) in self._database.execute(query, (number,)))

    def claim_copy_keys(self, number: int, origin: str) -> str | None:
        """Claims them all, or else none, and then returns the earlier claimant's origin."""
        run = self._database.execute
        query = "SELECT origin FROM copy_keys JOIN claims USING (key) WHERE number = ?"
        if earlier := run(query, (number,)).fetchone():
            return str(earlier[0])
        run("INSERT INTO claims SELECT key, ? FROM copy_keys WHERE number = ?", (origin, number))
        return None


@contextmanager
def temporary_staging() -> Iterator[StagingTables]:
    with temporary_database() as database:
        yield StagingTables(database)
