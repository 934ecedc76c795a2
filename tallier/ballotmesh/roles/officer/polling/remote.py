"""Accepts remote ballots. The cheapest checks come first."""

import re
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from ballotmesh.protocol.roll.claims import Claim, Receipt
from ballotmesh.protocol.roll.nonce_proof import folded_pad
from ballotmesh.protocol.roll.rules import Credential
from ballotmesh.roles.officer.election import Election, Phase
from ballotmesh.roles.officer.polling.box import BallotBox
from ballotmesh.suites import BallotError, BallotState, EncryptedBallot
from ballotmesh.suites.base.ballot import VOTING_PAGE
from ballotmesh.support import limits
from ballotmesh.support.errors import BallotmeshError, InputError

SOURCE = "voting page"
# For this long, a second device can fetch a ballot.
CHECK_WINDOW_S = 30 * 60
# An id is published, so a voter must not be free to write in it.
_BALLOT_ID = re.compile(r"remote-[0-9a-f]{32}")
_CLOCK_SLACK_S = 24 * 60 * 60


class Reason(StrEnum):
    NOT_OPEN = "not-open"
    CLOSED = "closed"
    UNKNOWN_CREDENTIAL = "unknown-credential"
    WITHDRAWN_CREDENTIAL = "withdrawn-credential"
    WRONG_SIGNATURE = "wrong-signature"
    VOTED_IN_BOOTH = "voted-in-booth"
    WRONG_COUNTER = "wrong-counter"
    TOO_MANY_BALLOTS = "too-many-ballots"
    INVALID_BALLOT = "invalid-ballot"
    NO_SUCH_BALLOT = "no-such-ballot"


class Superseded(StrEnum):
    """Why a ballot that was cast and stored no longer counts."""

    REPLACED = "replaced"
    CANCELLED = "cancelled"
    VOTED_IN_BOOTH = "voted-in-booth"


class RefusedError(BallotmeshError):
    """Nothing was stored. The reason is for programs, and the message for the voter."""

    def __init__(self, reason: Reason, message: str, standing: Receipt | None = None) -> None:
        super().__init__(message)
        self.reason = reason
        # After the close: of the voter's ballot that counts.
        self.standing = standing


class Hours(NamedTuple):
    """In Unix seconds. Without a time, the officer opens or closes the poll."""

    opens_at: float | None = None
    closes_at: float | None = None


@dataclass(frozen=True)
class Submission:
    claim: Claim
    data: bytes = field(repr=False)
    # Only a challenged ballot brings its nonce.
    nonce: bytes = field(repr=False)
    arrived_at: float


class RemoteBox:
    """Any thread may use it."""

    def __init__(
        self, election: Election, hours: Hours | None = None, clock: Callable[[], float] = time.time
    ) -> None:
        election.require("serve the voting page", Phase.READY, Phase.VOTING, Phase.CLOSED)
        election.require_roll("serve the voting page")
        self.election, self.clock = election, clock
        self.code_seed = election.scheme.first_code_seed(VOTING_PAGE)
        self._box = BallotBox(election)
        self._roll, self._tables = election.roll, election.store
        # A repeated ballot must not get a receipt for a commit that a killed server never synced.
        self._tables.sync()
        if hours:
            self.set_hours(hours)

    @property
    def hours(self) -> Hours:
        """Voters are told the ballot's own end, so it holds until the officer moves it."""
        opens_at, closes_at = self._tables.poll.hours()
        if closes_at is None and (stated := self.election.manifest.end):
            closes_at = stated.timestamp()
        return Hours(opens_at, closes_at)

    def set_hours(self, hours: Hours) -> None:
        """Stores each time that is given, for this and every later server."""
        with self._tables.transaction():
            self._tables.poll.set_hours(*hours)
            opens_at, closes_at = self.hours
            if opens_at is not None and closes_at is not None and closes_at <= opens_at:
                raise InputError("voting would close before it opens; give --opens and --closes")

    def keep_hours(self) -> None:
        opens_at = self.hours.opens_at
        if opens_at is not None and opens_at <= self.clock() and self.election.phase is Phase.READY:
            self._box.open()

    def why_shut(self, at: float) -> RefusedError | None:
        phase, closes_at = self.election.phase, self.hours.closes_at
        if phase not in (Phase.READY, Phase.VOTING) or (closes_at is not None and at >= closes_at):
            return RefusedError(Reason.CLOSED, "Voting has closed.")
        if phase is Phase.READY:
            return RefusedError(Reason.NOT_OPEN, "Voting has not opened yet.")
        return None

    def voter(self, key: bytes, at: float) -> Credential:
        """One who may vote now."""
        if shut := self.why_shut(at):
            raise self._with_what_stands(shut, key) if shut.reason is Reason.CLOSED else shut
        return self._eligible(key)

    def last_receipt(self, key: bytes) -> Receipt | None:
        """For a voter who has lost it."""
        counter, code = self._roll.last_signed(key)
        return self._receipt_for(Claim(key, counter, code)) if counter else None

    def why_superseded(self, claim: Claim) -> Superseded | None:
        """Of a stored ballot. Its receipt says only that it is stored, and not that it counts."""
        if claim.state is BallotState.CHALLENGED:
            return None
        try:
            self._eligible(claim.credential)
        except RefusedError as refusal:
            in_booth = refusal.reason is Reason.VOTED_IN_BOOTH
            return Superseded.VOTED_IN_BOOTH if in_booth else Superseded.CANCELLED
        is_last = claim.counter == self._roll.last_counter(claim.credential)
        return None if is_last else Superseded.REPLACED

    def admit(self, claim: Claim, at: float) -> Receipt | None:
        """All that can be judged without the ballot. One that is stored gets its receipt again.

        That holds even after the close, for a voter whose first answer was lost.
        """
        is_stored = self._is_stored(claim)
        if not is_stored:
            self._require_room(claim, at)
        if not claim.is_signed(self.election.certificate):
            raise RefusedError(Reason.WRONG_SIGNATURE, "The ballot is not signed with that code.")
        return self._receipt_for(claim) if is_stored else None

    def take(self, submissions: Sequence[Submission]) -> list[Receipt | RefusedError]:
        """For submissions that `admit` has passed: one check of all proofs, and one commit."""
        checked = self.election.scheme.check([submission.data for submission in submissions])
        ballots = list(map(self._judge, submissions, checked))
        with self._tables.transaction():
            refusals = list(map(self._store, submissions, ballots))
        # Only now is the commit on the disk.
        return [
            refusal or self._receipt_for(submission.claim)
            for submission, refusal in zip(submissions, refusals, strict=True)
        ]

    def recent_ballot(self, code: bytes) -> tuple[bytes, Receipt]:
        """For a second device. It does not tell whether the voter has voted again since."""
        if found := self._tables.remote.ballot_since(code, self.clock() - CHECK_WINDOW_S):
            data, counter = found
            return data, self._receipt_for(Claim(b"", counter, code))
        message = f"No such ballot was stored in the last {CHECK_WINDOW_S // 60} minutes."
        raise RefusedError(Reason.NO_SUCH_BALLOT, message)

    def _eligible(self, key: bytes) -> Credential:
        credential = self._roll.credential(key)
        if credential is None:
            message = "This code is not on the roll. Check it against your letter."
            raise RefusedError(Reason.UNKNOWN_CREDENTIAL, message)
        if not credential.is_valid:
            message = (
                "This code was withdrawn, and no ballot cast with it counts. "
                "Use your latest letter, or ask the registrar."
            )
            raise RefusedError(Reason.WITHDRAWN_CREDENTIAL, message)
        if self._roll.has_booth_ballot(credential.member):
            message = "You have voted in a booth, and that is the ballot that counts."
            raise RefusedError(Reason.VOTED_IN_BOOTH, message)
        return credential

    def _with_what_stands(self, closed: RefusedError, key: bytes) -> RefusedError:
        try:
            self._eligible(key)
        except RefusedError as refusal:
            return RefusedError(closed.reason, f"{closed} {refusal}")
        if receipt := self.last_receipt(key):
            message = f"{closed} Your earlier ballot stands: the last one cast with this code."
            return RefusedError(closed.reason, message, receipt)
        return RefusedError(closed.reason, f"{closed} No ballot was cast with this code.")

    def _is_stored(self, claim: Claim) -> bool:
        if self._tables.remote.counter_of(claim.ballot_code) != claim.counter:
            return False
        stored = self._roll.claimant(claim.ballot_code)
        return stored is None or stored.key == claim.credential

    def _require_room(self, claim: Claim, at: float) -> Credential:
        credential = self.voter(claim.credential, at)
        if claim.state is BallotState.CHALLENGED:
            if self._tables.remote.challenges_by(credential.key) >= limits.MAX_VOTER_CHALLENGES:
                message = f"A code can test only {limits.MAX_VOTER_CHALLENGES} ballots."
                raise RefusedError(Reason.TOO_MANY_BALLOTS, f"{message} You can still vote.")
        # Were a counter free to jump, whoever once had a code could make its last ballot.
        elif claim.counter != self._roll.last_counter(credential.key) + 1:
            message = "Another ballot was cast with this code meanwhile. Start again to replace it."
            raise RefusedError(Reason.WRONG_COUNTER, message)
        elif claim.counter > limits.MAX_VOTER_BALLOTS:
            message = "This code has cast too many ballots. Ask the registrar for a new one."
            raise RefusedError(Reason.TOO_MANY_BALLOTS, message)
        return credential

    def _judge(
        self, submission: Submission, ballot: EncryptedBallot | BallotError
    ) -> EncryptedBallot | BallotError:
        """The checks that need no database, made before other writers are locked out."""
        if isinstance(ballot, BallotError):
            return ballot
        claim, certificate = submission.claim, self.election.certificate
        if ballot.code != claim.ballot_code:
            return BallotError("credential", "it is not the ballot that was signed")
        if ballot.code_seed != self.code_seed or not _BALLOT_ID.fullmatch(ballot.id):
            return BallotError("format", "its id or its code seed is not the voting page's")
        if abs(ballot.timestamp - submission.arrived_at) > _CLOCK_SLACK_S:
            return BallotError("format", "its time is more than a day from now")
        if bool(submission.nonce) != (claim.state is BallotState.CHALLENGED):
            return BallotError("ballot-nonce", "a ballot brings its nonce only if it is challenged")
        if not claim.proves_nonces(certificate, folded_pad(certificate.charter.suite, ballot)):
            return BallotError("nonce-proof", "the proof of knowledge of its nonces is false")
        return ballot

    def _store(
        self, submission: Submission, ballot: EncryptedBallot | BallotError
    ) -> RefusedError | None:
        """Under the write lock, so the poll, the roll and the counter are as it finds them."""
        claim = submission.claim
        if self._is_stored(claim):
            return None
        try:
            credential = self._require_room(claim, submission.arrived_at)
            if isinstance(ballot, BallotError):
                raise ballot
            self._deposit(submission, ballot, credential)
        except RefusedError as refusal:
            return refusal
        except BallotError as error:
            cause = ": ".join(filter(None, (error.place, error.cause)))
            self._box.note_refusal(SOURCE, cause)
            return RefusedError(Reason.INVALID_BALLOT, f"The ballot is not valid: {cause}.")
        return None

    def _deposit(
        self, submission: Submission, ballot: EncryptedBallot, credential: Credential
    ) -> None:
        claim = submission.claim
        if ballot.style_id != credential.style_id:
            raise BallotError("ballot-style", "this code has another style of ballot")
        # A copy is refused here, before its claim is written.
        if self._box.holds(ballot, claim.state):
            raise BallotError("copied-ballot", "it is in the box already, and is not yours")
        self._box.add_device(VOTING_PAGE)
        if claim.state is BallotState.CAST:
            self._roll.add_claim(claim)
        self._box.deposit(ballot, claim.state, SOURCE, submission.nonce)
        self._tables.remote.add_arrival(ballot.code, claim.counter, self.clock())
        if claim.state is BallotState.CHALLENGED:
            # Only counted: a challenged ballot is opened, so nothing may say whose it was.
            self._tables.remote.count_challenge(credential.key)

    def _receipt_for(self, claim: Claim) -> Receipt:
        return Receipt.issue(self.election.certificate, self.election.signer, claim)
