"""The registrar's database: the signing key, the members and the roll."""

import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ballotmesh.store.database import Database, Schema
from ballotmesh.store.roll import RollChain
from ballotmesh.store.roll.tables import FIRST_TABLES, FROM_FIRST_RELEASE

_FIRST_TABLES = (
    "CREATE TABLE facts (name TEXT PRIMARY KEY, value BLOB NOT NULL)",
    """CREATE TABLE members (
        identity TEXT PRIMARY KEY, label TEXT NOT NULL, name TEXT NOT NULL, email TEXT NOT NULL,
        address TEXT NOT NULL, row INTEGER NOT NULL, folded_name TEXT NOT NULL, credential BLOB,
        checked_in_at INTEGER)""",
    "CREATE INDEX members_by_name ON members (folded_name)",
    *FIRST_TABLES,
    """CREATE TABLE claims (
        code BLOB PRIMARY KEY, credential BLOB NOT NULL REFERENCES credentials,
        counter INTEGER NOT NULL, in_booth INTEGER NOT NULL, line BLOB,
        UNIQUE (credential, in_booth, counter))""",
)
_OTHER_EMAILS = ("ALTER TABLE members ADD COLUMN other_emails TEXT NOT NULL DEFAULT ''",)
_PROXIES = (
    *FROM_FIRST_RELEASE,
    "CREATE INDEX members_by_credential ON members (credential)",
    "CREATE TABLE sealed_secrets (number INTEGER PRIMARY KEY, line BLOB NOT NULL)",
    "ALTER TABLE members ADD COLUMN language TEXT NOT NULL DEFAULT ''",
)
_SCHEMA = Schema("registrar", 0x424D5352, (_FIRST_TABLES, _OTHER_EMAILS, _PROXIES))
_Setting = Literal["seed", "url", "contact", "language"]
_MEMBER = """
    SELECT label, name, style, email, address, other_emails, credential, is_valid, checked_in_at,
        member, row, language
    FROM members JOIN credentials ON key = credential"""


class MemberRow(NamedTuple):
    label: str
    name: str
    group: str
    email: str
    address: str
    other_emails: str
    credential: bytes
    is_valid: bool
    checked_in_at: int | None
    member: bytes
    row: int
    language: str


class CheckIn(NamedTuple):
    entry: int
    poll: int
    member: bytes
    holder: bytes
    is_on_paper: bool


class RegistrarStore:
    def __init__(self, path: Path, *, create: bool = False) -> None:
        self._database = Database(path, create=create, schema=_SCHEMA)
        self.roll = RollChain(self._database.run)
        self.transaction, self.close = self._database.transaction, self._database.close

    def setting(self, name: _Setting) -> Any:
        return self._database.fact(name)

    def set(self, name: _Setting, value: bytes | str) -> None:
        self._database.set_fact(name, value)

    def add_member(self, identity: str, folded_name: str, row: int, *details: str) -> bool:
        """False if the identity is taken. `details` are in the statement's order."""
        statement = """
            INSERT OR IGNORE INTO members
            (identity, folded_name, row, label, name, email, address, other_emails, language)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"""
        return bool(self._database.run(statement, identity, folded_name, row, *details).rowcount)

    def members_by(self, column: Literal["identity", "folded_name"], key: str) -> list[MemberRow]:
        rows = self._database.rows(f"{_MEMBER} WHERE {column} = ?", key)
        return list(map(MemberRow._make, rows))

    def member_with_key(self, first_credential: bytes) -> MemberRow:
        [row] = self._database.rows(f"{_MEMBER} WHERE member = ?", first_credential)
        return MemberRow._make(row)

    def valid_members(self) -> Iterator[MemberRow]:
        return map(MemberRow._make, self._database.rows(f"{_MEMBER} WHERE is_valid"))

    def set_credential(self, identity: str, credential: bytes) -> None:
        statement = "UPDATE members SET credential = ? WHERE identity = ?"
        self._database.run(statement, credential, identity)

    def set_email(self, identity: str, email: str) -> None:
        self._database.run("UPDATE members SET email = ? WHERE identity = ?", email, identity)

    def set_language(self, identity: str, tag: str) -> None:
        self._database.run("UPDATE members SET language = ? WHERE identity = ?", tag, identity)

    def add_parcel(self, line: bytes) -> None:
        self._database.run("INSERT INTO sealed_secrets VALUES (NULL, ?)", line)

    def parcels(self) -> Iterator[bytes]:
        return (line for (line,) in self._database.rows("SELECT line FROM sealed_secrets"))

    def check_ins_after(self, entry: int) -> list[CheckIn]:
        query = """
            SELECT entry, poll, member, holder, code IS NULL FROM check_ins
            WHERE entry > ? ORDER BY entry"""
        return list(map(CheckIn._make, self._database.rows(query, entry)))

    def note_check_in(self, identity: str) -> None:
        statement = "UPDATE members SET checked_in_at = ? WHERE identity = ?"
        self._database.run(statement, int(time.time()), identity)


def sorted_signs(signs: Iterable[tuple[int, str, int, str]]) -> Iterator[tuple[int, str, int, str]]:
    """Sorts on disk, since a list may have a million members with several signs each."""
    # With no name, SQLite spills to a file that it has already deleted.
    with closing(sqlite3.connect("")) as database:
        database.execute("CREATE TABLE signs (kind, key, row, text)")
        database.executemany("INSERT INTO signs VALUES (?, ?, ?, ?)", signs)
        yield from database.execute("SELECT * FROM signs ORDER BY kind, key, row")
