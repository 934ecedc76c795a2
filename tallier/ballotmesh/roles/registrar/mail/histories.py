"""What a member is to be told: of the ballots that one code cast for one vote, or of a check-in."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import NamedTuple

from ballotmesh.protocol.return_codes.codebook import COLUMNS
from ballotmesh.protocol.roll.rules import Grant
from ballotmesh.roles.registrar.directory import Enrolled
from ballotmesh.roles.registrar.mail.messages import Wording, message_to
from ballotmesh.roles.registrar.office import Registrar
from ballotmesh.roles.watcher import Vote
from ballotmesh.store.mail import MailItem, MailKind
from ballotmesh.store.registrar import CheckIn
from ballotmesh.support.hashing import joined

# More than the card has columns, so that no notice that it needs is ever held back.
PROMPT_NOTICES = COLUMNS + 2
_FIRST_GAP_S, _LONGEST_GAP_S = 60, 3600
_MOST_LISTED = 10


class PollFacts(NamedTuple):
    number: int
    subject: str
    was_restored: bool


@dataclass(eq=False)
class History:
    """One notice tells all that is new in it, so none can follow a later ballot's."""

    recipient: bytes
    grant: Grant
    # In the log's order.
    votes: list[Vote] = field(default_factory=list)
    # Whether a break has dropped the last of them from the log.
    is_lost: bool = False
    # How many of them the recipient has been told of, in how many notices, and when last.
    told: int = 0
    notices: int = 0
    told_at: float = 0

    @property
    def poll(self) -> int:
        return self.votes[0].poll

    @property
    def item(self) -> MailItem:
        return self.item_for(self.votes[-1], is_lost=self.is_lost)

    def item_for(self, vote: Vote, *, is_lost: bool = False) -> MailItem:
        """By its code, since after a break another ballot may have the same number."""
        return MailItem(
            MailKind.NOTICE, self.recipient, joined(vote.poll, vote.ballot_code, is_lost)
        )

    @property
    def due_at(self) -> float:
        """A flood of revotes must not use up what the provider allows for everybody's notices."""
        if self.notices < PROMPT_NOTICES:
            return 0
        return self.told_at + min(_FIRST_GAP_S << (self.notices - PROMPT_NOTICES), _LONGEST_GAP_S)

    def note_told(self, at: float) -> None:
        self.told, self.notices, self.told_at = len(self.votes), self.notices + 1, at

    def wording(self, registrar: Registrar, found: Enrolled, poll: PollFacts) -> Wording:
        last, earlier, directory = self.votes[-1], self.votes[self.told : -1], registrar.directory
        signer = registrar.roll.credential(last.credential)
        assert signer
        if not signer.is_valid:
            template = "notice_cancelled"
        else:
            template = "notice_lost" if self.is_lost else "notice"
        return _notice(
            template,
            registrar,
            found,
            poll,
            number=last.counter,
            at=_moment(last),
            earlier=[(vote.counter, _moment(vote)) for vote in earlier[-_MOST_LISTED:]],
            unlisted=len(earlier[:-_MOST_LISTED]),
            grant=self.grant,
            giver=directory.with_key(self.grant.member),
            holder=directory.with_key(self.grant.holder),
            is_holder=self.recipient == self.grant.holder,
            has_card=bool(registrar.public.style_with_codes(found.member.group)),
            columns=COLUMNS,
            # The device that cast a lost ballot has seen its column, and could show it again.
            is_number_used=any(vote.counter >= last.counter for vote in self.votes[:-1]),
            was_restored=poll.was_restored,
            is_slowed=self.notices + 1 >= PROMPT_NOTICES,
        )


@dataclass(eq=False)
class Attendance:
    """A ballot in a booth or on paper. The registrar signed for it, so it needs no log."""

    check_in: CheckIn
    due_at: float = 0

    @property
    def recipient(self) -> bytes:
        return self.check_in.member

    @property
    def poll(self) -> int:
        return self.check_in.poll

    @property
    def item(self) -> MailItem:
        return MailItem(MailKind.NOTICE, self.recipient, joined(self.check_in.entry))

    def wording(self, registrar: Registrar, found: Enrolled, poll: PollFacts) -> Wording:
        holder = self.check_in.holder
        return _notice(
            "notice_in_person",
            registrar,
            found,
            poll,
            is_on_paper=self.check_in.is_on_paper,
            proxy=holder != self.recipient and registrar.directory.with_key(holder),
        )


def _notice(
    template: str, registrar: Registrar, found: Enrolled, poll: PollFacts, **facts: object
) -> Wording:
    return message_to(
        found.member,
        registrar.stationery(),
        template,
        poll=poll.number if registrar.public.panel else 0,
        subject=poll.subject,
        was_reissued=found.credential != found.key,
        **facts,
    )


def _moment(vote: Vote) -> datetime:
    return datetime.fromtimestamp(vote.at, UTC)
