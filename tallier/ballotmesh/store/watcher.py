"""A watcher's copy of the logs: one file, with no secret in it, from which nothing is deleted.

Entries form a tree. A break may leave some off the current branch, and they stay.
"""

# mypy: no-warn-return-any

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar

import msgspec

from ballotmesh.protocol import Certificate
from ballotmesh.protocol.log import START, Head, Item, Point, Witness
from ballotmesh.protocol.roll.claims import claims_digest
from ballotmesh.protocol.roll.rules import LONE_POLL
from ballotmesh.store.database import Database, Schema
from ballotmesh.store.election.log import IS_BALLOT
from ballotmesh.store.roll import ROLL_TABLES, RollChain
from ballotmesh.support.errors import InputError, reading

COPY_NAME = "copy.sqlite"
# Where a registrar's folder has its copy.
REGISTRARS_WATCHER = "watcher"

_TABLES = (
    "CREATE TABLE facts (name TEXT PRIMARY KEY, value BLOB NOT NULL)",
    "CREATE TABLE polls (poll INTEGER PRIMARY KEY, ceremony BLOB NOT NULL, manifest BLOB)",
    # One that is set aside is half of a fork.
    """CREATE TABLE heads (
        poll INTEGER, era INTEGER, position INTEGER, digest BLOB, is_set_aside INTEGER NOT NULL,
        head BLOB NOT NULL, PRIMARY KEY (poll, era, position, digest)) WITHOUT ROWID""",
    # The ballot is last, so that SQLite reads the other columns without passing through it.
    """CREATE TABLE entries (
        serial INTEGER PRIMARY KEY, poll INTEGER NOT NULL, position INTEGER NOT NULL,
        digest BLOB NOT NULL, era INTEGER NOT NULL, previous BLOB NOT NULL, kind TEXT NOT NULL,
        subject BLOB NOT NULL, item BLOB NOT NULL, data BLOB NOT NULL, UNIQUE (poll, digest))""",
    "CREATE INDEX entries_by_subject ON entries (poll, subject, kind)",
    """CREATE TABLE branch (
        poll INTEGER, position INTEGER, serial INTEGER NOT NULL UNIQUE, kind TEXT NOT NULL,
        PRIMARY KEY (poll, position)) WITHOUT ROWID""",
    "CREATE INDEX branch_by_kind ON branch (poll, kind)",
    *ROLL_TABLES,
)
_SCHEMA = Schema("watcher's copy", 0x424D5357, (_TABLES,))
# In the header of an SQLite file.
_APPLICATION_ID_END = 72
_POINT = "SELECT branch.position, digest, era FROM branch JOIN entries USING (serial)"
_IS_FIRST = """
    NOT EXISTS (SELECT 1 FROM entries AS other WHERE other.poll = entries.poll
        AND other.subject = entries.subject AND other.kind = entries.kind
        AND other.serial < entries.serial)"""
_IS_LOST = """
    NOT EXISTS (SELECT 1 FROM entries AS other CROSS JOIN branch USING (serial)
        WHERE other.poll = entries.poll AND other.subject = entries.subject
        AND other.kind = entries.kind)"""

_Stored = TypeVar("_Stored")


class Vote(NamedTuple):
    """A remote ballot, without its contents."""

    # It only rises, across polls and breaks.
    serial: int
    poll: int
    credential: bytes
    grant: int
    counter: int
    ballot_code: bytes
    # In Unix seconds, by the officer's word.
    at: int


class WatcherCopy(Witness):
    def __init__(self, path: Path, *, create: bool = False) -> None:
        self.path, self.name = path, str(path)
        self._database = database = Database(path, create=create, schema=_SCHEMA)
        self.transaction, self.close = database.transaction, database.close
        self.roll = RollChain(database.run)

    @staticmethod
    def exists(path: Path) -> bool:
        """Whether it is a copy, or a folder that has one."""
        if not (file := _file_at(path)).is_file():
            return False
        with file.open("rb") as opened:
            return opened.read(_APPLICATION_ID_END).endswith(_SCHEMA.application_id.to_bytes(4))

    @classmethod
    def open(cls, path: Path) -> Self:
        """Someone else's, from their folder or from the file alone."""
        if not cls.exists(path):
            raise InputError(f"is not a watcher's folder, nor the {COPY_NAME} from one", path)
        copy = cls(_file_at(path))
        if not copy._database.has_schema_as_made():
            copy.close()
            raise InputError("has tables that `ballotmesh watch` did not make", copy.path)
        return copy

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def pinned(self) -> bytes | None:
        """The digest of the lone election's key, or of the meeting's panel."""
        return self._database.fact("pinned")

    def pin(self, pinned: bytes) -> None:
        self._database.set_fact("pinned", pinned)

    def polls(self) -> list[int]:
        return [poll for (poll,) in self._database.rows("SELECT poll FROM polls ORDER BY poll")]

    def ceremony(self, poll: int) -> bytes | None:
        return self._database.value("SELECT CAST(ceremony AS BLOB) FROM polls WHERE poll = ?", poll)

    def set_ceremony(self, poll: int, data: bytes) -> None:
        statement = (
            "INSERT INTO polls VALUES (?1, ?2, NULL) ON CONFLICT DO UPDATE SET ceremony = ?2"
        )
        self._database.run(statement, poll, data)

    def manifest(self, poll: int) -> bytes | None:
        return self._database.value("SELECT CAST(manifest AS BLOB) FROM polls WHERE poll = ?", poll)

    def set_manifest(self, poll: int, data: bytes) -> None:
        self._database.run("UPDATE polls SET manifest = ? WHERE poll = ?", data, poll)

    def keep_head(self, poll: int, head: Head, *, set_aside: bool = False) -> None:
        statement = """
            INSERT INTO heads VALUES (?, ?, ?, ?, ?, ?)
            ON CONFLICT DO UPDATE SET is_set_aside = 1 WHERE excluded.is_set_aside > is_set_aside"""
        row = poll, head.era, head.position, head.digest, set_aside, msgspec.json.encode(head)
        self._database.run(statement, *row)

    def latest_head(self, poll: int) -> Head | None:
        return next(iter(self._heads("ORDER BY era DESC, position DESC LIMIT 1", poll)), None)

    def heads_between(self, poll: int, era: int, first: int, last: int) -> list[Head]:
        return self._heads("AND era = ? AND position BETWEEN ? AND ?", poll, era, first, last)

    def head_count(self, poll: int) -> int:
        return self._database.value("SELECT count(*) FROM heads WHERE poll = ?", poll)

    def last(self, poll: int) -> Point:
        query = f"{_POINT} WHERE branch.poll = ? ORDER BY branch.position DESC LIMIT 1"
        return next(iter(self._points(query, poll)), START)

    def point_at(self, poll: int, position: int) -> Point | None:
        query = f"{_POINT} WHERE branch.poll = ? AND branch.position = ?"
        return next(iter(self._points(query, poll, position)), None) if position else START

    def breaks(self, poll: int) -> list[Point]:
        query = f"{_POINT} WHERE branch.poll = ? AND branch.kind = 'break' ORDER BY 1"
        return self._points(query, poll)

    def is_closed(self, poll: int) -> bool:
        query = "SELECT 1 FROM branch WHERE poll = ? AND kind = 'close'"
        return bool(self._database.value(query, poll))

    def is_abandoned(self, poll: int) -> bool:
        query = "SELECT 1 FROM branch WHERE poll = ? AND kind = 'abandonment'"
        return bool(self._database.value(query, poll))

    def saw_abandonment(self, poll: int) -> bool:
        """On any branch."""
        query = "SELECT 1 FROM entries WHERE poll = ? AND subject = x'' AND kind = 'abandonment'"
        return bool(self._database.value(query, poll))

    def grow(self, poll: int, start: Point, items: Iterable[tuple[Point, Item]]) -> None:
        """The current branch then has these after `start`. Call it in a transaction."""
        run, previous = self._database.run, start.digest
        run("DELETE FROM branch WHERE poll = ? AND position > ?", poll, start.position)
        for (position, digest, era, _), item in items:
            fields = msgspec.json.encode(replace(item, data=b""))
            row = poll, position, digest, era, previous, item.entry.kind, item.entry.subject, fields
            statement = "INSERT OR IGNORE INTO entries VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
            run(statement, *row, item.data)
            statement = """
                INSERT INTO branch
                SELECT poll, position, serial, kind FROM entries WHERE poll = ? AND digest = ?"""
            run(statement, poll, digest)
            previous = digest

    def ballot_count(self, poll: int) -> int:
        """Of the current branch."""
        query = f"SELECT count(*) FROM branch WHERE poll = ? AND {IS_BALLOT}"
        return self._database.value(query, poll)

    def lost_count(self, poll: int) -> int:
        """The ballots that are held, and that a break has left out of the log."""
        query = f"""
            SELECT count(DISTINCT subject) FROM entries
            WHERE poll = ? AND {IS_BALLOT} AND {_IS_LOST}"""
        return self._database.value(query, poll)

    def votes(self, after: int = 0) -> list[Vote]:
        """Each once, even if a break has moved it."""
        return self._votes(f"serial > ? AND {_IS_FIRST}", after)

    def claims_digest(self, poll: int) -> bytes:
        """Of every remote ballot that was ever seen, on any branch."""
        votes = sorted(self._votes(f"poll = ? AND {_IS_FIRST}", poll), key=lambda v: v.ballot_code)
        return claims_digest((vote.credential, vote.grant, vote.ballot_code) for vote in votes)

    def lost_votes(self) -> list[Vote]:
        return self._votes(f"{_IS_FIRST} AND {_IS_LOST}")

    def first_roll(self) -> Iterator[bytes]:
        """The heading and the credentials, without any amendment."""
        return RollChain(self._database.run, 0).lines()

    def groups(self) -> list[str]:
        query = "SELECT DISTINCT style FROM credentials WHERE is_valid"
        return [group for (group,) in self._database.rows(query)]

    def some_credential(self, group: str, near: bytes) -> bytes | None:
        """A valid one of that group: the next after `near`, or else the first."""
        query = "SELECT key FROM credentials WHERE key >= ? AND style = ? AND is_valid LIMIT 1"
        return self._database.value(query, near, group) or self._database.value(query, b"", group)

    def is_of(self, certificate: Certificate) -> bool:
        return self.pinned == certificate.pinned_fingerprint

    def heads(self, certificate: Certificate) -> list[Head]:
        query = "SELECT head FROM heads WHERE poll = ? ORDER BY era, position"
        rows = self._database.rows(query, certificate.charter.poll or LONE_POLL)
        return [self._read(head, Head) for (head,) in rows]

    def items(self, head: Head) -> Iterator[Item]:
        """None unless the copy reaches that head."""
        # Positions fall at each step, so even a forged file's chain ends. Until their first
        # ballots, a meeting's polls may have the same entries, and any one of them will do.
        query = """
            WITH RECURSIVE chain (serial, poll, position, previous) AS (
                SELECT serial, poll, position, previous FROM entries WHERE serial = (
                    SELECT serial FROM polls CROSS JOIN entries USING (poll) WHERE digest = ?)
                UNION ALL SELECT entries.serial, chain.poll, entries.position, entries.previous
                FROM chain CROSS JOIN entries ON entries.poll = chain.poll
                    AND digest = chain.previous AND entries.position < chain.position)
            SELECT serial FROM chain ORDER BY position"""
        for (serial,) in list(self._database.rows(query, head.digest)):
            query = "SELECT item, CAST(data AS BLOB) FROM entries WHERE serial = ?"
            [(item, data)] = self._database.rows(query, serial)
            yield replace(self._read(item, Item), data=data)

    def _heads(self, clauses: str, *values: object) -> list[Head]:
        query = f"SELECT head FROM heads WHERE poll = ? AND NOT is_set_aside {clauses}"
        return [self._read(head, Head) for (head,) in self._database.rows(query, *values)]

    def _points(self, query: str, *values: object) -> list[Point]:
        return [Point(*row) for row in self._database.rows(query, *values)]

    def _votes(self, condition: str, *values: object) -> list[Vote]:
        query = f"SELECT serial, poll, item FROM entries WHERE kind = 'remote' AND {condition}"
        votes = []
        for serial, poll, stored in self._database.rows(f"{query} ORDER BY serial", *values):
            item = self._read(stored, Item)
            claim = item.claim
            assert claim
            signed = claim.credential, claim.grant, claim.counter, claim.ballot_code
            votes.append(Vote(serial, poll, *signed, item.at))
        return votes

    def _read(self, stored: Any, kind: type[_Stored]) -> _Stored:
        try:
            with reading(self.path):
                return msgspec.json.decode(stored, type=kind)
        except (msgspec.DecodeError, TypeError, UnicodeError, RecursionError):
            raise InputError("is damaged. Ask its watcher for it again.", self.path) from None


def _file_at(path: Path) -> Path:
    if (path / REGISTRARS_WATCHER / COPY_NAME).is_file():
        return path / REGISTRARS_WATCHER / COPY_NAME
    return path / COPY_NAME if path.is_dir() else path
