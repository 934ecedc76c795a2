"""The votes that a code can cast in a poll, and why a voter is refused."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from ballotmesh.model.manifest import Manifest, Style
from ballotmesh.protocol.log.receipts import Receipt
from ballotmesh.protocol.roll.rules import Credential, Grant
from ballotmesh.store.roll import RollBook, RollChain
from ballotmesh.support.errors import BallotmeshError
from ballotmesh.support.language import N_


class Reason(StrEnum):
    NOT_OPEN = "not-open"
    CLOSED = "closed"
    WITHDRAWN_POLL = "withdrawn-poll"
    UNKNOWN_CREDENTIAL = "unknown-credential"
    WITHDRAWN_CREDENTIAL = "withdrawn-credential"
    NO_BALLOT = "no-ballot"
    GIVEN_TO_PROXY = "given-to-proxy"
    WRONG_SIGNATURE = "wrong-signature"
    VOTED_IN_BOOTH = "voted-in-booth"
    VOTED_ON_PAPER = "voted-on-paper"
    WRONG_COUNTER = "wrong-counter"
    TOO_MANY_BALLOTS = "too-many-ballots"
    INVALID_BALLOT = "invalid-ballot"
    NO_SUCH_BALLOT = "no-such-ballot"


class RefusedError(BallotmeshError):
    """Nothing was stored. The reason is for programs, and the message for the voter.

    The message is in English. The voting page finds its sentences in the catalogues.
    """

    def __init__(
        self,
        reason: Reason,
        *sentences: str,
        values: Mapping[str, object] | None = None,
        standing: Receipt | None = None,
    ) -> None:
        self.reason, self.sentences, self.values = reason, sentences, values or {}
        super().__init__(" ".join(sentences) % self.values)
        # After the close: of the voter's ballot that counts.
        self.standing = standing


@dataclass(frozen=True)
class Entitlement:
    """One vote: the member's own, or one that they hold as a proxy."""

    # What its claims name.
    grant: int
    # The number on the registrar's slip. 0 for their own.
    proxy: int
    style: Style | None
    # Empty if the roll has no weights.
    weight: str
    # Of the last ballot that this code cast for it.
    standing: Receipt | None
    # An earlier holder's ballot counts, until this code casts one.
    replaces: bool
    # Why it cannot be cast, even while the poll is open.
    refusal: RefusedError | None

    @property
    def cast(self) -> int:
        return self.standing.counter if self.standing else 0


class MemberSummary(NamedTuple):
    """A member, apart from any poll."""

    group: str
    weight: str
    # Whether a proxy holds their own vote.
    is_given: bool
    # The numbers of the slips of those that they hold.
    proxies: list[int]


def member_of(roll: RollChain, key: bytes) -> MemberSummary:
    if roll.digest is None:
        raise RefusedError(Reason.NOT_OPEN, N_("The list of members has not arrived yet."))
    voter = valid_credential(roll, key)
    is_given = bool(roll.grant_of(voter.member).slip)
    slips = [grant.slip for grant in roll.proxies_held(voter.member)]
    return MemberSummary(voter.group, roll.shown_weight(key), is_given, slips)


def valid_credential(roll: RollChain, key: bytes) -> Credential:
    credential = roll.credential(key)
    if credential is None:
        message = N_("This code is not on the roll. Check it against your letter.")
        raise RefusedError(Reason.UNKNOWN_CREDENTIAL, message)
    if not credential.is_valid:
        message = N_(
            "This code was withdrawn, and no ballot cast with it counts. "
            "Use your latest letter, or ask the registrar."
        )
        raise RefusedError(Reason.WITHDRAWN_CREDENTIAL, message)
    return credential


def named_grant(roll: RollChain, voter: Credential, entry: int) -> Grant:
    """The one that a claim names. It may have ended."""
    if (grant := roll.grant_to(voter.member, entry)) is None:
        raise _moved()
    return grant


def why_not_cast(
    book: RollBook, manifest: Manifest, voter: Credential, grant: Grant
) -> RefusedError | None:
    roll, is_own = book.in_force, not grant.slip
    if (present := roll.grant_of(grant.member)) != grant:
        message = N_("You have given your vote to a proxy. The registrar can move it back.")
        return RefusedError(Reason.GIVEN_TO_PROXY, message) if is_own and present.slip else _moved()
    if manifest.style_for_group(roll.owner(grant.member).group) is None:
        own = N_("Your group has no ballot in this poll.")
        held = N_("That member's group has no ballot in this poll.")
        return RefusedError(Reason.NO_BALLOT, own if is_own else held)
    if book.is_on_paper(grant.member):
        own = N_("You have voted on paper, and that is the ballot that counts.")
        held = N_("That vote was cast on paper, and that is the ballot that counts.")
        return RefusedError(Reason.VOTED_ON_PAPER, own if is_own else held)
    if book.has_booth_ballot(grant.member):
        own = N_("You have voted in a booth, and that is the ballot that counts.")
        held = N_("That vote was cast in a booth, and that is the ballot that counts.")
        return RefusedError(Reason.VOTED_IN_BOOTH, own if is_own else held)
    if book.is_past_cap(voter, grant.member):
        message = N_(
            "In this poll, you have already voted for as many other members as a proxy may."
        )
        return RefusedError(Reason.TOO_MANY_BALLOTS, message)
    return None


def _moved() -> RefusedError:
    message = N_("The registrar has moved that vote meanwhile. Start again.")
    return RefusedError(Reason.GIVEN_TO_PROXY, message)
