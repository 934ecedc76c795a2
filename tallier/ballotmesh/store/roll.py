"""The roll's tables, in the registrar's, the election's and the verifier's databases."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from ballotmesh.protocol.roll.claims import Claim
from ballotmesh.protocol.roll.entries import Change, credential_line
from ballotmesh.protocol.roll.rules import Credential, MemberBallot, Roll, RollFacts
from ballotmesh.suites import BallotState

# Released databases hold all of these, so a change needs a migration of each.
CREDENTIAL_TABLES = (
    """CREATE TABLE roll_entries (
        number INTEGER PRIMARY KEY, change TEXT, digest BLOB NOT NULL, line BLOB NOT NULL)""",
    """CREATE TABLE credentials (
        key BLOB PRIMARY KEY, style TEXT NOT NULL, member BLOB NOT NULL, entry INTEGER NOT NULL,
        is_valid INTEGER NOT NULL) WITHOUT ROWID""",
    "CREATE INDEX credentials_by_member ON credentials (member)",
)
# For a database of one poll. An election's has a table of claims that is keyed by poll.
ROLL_TABLES = (
    *CREDENTIAL_TABLES,
    # A check-in has no line, and its counter is its number among the amendments.
    """CREATE TABLE claims (
        code BLOB PRIMARY KEY, credential BLOB NOT NULL REFERENCES credentials,
        counter INTEGER NOT NULL, in_booth INTEGER NOT NULL, line BLOB,
        UNIQUE (credential, in_booth, counter))""",
)


class RollBook(Roll):
    """`run` executes SQL where there are the roll's tables, and `ballots` with codes and states.

    `poll` is given where the claims and the ballots are keyed by poll.
    """

    def __init__(self, run: Callable[..., sqlite3.Cursor], poll: int | None = None) -> None:
        self._run = run
        self._poll = () if poll is None else (poll,)
        self._in_poll = "1" if poll is None else f"claims.poll = {poll:d}"
        self._with_ballots = f"JOIN ballots USING ({'' if poll is None else 'poll, '}code)"
        # CROSS JOIN fixes the order of the loops, so that each is a search of an index.
        self._ballots_of = f"""
            SELECT code, in_booth, is_valid, counter FROM credentials
            CROSS JOIN claims ON {self._in_poll} AND credential = key
            CROSS {self._with_ballots} WHERE member = ?1"""

    def credential(self, key: bytes) -> Credential | None:
        return self._credential("WHERE key = ?", key)

    def claimant(self, ballot_code: bytes) -> Credential | None:
        """Who signed that ballot, or was checked in with it."""
        condition = f"JOIN claims ON credential = key WHERE {self._in_poll} AND code = ?"
        return self._credential(condition, ballot_code)

    def claim(self, ballot_code: bytes) -> Claim | None:
        query = f"SELECT line FROM claims WHERE {self._in_poll} AND code = ? AND NOT in_booth"
        rows = self._rows(query, ballot_code)
        return Claim.from_line(rows[0][0]) if rows else None

    def last_signed(self, key: bytes) -> tuple[int, bytes]:
        """The counter and the code of a credential's last remote ballot. 0 if it has none."""
        query = f"""
            SELECT counter, code FROM claims WHERE {self._in_poll} AND credential = ?
            AND in_booth = 0 ORDER BY counter DESC LIMIT 1"""
        return next(iter(self._rows(query, key)), (0, b""))

    def last_counter(self, key: bytes) -> int:
        return self.last_signed(key)[0]

    def has_booth_ballot(self, member: bytes) -> bool:
        """A check-in whose ballot is not in the box is none."""
        return bool(self._rows(f"{self._ballots_of} AND in_booth = 1 LIMIT 1", member))

    def lines(self) -> Iterator[bytes]:
        """The roll, as the registrar's file has it."""
        entries = "SELECT line FROM roll_entries WHERE (number > 0) = ? ORDER BY number"
        yield from (line for (line,) in self._run(entries, False))
        yield from (credential_line(*row) for row in self.first_credentials())
        yield from (line for (line,) in self._run(entries, True))

    def first_credentials(self) -> Iterator[tuple[bytes, str]]:
        return self._run("SELECT key, style FROM credentials WHERE entry = 0 ORDER BY key")

    def claim_lines(self) -> Iterator[bytes]:
        query = f"""
            SELECT line FROM claims WHERE {self._in_poll} AND NOT in_booth
            ORDER BY credential, in_booth, counter"""
        return (line for (line,) in self._run(query))

    def facts(self) -> RollFacts | None:
        if (digest := self.digest) is None:
            return None
        changes = Counter(dict(self._rows("SELECT change, count(*) FROM roll_entries GROUP BY 1")))
        [(members,)] = self._rows("SELECT count(*) FROM credentials WHERE is_valid")
        [(missing, remote, in_booth, superseded)] = self._rows(
            f"""SELECT total(state IS NULL), total(state = ?1 AND NOT in_booth),
                total(state = ?1 AND in_booth), total(state != ?1)
            FROM claims NOT INDEXED LEFT {self._with_ballots} WHERE {self._in_poll}""",
            BallotState.CAST,
        )
        return RollFacts(
            digest,
            members,
            changes[Change.ADDITION],
            changes[Change.REVOCATION],
            changes[Change.REISSUE],
            changes[Change.CHECK_IN],
            *map(int, (missing, remote, in_booth, superseded)),
        )

    def _insert_credential(self, key: bytes, style_id: str, member: bytes, entry: int) -> bool:
        statement = "INSERT OR IGNORE INTO credentials VALUES (?, ?, ?, ?, 1)"
        return bool(self._run(statement, key, style_id, member, entry).rowcount)

    def _invalidate(self, key: bytes) -> None:
        self._run("UPDATE credentials SET is_valid = 0 WHERE key = ?", key)

    def _has_valid_credential(self, member: bytes) -> bool:
        return bool(self._rows("SELECT 1 FROM credentials WHERE member = ? AND is_valid", member))

    def _add_entry(self, number: int, change: Change | None, digest: bytes, line: bytes) -> None:
        self._run("INSERT INTO roll_entries VALUES (?, ?, ?, ?)", number, change, digest, line)

    def _entry_digest(self, number: int) -> bytes | None:
        rows = self._rows("SELECT digest FROM roll_entries WHERE number = ?", number)
        return rows[0][0] if rows else None

    def _last_entry(self) -> tuple[int, bytes]:
        query = "SELECT number, digest FROM roll_entries ORDER BY number DESC LIMIT 1"
        return next(iter(self._rows(query)), (0, b""))

    def _insert_claim(self, code: bytes, key: bytes, counter: int, line: bytes | None) -> bool:
        row = *self._poll, code, key, counter, line is None, line
        statement = f"INSERT OR IGNORE INTO claims VALUES ({', '.join('?' * len(row))})"
        return bool(self._run(statement, *row).rowcount)

    def _ballots(self, member: bytes, *, latest_only: bool) -> list[MemberBallot]:
        query = self._ballots_of
        if latest_only:
            query = f"""
                {query} AND in_booth = 1 UNION ALL {query} AND in_booth = 0 AND counter >= (
                    SELECT max(counter) - 1 FROM claims
                    WHERE {self._in_poll} AND credential = key AND in_booth = 0)"""
        return [
            MemberBallot(code, bool(in_booth), bool(is_valid), counter)
            for code, in_booth, is_valid, counter in self._rows(query, member)
        ]

    def _credential(self, condition: str, value: bytes) -> Credential | None:
        query = f"SELECT key, style, member, is_valid FROM credentials {condition}"
        for key, style_id, member, is_valid in self._rows(query, value):
            return Credential(key, style_id, member, bool(is_valid))
        return None

    def _rows(self, query: str, *values: object) -> list[Any]:
        return self._run(query, *values).fetchall()
