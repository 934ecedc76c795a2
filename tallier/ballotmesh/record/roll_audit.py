"""The roll and the voters' claims in a record, and the check that each ballot has its voter."""

from collections.abc import Iterable, Iterator
from itertools import count, islice

from ballotmesh.protocol import Certificate
from ballotmesh.protocol.roll.claims import Claim
from ballotmesh.protocol.roll.rules import RollFacts
from ballotmesh.store.ledger import BallotSummary, Ledger
from ballotmesh.store.roll import RollBook
from ballotmesh.suites import BallotScheme, BallotState
from ballotmesh.suites.base import record_names as names
from ballotmesh.suites.base.problems import CheckError, ballot_named, parsing
from ballotmesh.suites.base.record_source import RecordSource
from ballotmesh.support import limits
from ballotmesh.support.errors import InputError
from ballotmesh.support.progress import Progress

_ROLL, _CLAIMS = "roll", "claims"
# Long lists are cut into files, so that a reader holds only one at a time.
_LINES_IN_FILE = 5_000


def roll_files(book: RollBook) -> Iterator[tuple[str, bytes]]:
    for kind, lines in ((_ROLL, book.lines()), (_CLAIMS, book.claim_lines())):
        for number in count(1):
            if not (data := b"".join(islice(lines, _LINES_IN_FILE))):
                break
            yield _file_name(kind, number), data


def has_roll(source: RecordSource) -> bool:
    """Known before the charter is read. Without a roll, `audit_roll` fails before any ballot."""
    return source.has(names.extra(_file_name(_ROLL, 1)))


def audit_roll(
    source: RecordSource,
    scheme: BallotScheme,
    certificate: Certificate,
    ledger: Ledger,
    progress: Progress,
) -> RollFacts | None:
    """None if the charter names no registrar. Raises CheckError."""
    if not certificate.charter.terms.registrar_key:
        return None
    audit = _Audit(ledger, certificate)
    audit.take_roll(_lines(source, _ROLL), scheme)
    audit.take_claims(_lines(source, _CLAIMS))
    audit.check_ballots(progress)
    audit.check_members()
    return audit.book.facts()


class _Audit:
    def __init__(self, ledger: Ledger, certificate: Certificate) -> None:
        self._ledger, self._certificate, self.book = ledger, certificate, ledger.roll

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

    def check_ballots(self, progress: Progress) -> None:
        total = sum(map(self._ledger.count, BallotState))
        for done, ballot in enumerate(self._ledger.summaries(), 1):
            self._check_ballot(ballot)
            progress("Checking the voters", done, total)
        if self._ledger.lacks_claimed_ballot():
            detail = "a voter signed a ballot that is not in the record"
            raise CheckError("revoting", names.extra(_CLAIMS), detail)

    def check_members(self) -> None:
        for member in self._ledger.members_with_claims():
            for code, _, counts in self.book.ballots_of(member):
                due = BallotState.CAST if counts else BallotState.WITHHELD
                if self._ledger.state_of(code) is not due:
                    detail = (
                        "it is the one that counts for its voter, but it is not counted"
                        if counts
                        else "it was replaced or cancelled, so it must be withheld"
                    )
                    raise CheckError("revoting", ballot_named(self._ledger.id_of(code)), detail)

    def _check_ballot(self, ballot: BallotSummary) -> None:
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
