"""The roll in a database, with its one set of rules for the registrar, the box and the auditor."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from ballotmesh.model.manifest import Manifest
from ballotmesh.protocol import Certificate
from ballotmesh.protocol.roll.claims import Claim
from ballotmesh.protocol.roll.entries import (
    Amendment,
    Change,
    Heading,
    credential_in,
    credential_line,
    credentials_digest,
)
from ballotmesh.protocol.wire import signature_holds
from ballotmesh.suites import BallotState
from ballotmesh.support import limits
from ballotmesh.support.errors import InputError
from ballotmesh.support.spelling import quote

# Part of a released migration of every database that holds a roll, and so never to be edited.
ROLL_TABLES = (
    # Entry 0 is the heading, and the others are the amendments.
    """CREATE TABLE roll_entries (
        number INTEGER PRIMARY KEY, change TEXT, digest BLOB NOT NULL, line BLOB NOT NULL)""",
    """CREATE TABLE credentials (
        key BLOB PRIMARY KEY, style TEXT NOT NULL, member BLOB NOT NULL, entry INTEGER NOT NULL,
        is_valid INTEGER NOT NULL) WITHOUT ROWID""",
    "CREATE INDEX credentials_by_member ON credentials (member)",
    # A check-in has no line, and its counter is its number among the amendments.
    """CREATE TABLE claims (
        code BLOB PRIMARY KEY, credential BLOB NOT NULL REFERENCES credentials,
        counter INTEGER NOT NULL, in_booth INTEGER NOT NULL, line BLOB,
        UNIQUE (credential, in_booth, counter))""",
)
# CROSS JOIN fixes the order of the loops, so that each is a search of an index.
_BALLOTS_OF = """
    SELECT code, in_booth, in_booth OR is_valid AS is_eligible, counter FROM credentials
    CROSS JOIN claims ON credential = key CROSS JOIN ballots USING (code) WHERE member = ?1"""
_RANKING = "ORDER BY in_booth DESC, is_eligible DESC, counter DESC"


class Credential(NamedTuple):
    key: bytes
    style_id: str
    # The member's first credential, which stands for them through every reissue.
    member: bytes
    is_valid: bool


@dataclass(frozen=True)
class RollFacts:
    # Of the last amendment, and so of the whole roll.
    digest: bytes
    # Those who may vote.
    members: int
    extensions: int
    revocations: int
    reissues: int
    check_ins: int
    # Check-ins whose ballots are not in the box.
    missing_booth_ballots: int
    # Ballots that count.
    remote: int
    in_booth: int
    # Ballots that were cast, and then replaced or cancelled.
    superseded: int


class RollBook:
    """`run` executes SQL where there are ROLL_TABLES and a table `ballots` of codes and states."""

    def __init__(self, run: Callable[..., sqlite3.Cursor]) -> None:
        self._run = run

    @property
    def digest(self) -> bytes | None:
        """None until there is a roll."""
        rows = self._rows("SELECT digest FROM roll_entries ORDER BY number DESC LIMIT 1")
        return rows[0][0] if rows else None

    def take(
        self, lines: Iterable[bytes], certificate: Certificate, manifest: Manifest
    ) -> Iterator[bytes]:
        """Checks and stores what is new, and yields each member whom a new amendment concerns.

        After an InputError, the caller must undo its transaction.
        """
        reading = _Numbered(lines)
        try:
            digest = self._take_credentials(reading, certificate, manifest)
            for number, line in enumerate(reading, 1):
                if number > limits.MAX_AMENDMENTS:
                    raise InputError(f"is past the limit of {limits.MAX_AMENDMENTS:,} amendments")
                amendment = Amendment.from_line(line)
                digest = amendment.digest_after(digest)
                if not self._has_entry(number, digest):
                    _require_signed(amendment.signature, digest, certificate)
                    yield self.amend(amendment, manifest)
        except InputError as error:
            cause = ": ".join(filter(None, (error.place, error.cause)))
            raise InputError(cause, error.source, f"line {max(reading.count, 1)}") from None

    def begin(self, heading: Heading) -> None:
        self._add_entry(0, None, heading.digest, heading.to_line())

    def enrol(self, key: bytes, style_id: str, entry: int = 0, member: bytes = b"") -> None:
        statement = "INSERT OR IGNORE INTO credentials VALUES (?, ?, ?, ?, 1)"
        if not self._run(statement, key, style_id, member or key, entry).rowcount:
            raise InputError("the credential is on the roll already")

    def amend(self, amendment: Amendment, manifest: Manifest) -> bytes:
        """Its signature is the caller's to check. Returns the member whom it concerns."""
        query = "SELECT number + 1, digest FROM roll_entries ORDER BY number DESC LIMIT 1"
        [(number, previous)] = self._rows(query)
        if amendment.change is Change.ADDITION:
            _require_style(amendment.style, manifest)
            self.enrol(amendment.credential, amendment.style, number)
        credential = self.credential(amendment.credential)
        if credential is None or not credential.is_valid:
            raise InputError(f"the {amendment.change} names no valid credential")
        if amendment.change in (Change.REVOCATION, Change.REISSUE):
            self._run("UPDATE credentials SET is_valid = 0 WHERE key = ?", credential.key)
        if amendment.change is Change.REISSUE:
            self.enrol(amendment.successor, credential.style_id, number, credential.member)
        if amendment.change is Change.CHECK_IN:
            self._add_claim(amendment.ballot_code, credential.key, number, None)
        digest = amendment.digest_after(previous)
        self._add_entry(number, amendment.change, digest, amendment.to_line())
        return credential.member

    def add_claim(self, claim: Claim) -> None:
        self._add_claim(claim.ballot_code, claim.credential, claim.counter, claim.to_line())

    def credential(self, key: bytes) -> Credential | None:
        return self._credential("WHERE key = ?", key)

    def claimant(self, ballot_code: bytes) -> Credential | None:
        """Who signed that ballot, or was checked in with it."""
        return self._credential("JOIN claims ON credential = key WHERE code = ?", ballot_code)

    def claim(self, ballot_code: bytes) -> Claim | None:
        rows = self._rows("SELECT line FROM claims WHERE code = ? AND NOT in_booth", ballot_code)
        return Claim.from_line(rows[0][0]) if rows else None

    def last_counter(self, key: bytes) -> int:
        query = "SELECT max(counter) FROM claims WHERE credential = ? AND in_booth = 0"
        return self._rows(query, key)[0][0] or 0

    def ballots_of(self, member: bytes) -> list[tuple[bytes, bool, bool]]:
        """For each of a member's ballots in the box: its code, if from a booth, and if it counts.

        The last from a booth counts, or else the last that a valid credential signed. Nothing
        counts for a member who has no valid credential left.
        """
        return self._ranked(f"{_BALLOTS_OF} {_RANKING}", member)

    def latest_ballots_of(self, member: bytes) -> list[tuple[bytes, bool, bool]]:
        """As `ballots_of`, with only the last two that each credential signed.

        One new ballot or amendment can change the state of no others, so a box that settles after
        each needs only these, and a revote costs the same however many came before it.
        """
        last = "SELECT max(counter) FROM claims WHERE credential = key AND in_booth = 0"
        query = f"""
            {_BALLOTS_OF} AND in_booth = 1 UNION ALL
            {_BALLOTS_OF} AND in_booth = 0 AND counter >= ({last}) - 1 {_RANKING}"""
        return self._ranked(query, member)

    def has_booth_ballot(self, member: bytes) -> bool:
        """A check-in whose ballot is not in the box is none."""
        return bool(self._rows(f"{_BALLOTS_OF} AND in_booth = 1 LIMIT 1", member))

    def lines(self) -> Iterator[bytes]:
        """The roll, as the registrar's file has it."""
        entries = "SELECT line FROM roll_entries WHERE (number > 0) = ? ORDER BY number"
        yield from (line for (line,) in self._run(entries, False))
        yield from (credential_line(*row) for row in self.first_credentials())
        yield from (line for (line,) in self._run(entries, True))

    def first_credentials(self) -> Iterator[tuple[bytes, str]]:
        return self._run("SELECT key, style FROM credentials WHERE entry = 0 ORDER BY key")

    def claim_lines(self) -> Iterator[bytes]:
        query = "SELECT line FROM claims WHERE NOT in_booth ORDER BY credential, counter"
        return (line for (line,) in self._run(query))

    def facts(self) -> RollFacts | None:
        if (digest := self.digest) is None:
            return None
        changes = Counter(dict(self._rows("SELECT change, count(*) FROM roll_entries GROUP BY 1")))
        [(members,)] = self._rows("SELECT count(*) FROM credentials WHERE is_valid")
        [(missing, remote, in_booth, superseded)] = self._rows(
            """SELECT total(state IS NULL), total(state = ?1 AND NOT in_booth),
                total(state = ?1 AND in_booth), total(state != ?1)
            FROM claims LEFT JOIN ballots USING (code)""",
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

    def _take_credentials(
        self, lines: Iterator[bytes], certificate: Certificate, manifest: Manifest
    ) -> bytes:
        heading = Heading.from_bytes(next(lines, b"{}"))
        if heading.key_fingerprint != certificate.key_fingerprint:
            raise InputError("it is the roll of another election")
        if not 0 < heading.credentials <= limits.MAX_MEMBERS:
            raise InputError(f"a roll has 1 to {limits.MAX_MEMBERS:,} members")
        _require_signed(heading.signature, heading.digest, certificate)
        is_new = not self._has_entry(0, heading.digest)

        def credentials() -> Iterator[tuple[bytes, str]]:
            previous = b""
            for key, style_id in map(credential_in, islice(lines, heading.credentials)):
                # Any other order could tell whose each credential is.
                if key <= previous:
                    raise InputError("the credentials are not in rising order")
                _require_style(style_id, manifest)
                if is_new:
                    self.enrol(key, style_id)
                previous = key
                yield key, style_id

        if credentials_digest(credentials()) != heading.credentials_digest:
            raise InputError("the credentials up to here are not those that the registrar signed")
        if is_new:
            self.begin(heading)
        return heading.digest

    def _ranked(self, query: str, member: bytes) -> list[tuple[bytes, bool, bool]]:
        may_vote = self._rows("SELECT 1 FROM credentials WHERE member = ? AND is_valid", member)
        return [
            (code, bool(in_booth), bool(may_vote and is_eligible and rank == 0))
            for rank, (code, in_booth, is_eligible, _) in enumerate(self._rows(query, member))
        ]

    def _has_entry(self, number: int, digest: bytes) -> bool:
        rows = self._rows("SELECT digest FROM roll_entries WHERE number = ?", number)
        if rows and rows[0][0] != digest:
            raise InputError("it contradicts the roll that was taken earlier")
        return bool(rows)

    def _add_entry(self, number: int, change: Change | None, digest: bytes, line: bytes) -> None:
        self._run("INSERT INTO roll_entries VALUES (?, ?, ?, ?)", number, change, digest, line)

    def _add_claim(self, code: bytes, credential: bytes, counter: int, line: bytes | None) -> None:
        statement = "INSERT OR IGNORE INTO claims VALUES (?, ?, ?, ?, ?)"
        if not self._run(statement, code, credential, counter, line is None, line).rowcount:
            raise InputError("that ballot, or that counter, is claimed twice")

    def _credential(self, condition: str, value: bytes) -> Credential | None:
        query = f"SELECT key, style, member, is_valid FROM credentials {condition}"
        for key, style_id, member, is_valid in self._rows(query, value):
            return Credential(key, style_id, member, bool(is_valid))
        return None

    def _rows(self, query: str, *values: object) -> list[Any]:
        return self._run(query, *values).fetchall()


class _Numbered(Iterator[bytes]):
    """Skips empty lines, and knows how many it has read."""

    def __init__(self, lines: Iterable[bytes]) -> None:
        self._lines = iter(lines)
        self.count = 0

    def __next__(self) -> bytes:
        while True:
            line = next(self._lines)
            self.count += 1
            if len(line) > limits.MAX_ROLL_LINE_BYTES:
                raise InputError("it is too long to be a line of a roll")
            if line.strip():
                return line


def _require_signed(signature: bytes, digest: bytes, certificate: Certificate) -> None:
    if not signature_holds(signature, certificate.charter.terms.registrar_key, digest):
        raise InputError("the registrar whom the charter names did not sign it, in this place")


def _require_style(style_id: str, manifest: Manifest) -> None:
    if style_id not in manifest.styles:
        raise InputError(f"the manifest has no ballot style {quote(style_id)}")
