"""The roll and the voters' claims in a record, and the check that each ballot has its voter."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import count, islice
from typing import NamedTuple

from ballotmesh import limits
from ballotmesh.ballots import BallotScheme, BallotState
from ballotmesh.crypto import Element
from ballotmesh.errors import InputError
from ballotmesh.protocol import Certificate
from ballotmesh.record import names
from ballotmesh.record.report import CheckError, ballot_named, parsing
from ballotmesh.record.source import RecordSource
from ballotmesh.roll import Claim, RollBook, RollFacts
from ballotmesh.roll.book import ROLL_TABLES
from ballotmesh.roll.nonce_proof import folded_pad

_ROLL, _CLAIMS = "roll", "claims"
# Long lists are cut into files, so that a reader holds only one at a time.
_LINES_IN_FILE = 5_000


def roll_files(book: RollBook) -> Iterator[tuple[str, bytes]]:
    for kind, lines in ((_ROLL, book.lines()), (_CLAIMS, book.claim_lines())):
        for number in count(1):
            if not (data := b"".join(islice(lines, _LINES_IN_FILE))):
                break
            yield _file_name(kind, number), data


class Outline(NamedTuple):
    id: str
    code: bytes
    style_id: str
    state: BallotState | None
    folded_pad: Element


@dataclass(frozen=True)
class Outliner:
    """One worker's share: all that the audit needs of some ballots whose proofs have passed."""

    scheme: BallotScheme

    def __call__(self, ballots: Sequence[bytes]) -> list[Outline]:
        suite = self.scheme.context.suite
        return [
            Outline(
                ballot.id, ballot.code, ballot.style_id, ballot.state, folded_pad(suite, ballot)
            )
            for ballot in map(self.scheme.read, ballots)
        ]


def audit_roll(
    source: RecordSource,
    scheme: BallotScheme,
    certificate: Certificate,
    outlines: Callable[[], Iterable[Outline]],
) -> RollFacts | None:
    """None if the charter names no registrar. Raises CheckError."""
    if not certificate.charter.terms.registrar_key:
        return None
    # With no name, SQLite spills to a file that it has already deleted.
    with closing(sqlite3.connect("")) as database:
        audit = _Audit(database, certificate)
        audit.take_roll(_lines(source, _ROLL), scheme)
        audit.take_claims(_lines(source, _CLAIMS))
        audit.take_ballots(outlines())
        audit.check_members()
        return audit.book.facts()


def is_claimed(source: RecordSource, ballot_code: bytes) -> bool:
    """For a record that has passed the audit."""
    claims = (Claim.from_line(line) for line in _lines(source, _CLAIMS))
    return any(claim.ballot_code == ballot_code for claim in claims)


class _Audit:
    def __init__(self, database: sqlite3.Connection, certificate: Certificate) -> None:
        for statement in ROLL_TABLES:
            database.execute(statement)
        database.execute("CREATE TABLE ballots (code BLOB PRIMARY KEY, id TEXT, state INTEGER)")
        self._database, self._certificate = database, certificate
        self.book = RollBook(lambda statement, *values: database.execute(statement, values))

    def take_roll(self, lines: Iterable[bytes], scheme: BallotScheme) -> None:
        try:
            for _ in self.book.take(lines, self._certificate, scheme.manifest):
                pass
        except InputError as error:
            raise CheckError("roll", f"{names.extra(_ROLL)}, {error.place}", error.cause) from None

    def take_claims(self, lines: Iterable[bytes]) -> None:
        for number, line in enumerate(lines, 1):
            where = f"{names.extra(_CLAIMS)}, line {number}"
            with parsing(where):
                claim = Claim.from_line(line)
            if self.book.credential(claim.credential) is None:
                raise CheckError("credential", where, "its credential is not on the roll")
            if not claim.is_signed(self._certificate):
                raise CheckError("credential", where, "its credential did not sign it")
            if claim.counter != self.book.last_counter(claim.credential) + 1:
                detail = "this credential's ballots are not numbered 1, 2, 3..."
                raise CheckError("revoting", where, detail)
            with parsing(where):
                self.book.add_claim(claim)

    def take_ballots(self, ballots: Iterable[Outline]) -> None:
        for ballot in ballots:
            self._check_ballot(ballot)
            row = ballot.code, ballot.id, ballot.state
            self._database.execute("INSERT INTO ballots VALUES (?, ?, ?)", row)
        query = "SELECT 1 FROM claims WHERE NOT in_booth AND code NOT IN (SELECT code FROM ballots)"
        if self._database.execute(query).fetchone():
            detail = "a voter signed a ballot that is not in the record"
            raise CheckError("revoting", names.extra(_CLAIMS), detail)

    def check_members(self) -> None:
        members = "SELECT DISTINCT member FROM credentials JOIN claims ON credential = key"
        query = "SELECT id, state FROM ballots WHERE code = ?"
        for (member,) in self._database.execute(members):
            for code, _, counts in self.book.ballots_of(member):
                ballot_id, state = self._database.execute(query, (code,)).fetchone()
                if counts and state != BallotState.CAST:
                    detail = "it is the one that counts for its voter, but it is not counted"
                    raise CheckError("revoting", ballot_named(ballot_id), detail)
                if not counts and state != BallotState.WITHHELD:
                    detail = "it was replaced or cancelled, so it must be withheld"
                    raise CheckError("revoting", ballot_named(ballot_id), detail)

    def _check_ballot(self, ballot: Outline) -> None:
        where, claimant = ballot_named(ballot.id), self.book.claimant(ballot.code)
        if claimant is None:
            if ballot.state is BallotState.CAST:
                detail = "no credential signed it, and the registrar checked nobody in with it"
                raise CheckError("credential", where, detail)
            return
        if ballot.style_id != claimant.style_id:
            raise CheckError("credential", where, "its voter has another style of ballot")
        claim = self.book.claim(ballot.code)
        if claim and not claim.proves_nonces(self._certificate, ballot.folded_pad):
            detail = "its voter has not proved to know its nonces, so it may be a copy"
            raise CheckError("nonce-proof", where, detail)


def _file_name(kind: str, number: int) -> str:
    return f"{kind}/{number:05}.jsonl"


def _lines(source: RecordSource, kind: str) -> Iterator[bytes]:
    for number in count(1):
        if not source.has(name := names.extra(_file_name(kind, number))):
            return
        yield from source.read(name, _LINES_IN_FILE * limits.MAX_ROLL_LINE_BYTES).splitlines()
