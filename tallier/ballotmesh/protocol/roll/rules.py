"""The roll's rules, which are the same for the registrar, the ballot box and the verifier."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from ballotmesh.model.manifest import Manifest
from ballotmesh.protocol import Certificate
from ballotmesh.protocol.roll.claims import Claim
from ballotmesh.protocol.roll.entries import (
    Amendment,
    Change,
    Heading,
    credential_in,
    credentials_digest,
)
from ballotmesh.protocol.wire import signature_holds
from ballotmesh.support import limits
from ballotmesh.support.errors import InputError
from ballotmesh.support.spelling import quote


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
    additions: int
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


class MemberBallot(NamedTuple):
    code: bytes
    in_booth: bool
    # Whether the credential that claimed it is still valid.
    is_valid: bool
    counter: int

    @property
    def is_eligible(self) -> bool:
        return self.in_booth or self.is_valid

    @property
    def rank(self) -> tuple[bool, bool, int]:
        return self.in_booth, self.is_eligible, self.counter


class Roll(ABC):
    """A subclass keeps the entries, the credentials and the claims."""

    @property
    def digest(self) -> bytes | None:
        """None until there is a roll."""
        return self._last_entry()[1] or None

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
        if not self._insert_credential(key, style_id, member or key, entry):
            raise InputError("the credential is on the roll already")

    def amend(self, amendment: Amendment, manifest: Manifest) -> bytes:
        """Its signature is the caller's to check. Returns the member whom it concerns."""
        last, previous = self._last_entry()
        number = last + 1
        if amendment.change is Change.ADDITION:
            _require_style(amendment.style, manifest)
            self.enrol(amendment.credential, amendment.style, number)
        credential = self.credential(amendment.credential)
        if credential is None or not credential.is_valid:
            raise InputError(f"the {amendment.change} names no valid credential")
        if amendment.change in (Change.REVOCATION, Change.REISSUE):
            self._invalidate(credential.key)
        if amendment.change is Change.REISSUE:
            self.enrol(amendment.successor, credential.style_id, number, credential.member)
        if amendment.change is Change.CHECK_IN:
            self._add_claim(amendment.ballot_code, credential.key, number, None)
        digest = amendment.digest_after(previous)
        self._add_entry(number, amendment.change, digest, amendment.to_line())
        return credential.member

    def add_claim(self, claim: Claim) -> None:
        self._add_claim(claim.ballot_code, claim.credential, claim.counter, claim.to_line())

    def ballots_of(self, member: bytes) -> list[tuple[bytes, bool, bool]]:
        """For each of a member's ballots in the box: its code, if from a booth, and if it counts.

        The last from a booth counts, or else the last that a valid credential signed. Nothing
        counts for a member who has no valid credential left.
        """
        return self._judged(member, self._ballots(member, latest_only=False))

    def latest_ballots_of(self, member: bytes) -> list[tuple[bytes, bool, bool]]:
        """As `ballots_of`, with only the last two that each credential signed.

        One new ballot or amendment can change the state of no others, so a box that is updated
        after each needs only these, and a revote costs the same however many came before it.
        """
        return self._judged(member, self._ballots(member, latest_only=True))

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

    def _judged(self, member: bytes, ballots: list[MemberBallot]) -> list[tuple[bytes, bool, bool]]:
        may_vote = self._has_valid_credential(member)
        ranked = sorted(ballots, key=lambda ballot: ballot.rank, reverse=True)
        return [
            (ballot.code, ballot.in_booth, may_vote and ballot.is_eligible and ballot is ranked[0])
            for ballot in ranked
        ]

    def _has_entry(self, number: int, digest: bytes) -> bool:
        stored = self._entry_digest(number)
        if stored not in (None, digest):
            raise InputError("it contradicts the roll that was taken earlier")
        return stored is not None

    def _add_claim(self, code: bytes, credential: bytes, counter: int, line: bytes | None) -> None:
        if not self._insert_claim(code, credential, counter, line):
            raise InputError("that ballot, or that counter, is claimed twice")

    @abstractmethod
    def credential(self, key: bytes) -> Credential | None: ...

    @abstractmethod
    def _insert_credential(self, key: bytes, style_id: str, member: bytes, entry: int) -> bool:
        """False if the key is there already."""

    @abstractmethod
    def _invalidate(self, key: bytes) -> None: ...

    @abstractmethod
    def _has_valid_credential(self, member: bytes) -> bool: ...

    @abstractmethod
    def _add_entry(self, number: int, change: Change | None, digest: bytes, line: bytes) -> None:
        """Entry 0 is the heading, and the others are the amendments."""

    @abstractmethod
    def _entry_digest(self, number: int) -> bytes | None: ...

    @abstractmethod
    def _last_entry(self) -> tuple[int, bytes]:
        """Its number and its digest, which is empty if there is no entry."""

    @abstractmethod
    def _insert_claim(self, code: bytes, key: bytes, counter: int, line: bytes | None) -> bool:
        """A check-in has no line. False if the code, or the key's counter, is there already."""

    @abstractmethod
    def _ballots(self, member: bytes, *, latest_only: bool) -> list[MemberBallot]: ...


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
