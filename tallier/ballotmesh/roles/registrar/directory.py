"""Who has each credential. This never leaves the registrar's computer."""

import time
from collections.abc import Iterator
from typing import Any, NamedTuple

from ballotmesh.roles.registrar.doubles import has_email
from ballotmesh.roles.registrar.emails import is_email
from ballotmesh.roles.registrar.members import Member, identity_of, plain_label
from ballotmesh.store.database import Database
from ballotmesh.store.roll import RollBook
from ballotmesh.support.errors import BallotmeshError, InputError
from ballotmesh.support.spelling import fold, quote

DIRECTORY_TABLES = (
    """CREATE TABLE members (
        identity TEXT PRIMARY KEY, label TEXT NOT NULL, name TEXT NOT NULL, email TEXT NOT NULL,
        address TEXT NOT NULL, row INTEGER NOT NULL, folded_name TEXT NOT NULL, credential BLOB,
        checked_in_at INTEGER)""",
    "CREATE INDEX members_by_name ON members (folded_name)",
)
OTHER_EMAILS = "ALTER TABLE members ADD COLUMN other_emails TEXT NOT NULL DEFAULT ''"


class Enrolled(NamedTuple):
    member: Member
    credential: bytes
    # In Unix seconds, when they last cast a ballot in a booth.
    checked_in_at: int | None


class Directory:
    def __init__(self, database: Database, roll: RollBook) -> None:
        self._database, self._roll = database, roll

    def add(self, member: Member) -> bool:
        """False if someone has that label already."""
        statement = "INSERT OR IGNORE INTO members VALUES (?, ?, ?, ?, ?, ?, ?, NULL, NULL, ?)"
        fields = member.label, member.name, member.email, member.address, member.row
        values = identity_of(member.label), *fields, fold(member.name), member.other_emails
        return bool(self._database.run(statement, *values).rowcount)

    def has(self, label: str) -> bool:
        query = "SELECT 1 FROM members WHERE identity = ?"
        return bool(self._database.value(query, identity_of(label)))

    def with_codes(self) -> Iterator[Member]:
        """Everyone who has not been struck off."""
        query = """
            SELECT label, name, style, email, address, other_emails FROM members
            JOIN credentials ON key = credential WHERE is_valid"""
        return (Member(*row) for row in self._database.rows(query))

    def find(self, text: str) -> Enrolled:
        """A member who may vote, by number, or by a name or email address that nobody else has."""
        query = "SELECT label, name, email, address, credential, checked_in_at FROM members WHERE "

        def labelled(label: str) -> list[Any]:
            return list(self._database.rows(query + "identity = ?", identity_of(label)))

        rows = labelled(text)
        if not rows and fold(text):
            rows = list(self._database.rows(query + "folded_name = ?", fold(text)))
        if not rows and is_email(text):
            owners = [one for one in self.with_codes() if has_email(one, plain_label(text))]
            rows = [row for owner in owners for row in labelled(owner.label)]
        if not rows:
            raise InputError(f"{quote(text)} is no member's number, name or email address")
        if len(rows) > 1:
            raise InputError(f"{len(rows):,} members go by {quote(text)}; give the number")
        label, name, email, address, key, checked_in_at = rows[0]
        credential = self._roll.credential(key)
        if credential is None or not credential.is_valid:
            raise BallotmeshError(f"member {quote(label)} was struck off the roll")
        member = Member(label, name, credential.style_id, email, address)
        return Enrolled(member, key, checked_in_at)

    def give(self, member: Member, credential: bytes) -> None:
        statement = "UPDATE members SET credential = ? WHERE identity = ?"
        self._database.run(statement, credential, identity_of(member.label))

    def note_check_in(self, member: Member) -> None:
        statement = "UPDATE members SET checked_in_at = ? WHERE identity = ?"
        self._database.run(statement, int(time.time()), identity_of(member.label))
