"""The terms of one attempt at an election, or of one poll, signed by its tallier."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Self, cast

from ballotmesh.model.manifest import Manifest
from ballotmesh.protocol.member import KEY_BYTES, Member
from ballotmesh.protocol.succession import Lineage, Succession
from ballotmesh.protocol.wire import SignedMessage, Signer, open_envelope, pb, seal, signature_holds
from ballotmesh.protocol.wire.digests import charter_digest
from ballotmesh.suites import Suite
from ballotmesh.suites.registry import SUITES, suite_named
from ballotmesh.support import limits
from ballotmesh.support.errors import InputError
from ballotmesh.support.hashing import DIGEST_BYTES, tagged_hash
from ballotmesh.support.language import _, ngettext
from ballotmesh.support.spelling import quote
from ballotmesh.support.text import printable

ELECTION_ID_BYTES = 16
MIXING_SUITE = "p256"
MIXING_NEEDS_IT = "rankings and written names cannot be added up, and must be mixed"
_TITLE_BYTES = 96


class Policy(StrEnum):
    AUDITED = "audited"
    BUTTON = "button"


_POLICY_NUMBERS = {Policy.AUDITED: pb.POLICY_AUDITED, Policy.BUTTON: pb.POLICY_BUTTON}


@dataclass(frozen=True)
class Terms:
    """What the officer chooses. Guardian i is `roster[i - 1]`."""

    roster: tuple[Member, ...]
    quorum: int
    policy: Policy = Policy.AUDITED
    suite: str = "standard"
    fewest_ballots: int = 5
    most_challenged: int = 20
    # Empty when there is no roll.
    registrar_key: bytes = b""
    return_codes: bool = False

    def __post_init__(self) -> None:
        guardians = len(self.roster)
        if not 1 <= guardians <= limits.MAX_GUARDIANS:
            raise InputError(
                f"there must be 1 to {limits.MAX_GUARDIANS} guardians, not {guardians}"
            )
        if not 1 <= self.quorum <= guardians:
            raise InputError(f"the quorum must be from 1 to {guardians}, not {self.quorum}")
        if len({member.address for member in self.roster}) != guardians:
            raise InputError("one board is on the roster twice")
        if any(len(member.identity_key) != KEY_BYTES for member in self.roster):
            raise InputError("a guardian's identity key has the wrong length")
        if len(self.registrar_key) not in (0, KEY_BYTES):
            raise InputError("the registrar's key has the wrong length")
        if not 0 <= self.most_challenged <= limits.MAX_CHALLENGED:
            raise InputError(f"at most {limits.MAX_CHALLENGED:,} ballots can be challenged")
        if self.return_codes and not self.registrar_key:
            raise InputError(
                "return codes are printed on cards by a registrar. Name one with --registrar."
            )
        suite_named(self.suite)

    def require_mixable(self, manifest: Manifest) -> None:
        """Raises InputError if the ballot has a mixed contest that these terms cannot mix."""
        for contest in manifest.mixed_contests:
            takes = f"{quote(contest.name)} takes {contest.mixed_things}"
            if not suite_named(self.suite).mixes:
                raise InputError(
                    f"{takes}, which the {self.suite} suite cannot count: it can only add up "
                    f"marks. Choose --suite {MIXING_SUITE}, for a meeting with `ballotmesh panel "
                    "--again`."
                )
            if self.policy is not Policy.AUDITED:
                raise InputError(
                    f"{takes}, so the holders' own computers must shuffle its ballots, and a "
                    "button cannot do that. Choose --policy audited."
                )


def smallest_majority(guardians: int) -> int:
    return guardians // 2 + 1


def second_count_cheats(guardians: int, quorum: int, unerased_boards: int = 0) -> int:
    """The holders who must help the officer to have two requests answered. At 0 she needs none."""
    return max(0, 2 * quorum - guardians - unerased_boards)


def withstands(guardians: int, quorum: int, policy: Policy) -> list[str]:
    """What these choices protect against, in sentences for someone who is no cryptographer."""
    spare, overlap = guardians - quorum, second_count_cheats(guardians, quorum)
    return [
        ngettext(
            "The count still works if %(num)s of the %(boards)s boards is lost.",
            "The count still works if %(num)s of the %(boards)s boards are lost.",
            spare,
            boards=guardians,
        )
        if spare
        else _("Losing any one board loses the election."),
        _("Ballots stay secret unless %(num)s holders conspire.", num=quorum)
        if quorum > 1
        else _("Any one holder can read every ballot."),
        ngettext(
            "The officer cannot get a second count unless %(num)s of the holders helps it.",
            "The officer cannot get a second count unless %(num)s of the holders help it.",
            overlap,
        )
        if overlap > 0
        else _(
            "The officer's computer could get two counts from two groups of boards, and compare "
            "them."
        ),
        _("Holders check every ballot on their own computers before they approve the count.")
        if policy is Policy.AUDITED
        else _(
            "Holders approve unseen, with a button: the officer's computer could misuse the one "
            "count to read a ballot, but could then never publish a valid result."
        ),
    ]


@dataclass(frozen=True)
class Charter:
    offer: SignedMessage
    # As they were signed. `member` says who holds a number now.
    terms: Terms
    # Its own or, for a poll, its panel's. None until there has been one.
    successions: Lineage | None = None

    @classmethod
    def draw_up(
        cls, terms: Terms, manifest: Manifest, election_id: bytes, attempt: int, tallier: Signer
    ) -> Self:
        return cls.sign(charter_fields(terms, manifest, election_id, attempt, tallier), tallier)

    @classmethod
    def sign(cls, fields: pb.Charter, tallier: Signer) -> Self:
        return cls.read(seal(pb.Message(charter=charter_digest(fields), offer=fields), tallier))

    @classmethod
    def read(cls, envelope: bytes) -> Self:
        offer = open_envelope(envelope)
        if offer is None or offer.kind != "offer" or not _has_whole_fields(offer.message.offer):
            raise InputError("the charter cannot be read")
        fields = offer.message.offer
        if charter_digest(fields) != offer.message.charter or not offer.signed_by(
            fields.tallier_key
        ):
            raise InputError("the charter is not signed by its tallier")
        return cls(offer, terms_of(fields))

    @property
    def digest(self) -> bytes:
        return self.offer.message.charter

    @property
    def attempt(self) -> int:
        return self.offer.message.offer.attempt

    @property
    def poll(self) -> int | None:
        """Its number under its panel. None for a lone election."""
        return self.offer.message.offer.poll or None

    @property
    def panel_digest(self) -> bytes:
        """Empty for a lone election."""
        return self.offer.message.offer.panel_digest if self.poll else b""

    @property
    def panel_numbers(self) -> tuple[int, ...]:
        """Each guardian's number on the panel, in order."""
        return tuple(member.panel_number for member in self.offer.message.offer.roster)

    @property
    def title(self) -> str:
        return self.offer.message.offer.title

    @property
    def tallier_key(self) -> bytes:
        return self.offer.message.offer.tallier_key

    @property
    def suite(self) -> Suite:
        return suite_named(self.terms.suite)

    @property
    def guardians(self) -> range:
        return range(1, len(self.terms.roster) + 1)

    @property
    def lineage(self) -> Lineage:
        """A poll's has steps only if it was given its panel's."""
        terms = self.terms
        return self.successions or Lineage.found(
            self.digest, terms.quorum, self.tallier_key, terms.roster
        )

    def with_lineage(self, lineage: Lineage) -> Self:
        return replace(self, successions=lineage if lineage.steps else None)

    def seat_of(self, number: int) -> int:
        """The guardian's number on the panel or in the lone election, which successions use."""
        return self.offer.message.offer.roster[number - 1].panel_number or number

    def successions_of(self, number: int) -> list[Succession]:
        """Those since the board that made this key."""
        if self.successions is None:
            return []
        seat = self.seat_of(number)
        steps = [step for step in self.successions.steps if step.number == seat]
        return steps[self.successions.holders(seat).index(self.terms.roster[number - 1]) :]

    def holders(self, number: int) -> list[Member]:
        """The board that made the key, and each spare that has followed it."""
        spares = (succession.successor for succession in self.successions_of(number))
        return [self.terms.roster[number - 1], *spares]

    def member(self, number: int) -> Member:
        return self.holders(number)[-1]

    @property
    def serving(self) -> tuple[Member, ...]:
        return tuple(map(self.member, self.guardians))

    def name(self, number: int) -> str:
        *former, present = (printable(holder.name) for holder in self.holders(number))
        after = f", in place of {former[0]}" if former else ""
        return f"guardian {number} ({present}{after})"

    @property
    def unerased_boards(self) -> int:
        """Those that were called lost after they had this key. Each may yet answer a request."""
        steps = (step for number in self.guardians for step in self.successions_of(number))
        return sum(not step.is_retirement for step in steps)

    @property
    def cheats_for_second_count(self) -> int:
        return second_count_cheats(len(self.guardians), self.terms.quorum, self.unerased_boards)

    def was_signed_by(self, number: int, signature: bytes, digest: bytes) -> bool:
        """By any board that has held the number: a succession undoes nothing that was signed."""
        return number in self.guardians and any(
            signature_holds(signature, holder.identity_key, digest)
            for holder in self.holders(number)
        )

    def names(self, numbers: Sequence[int]) -> str:
        *others, last = map(self.name, numbers)
        return f"{', '.join(others)} and {last}" if others else last

    def is_from_guardian(self, signed: SignedMessage) -> bool:
        """Whether the board that now holds its sender's number signed it, under this charter."""
        message = signed.message
        return (
            message.charter == self.digest
            and message.sender in self.guardians
            and signed.signed_by(self.member(message.sender).identity_key)
        )

    def require_guardians(self, numbers: Collection[int]) -> None:
        if strangers := set(numbers) - set(self.guardians):
            raise InputError(f"the charter has no guardian {min(strangers)}")

    def require_manifest(self, manifest: Manifest) -> None:
        fields = self.offer.message.offer
        if (
            fields.manifest_digest != hashlib.sha256(manifest.file_bytes).digest()
            or fields.manifest_hash != self.suite.manifest_hash(manifest)
            or fields.title != board_title(manifest.title)
        ):
            raise InputError("the manifest is not the one that the charter names")
        self.terms.require_mixable(manifest)


def charter_fields(
    terms: Terms, manifest: Manifest, election_id: bytes, attempt: int, tallier: Signer
) -> pb.Charter:
    fields = pb.Charter(
        election_id=election_id_for(terms, election_id),
        attempt=attempt,
        title=board_title(manifest.title),
        tallier_key=tallier.public_key,
        manifest_digest=hashlib.sha256(manifest.file_bytes).digest(),
        manifest_hash=suite_named(terms.suite).manifest_hash(manifest),
    )
    put_terms(fields, terms)
    return fields


def election_id_for(terms: Terms, drawn: bytes) -> bytes:
    """With return codes, its second half is a hash of its first.

    Boards sign the id and read nothing in it, so it binds a choice for which they have no field.
    """
    return _with_return_codes(drawn) if terms.return_codes else drawn


def _with_return_codes(election_id: bytes) -> bytes:
    half = election_id[: ELECTION_ID_BYTES // 2]
    return half + tagged_hash("return codes", half)[: len(half)]


def _has_return_codes(fields: pb.Charter | pb.Panel) -> bool:
    if isinstance(fields, pb.Panel) or fields.poll:
        return False
    return fields.election_id == _with_return_codes(fields.election_id)


def board_title(title: str) -> str:
    """As much of the title as a board stores."""
    return printable(title).encode()[:_TITLE_BYTES].decode(errors="ignore").strip()


def _has_whole_fields(fields: pb.Charter) -> bool:
    """The digest runs fixed-width fields together, so other widths would make it ambiguous."""
    return (
        len(fields.election_id) == ELECTION_ID_BYTES
        and len(fields.manifest_digest) == len(fields.manifest_hash) == DIGEST_BYTES
        and fields.suite >= 0
        and fields.policy >= 0
        and (len(fields.panel_digest) == DIGEST_BYTES if fields.poll else _names_no_panel(fields))
    )


def _names_no_panel(fields: pb.Charter) -> bool:
    """A lone election's digest does not cover these."""
    return not any(fields.panel_digest) and not any(m.panel_number for m in fields.roster)


def put_terms(fields: pb.Charter | pb.Panel, terms: Terms) -> None:
    fields.suite = cast(pb.Suite, suite_named(terms.suite).wire_number)
    fields.policy = _POLICY_NUMBERS[terms.policy]
    fields.quorum = terms.quorum
    fields.registrar_key = terms.registrar_key
    fields.fewest_ballots, fields.most_challenged = terms.fewest_ballots, terms.most_challenged
    for number, member in enumerate(terms.roster, 1):
        fields.roster.add(number=number, identity_key=member.identity_key, name=member.name)


def terms_of(fields: pb.Charter | pb.Panel) -> Terms:
    if [member.number for member in fields.roster] != list(range(1, len(fields.roster) + 1)):
        raise InputError("the charter's guardians are not numbered 1, 2, 3...")
    suites = {suite.wire_number: name for name, suite in SUITES.items()}
    policies = {number: policy for policy, number in _POLICY_NUMBERS.items()}
    if fields.suite not in suites or fields.policy not in policies:
        raise InputError("the charter names a suite or a policy that this version does not have")
    return Terms(
        tuple(Member(member.name, member.identity_key) for member in fields.roster),
        fields.quorum,
        policies[fields.policy],
        suites[fields.suite],
        fields.fewest_ballots,
        fields.most_challenged,
        fields.registrar_key,
        _has_return_codes(fields),
    )
