"""Who has each credential. This never leaves the registrar's computer."""

import time
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from ballotmesh.election.database import Database
from ballotmesh.errors import BallotmeshError, InputError
from ballotmesh.progress import Progress
from ballotmesh.registrar.members import Member, identity_of
from ballotmesh.roll import RollBook
from ballotmesh.spelling import fold, quote

DIRECTORY_TABLES = (
    """CREATE TABLE members (
        identity TEXT PRIMARY KEY, label TEXT NOT NULL, name TEXT NOT NULL, email TEXT NOT NULL,
        address TEXT NOT NULL, row INTEGER NOT NULL, folded_name TEXT NOT NULL, credential BLOB,
        checked_in_at INTEGER)""",
    "CREATE INDEX members_by_name ON members (folded_name)",
)
_DOUBLES_SHOWN = 50


class Enrolled(NamedTuple):
    member: Member
    credential: bytes
    # In Unix seconds, when they last cast a ballot in a booth.
    checked_in_at: int | None


class Directory:
    def __init__(self, database: Database, roll: RollBook) -> None:
        self._database, self._roll = database, roll

    def add(self, member: Member) -> int | None:
        """None, or for a double the row where the member was listed first."""
        identity = identity_of(member.label)
        query = "SELECT row FROM members WHERE identity = ?"
        row: int | None = self._database.value(query, identity)
        if row is None:
            fields = member.label, member.name, member.email, member.address, member.row
            statement = "INSERT INTO members VALUES (?, ?, ?, ?, ?, ?, ?, NULL, NULL)"
            self._database.run(statement, identity, *fields, fold(member.name))
        return row

    def add_all(
        self, members: Iterable[Member], progress: Progress, notify: Callable[[str], None]
    ) -> int:
        """Returns how many there are, or reports every double."""
        count = doubles = 0
        shown: list[str] = []
        for count, member in enumerate(members, 1):
            if (first := self.add(member)) is not None:
                doubles += 1
                if doubles <= _DOUBLES_SHOWN:
                    shown.append(f"  row {member.row}: {quote(member.label)} is in row {first} too")
            progress("Reading the members", count, 0)
        if doubles > _DOUBLES_SHOWN:
            shown.append(f"  ...and {doubles - _DOUBLES_SHOWN:,} more.")
        if doubles:
            advice = "Remove the doubles, or give each member a number of their own."
            raise InputError("\n".join(["some members are listed twice:", *shown, advice]))
        for notice in self._namesakes():
            notify(notice)
        return count

    def find(self, text: str) -> Enrolled:
        """A member who may vote, by number, or by name if nobody else has it."""
        query = "SELECT label, name, email, address, credential, checked_in_at FROM members WHERE "
        rows = list(self._database.rows(query + "identity = ?", identity_of(text)))
        if not rows and fold(text):
            rows = list(self._database.rows(query + "folded_name = ?", fold(text)))
        if not rows:
            raise InputError(f"{quote(text)} is no member's number or name")
        if len(rows) > 1:
            raise InputError(f"{len(rows):,} members are called {quote(text)}; give the number")
        label, name, email, address, key, checked_in_at = rows[0]
        credential = self._roll.credential(key)
        if credential is None or not credential.is_valid:
            raise BallotmeshError(f"member {quote(label)} was struck off the roll")
        member = Member(label, name, credential.style_id, email, address)
        return Enrolled(member, key, checked_in_at)

    def give(self, member: Member, credential: bytes) -> None:
        statement = "UPDATE members SET credential = ? WHERE identity = ?"
        self._database.run(statement, credential, identity_of(member.label))

    def count_with_credentials(self) -> int:
        return int(self._database.value("SELECT count(credential) FROM members"))

    def note_check_in(self, member: Member) -> None:
        statement = "UPDATE members SET checked_in_at = ? WHERE identity = ?"
        self._database.run(statement, int(time.time()), identity_of(member.label))

    def _namesakes(self) -> Iterator[str]:
        query = """
            SELECT min(name), min(row), max(row) FROM members WHERE name != ''
            GROUP BY folded_name, lower(email), address HAVING count(*) > 1 ORDER BY 2 LIMIT ?"""
        for name, first, last in self._database.rows(query, _DOUBLES_SHOWN):
            yield (
                f"Rows {first} and {last} are both {quote(name)}, under two numbers. If that is "
                "one person, revoke one of them."
            )
