"""Accepts remote ballots. The cheapest checks come first."""

import re
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from ballotmesh.protocol.log.receipts import Receipt
from ballotmesh.protocol.roll.claims import Claim
from ballotmesh.protocol.roll.nonce_proof import folded_pad
from ballotmesh.protocol.roll.rules import Credential, Grant
from ballotmesh.protocol.roll.votes import is_style_of
from ballotmesh.roles.officer.election import KEYED, Election, Phase
from ballotmesh.roles.officer.polling.box import BallotBox
from ballotmesh.roles.officer.polling.closing_point import is_closing
from ballotmesh.roles.officer.polling.entitlements import (
    Entitlement,
    Reason,
    RefusedError,
    named_grant,
    valid_credential,
    why_not_cast,
)
from ballotmesh.roles.officer.polling.log import PollLog
from ballotmesh.suites import BallotError, BallotState, EncryptedBallot
from ballotmesh.suites.base.ballot import VOTING_PAGE
from ballotmesh.support import limits
from ballotmesh.support.errors import InputError
from ballotmesh.support.language import N_

__all__ = ["Hours", "Reason", "RefusedError", "RemoteBox", "Submission", "Superseded"]

SOURCE = "voting page"
# For this long, a second device can fetch a ballot.
CHECK_WINDOW_S = 30 * 60
# An id is published, so a voter must not be free to write in it.
_BALLOT_ID = re.compile(r"remote-[0-9a-f]{32}")
_CLOCK_SLACK_S = 24 * 60 * 60


class Superseded(StrEnum):
    """Why a ballot that was cast and stored no longer counts."""

    REPLACED = "replaced"
    CANCELLED = "cancelled"
    VOTED_IN_BOOTH = "voted-in-booth"
    VOTED_ON_PAPER = "voted-on-paper"
    WITHDRAWN = "withdrawn"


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
        phases = (Phase.READY, Phase.VOTING, Phase.CLOSED) if election.is_lone else KEYED
        election.require("serve the voting page", *phases)
        election.require_roll("serve the voting page")
        self.election, self.clock = election, clock
        self.code_seed = election.scheme.first_code_seed(VOTING_PAGE)
        self._box = BallotBox(election)
        self._roll, self._tables = election.roll, election.store
        self._manifest = election.scheme.manifest
        # A repeated ballot must not get a receipt for a commit that a killed server never synced.
        # A meeting's server does this once for all its polls.
        if election.is_lone:
            self._tables.sync()
        PollLog(election).begin()
        if hours:
            self.set_hours(hours)

    @property
    def hours(self) -> Hours:
        """Voters are told the ballot's own end, so it holds until the officer moves it."""
        opens_at, closes_at = self._tables.poll.hours()
        if closes_at is None and (stated := self._manifest.end):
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
        if phase is Phase.ABANDONED:
            message = N_("This poll was withdrawn. None of its ballots will be counted.")
            return RefusedError(Reason.WITHDRAWN_POLL, message)
        is_late = closes_at is not None and at >= closes_at
        if phase not in (Phase.READY, Phase.VOTING) or is_late or is_closing(self.election):
            return RefusedError(Reason.CLOSED, N_("Voting has closed."))
        if phase is Phase.READY:
            return RefusedError(Reason.NOT_OPEN, N_("Voting has not opened yet."))
        return None

    def entitlements(self, key: bytes) -> list[Entitlement]:
        """Their own vote, and then each that they hold as a proxy, open or not."""
        roll = self._roll.in_force
        voter = valid_credential(roll, key)
        own = [grant for grant in roll.grants_of(voter.member) if not grant.slip][-1]
        return [self._entitlement(voter, one) for one in (own, *roll.proxies_held(voter.member))]

    def require_open(self, key: bytes, at: float, grant: int = 0) -> None:
        """After the close, the refusal says which ballot stands."""
        if shut := self.why_shut(at):
            raise self._with_what_stands(shut, key, grant) if shut.reason is Reason.CLOSED else shut

    def why_superseded(self, claim: Claim) -> Superseded | None:
        """Of a stored ballot. Its receipt says only that it is stored, and not that it counts."""
        is_withdrawn = self.election.phase is Phase.ABANDONED
        if not is_withdrawn and self._tables.box.state_of(claim.ballot_code) == BallotState.CAST:
            return None
        if (vote := self._roll.claimant(claim.ballot_code)) is None:
            return None
        if is_withdrawn:
            return Superseded.WITHDRAWN
        if not (
            vote.signer and vote.signer.is_valid and self._roll.in_force.is_member(vote.member)
        ):
            return Superseded.CANCELLED
        if self._roll.is_on_paper(vote.member):
            return Superseded.VOTED_ON_PAPER
        in_booth = self._roll.has_booth_ballot(vote.member)
        return Superseded.VOTED_IN_BOOTH if in_booth else Superseded.REPLACED

    def admit(self, claim: Claim, at: float) -> Receipt | None:
        """All that can be judged without the ballot. One that is stored gets its receipt again.

        That holds even after the close, for a voter whose first answer was lost.
        """
        is_stored = self._is_stored(claim)
        if not is_stored:
            self._require_room(claim, at)
        if not claim.is_signed(self.election.certificate):
            raise RefusedError(
                Reason.WRONG_SIGNATURE, N_("The ballot is not signed with that code.")
            )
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
        message = N_("No such ballot was stored in the last %(minutes)s minutes.")
        raise RefusedError(Reason.NO_SUCH_BALLOT, message, values={"minutes": CHECK_WINDOW_S // 60})

    def _entitlement(self, voter: Credential, grant: Grant) -> Entitlement:
        roll = self._roll.in_force
        owner, standing = roll.owner(grant.member), self._last_receipt(voter.key, grant.entry)
        refusal = why_not_cast(self._roll, self._manifest, voter, grant)
        return Entitlement(
            grant.entry,
            grant.slip,
            self._manifest.style_for_group(owner.group),
            roll.shown_weight(owner.key),
            standing,
            not (standing or refusal) and self._has_counting_ballot(grant.member),
            refusal,
        )

    def _has_counting_ballot(self, member: bytes) -> bool:
        return any(ballot.counts for ballot in self._roll.latest_ballots_of(member))

    def _last_receipt(self, key: bytes, grant: int) -> Receipt | None:
        counter, code = self._roll.last_signed(key, grant)
        return self._receipt_for(Claim(key, counter, code)) if counter else None

    def _owner_of_vote(self, key: bytes, entry: int) -> Credential:
        """Raises RefusedError unless that credential can cast the vote that the grant is of."""
        roll = self._roll.in_force
        voter = valid_credential(roll, key)
        grant = named_grant(roll, voter, entry)
        if refusal := why_not_cast(self._roll, self._manifest, voter, grant):
            raise refusal
        return roll.owner(grant.member)

    def _with_what_stands(self, closed: RefusedError, key: bytes, grant: int) -> RefusedError:
        try:
            self._owner_of_vote(key, grant)
        except RefusedError as refusal:
            return RefusedError(closed.reason, *closed.sentences, *refusal.sentences)
        if receipt := self._last_receipt(key, grant):
            message = N_("Your earlier ballot stands: the last one cast with this code.")
            return RefusedError(closed.reason, *closed.sentences, message, standing=receipt)
        return RefusedError(
            closed.reason, *closed.sentences, N_("No ballot was cast with this code.")
        )

    def _is_stored(self, claim: Claim) -> bool:
        if self._tables.remote.counter_of(claim.ballot_code) != claim.counter:
            return False
        stored = self._roll.claim(claim.ballot_code)
        return not stored or (stored.credential, stored.grant) == (claim.credential, claim.grant)

    def _require_room(self, claim: Claim, at: float) -> Credential:
        """Returns the member whose vote it is."""
        self.require_open(claim.credential, at, claim.grant)
        owner = self._owner_of_vote(claim.credential, claim.grant)
        if claim.state is BallotState.CHALLENGED:
            if self._tables.remote.challenges_by(claim.credential) >= limits.MAX_VOTER_CHALLENGES:
                message = N_("A code can test only %(most)s ballots. You can still vote.")
                values = {"most": limits.MAX_VOTER_CHALLENGES}
                raise RefusedError(Reason.TOO_MANY_BALLOTS, message, values=values)
        # Were a counter free to jump, whoever once had a code could make its last ballot.
        elif claim.counter != self._roll.last_counter(claim.credential, claim.grant) + 1:
            message = N_(
                "Another ballot was cast with this code meanwhile. Start again to replace it."
            )
            raise RefusedError(Reason.WRONG_COUNTER, message)
        elif claim.counter > limits.MAX_VOTER_BALLOTS:
            message = N_("This code has cast too many ballots. Ask the registrar for a new one.")
            raise RefusedError(Reason.TOO_MANY_BALLOTS, message)
        return owner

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
            owner = self._require_room(claim, submission.arrived_at)
            if isinstance(ballot, BallotError):
                raise ballot
            self._deposit(submission, ballot, owner)
        except RefusedError as refusal:
            return refusal
        except BallotError as error:
            cause = ": ".join(filter(None, (error.place, error.cause)))
            self._box.note_refusal(SOURCE, cause)
            # Translators: the cause is technical, and in English.
            message = N_("The ballot is not valid: %(cause)s.")
            return RefusedError(Reason.INVALID_BALLOT, message, values={"cause": cause})
        return None

    def _deposit(self, submission: Submission, ballot: EncryptedBallot, owner: Credential) -> None:
        claim = submission.claim
        if not is_style_of(ballot.style_id, owner.group, self._manifest):
            raise BallotError("ballot-style", "this code has another style of ballot")
        self._box.add_device(VOTING_PAGE)
        if not self._box.deposit(ballot, claim.state, SOURCE, submission.nonce, claim):
            raise BallotError("copied-ballot", "it is in the box already, and is not yours")
        self._tables.remote.add_arrival(ballot.code, claim.counter, self.clock())
        if claim.state is BallotState.CHALLENGED:
            # Only counted: a challenged ballot is opened, so nothing may say whose it was.
            self._tables.remote.count_challenge(claim.credential)

    def _receipt_for(self, claim: Claim) -> Receipt:
        point = self._tables.log.point_of(claim.ballot_code)
        return Receipt.issue(self.election.certificate, self.election.signer, claim, point)
