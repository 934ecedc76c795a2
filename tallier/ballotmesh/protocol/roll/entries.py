"""The lines of a roll: a signed heading, the credentials in order, and a chain of amendments."""

import hashlib
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from typing import NamedTuple, Self

from ballotmesh.protocol.roll.weights import WEIGHT_BYTES
from ballotmesh.protocol.wire import Signer
from ballotmesh.protocol.wire.digests import sized
from ballotmesh.support import limits
from ballotmesh.support.documents import Document, from_line, line_of
from ballotmesh.support.errors import InputError
from ballotmesh.support.hashing import tagged_hash
from ballotmesh.support.jsonfile import parse_json
from ballotmesh.support.schema import Text

KEY_BYTES = 32
MOST_NUMBER = 2**32 - 1


def require_width(value: bytes, width_bytes: int, name: str) -> None:
    if len(value) != width_bytes:
        raise InputError(f"its {name} must be {width_bytes} bytes long")


def require_range(value: int, most: int, name: str) -> None:
    if not 0 <= value <= most:
        raise InputError(f"its {name} is out of range")


@dataclass(frozen=True)
class Heading(Document):
    KIND = "roll"
    # For a panel's roll, the panel's digest.
    key_fingerprint: bytes
    credentials: int
    credentials_digest: bytes
    signature: bytes = b""

    @property
    def digest(self) -> bytes:
        return tagged_hash("roll", self.key_fingerprint, self.credentials, self.credentials_digest)

    def signed(self, registrar: Signer) -> Self:
        return replace(self, signature=registrar.sign(self.digest))


@dataclass(frozen=True)
class WeightedHeading(Heading):
    """Of a roll on which every credential has a weight."""

    VERSION = 2
    # The list's weights were multiplied by ten to this power.
    weight_decimals: int = 0

    def __post_init__(self) -> None:
        require_range(self.weight_decimals, limits.MAX_WEIGHT_DECIMALS, "weight_decimals")

    @property
    def digest(self) -> bytes:
        return tagged_hash("weighted roll", super().digest, self.weight_decimals)


def heading_in(line: bytes) -> Heading:
    members = parse_json(line, "")
    is_weighted = isinstance(members, dict) and members.get("version") == WeightedHeading.VERSION
    return (WeightedHeading if is_weighted else Heading).from_bytes(line)


@dataclass(frozen=True)
class Enrolment:
    """A credential's line. `style` is its member's group. Without weights, `weight` is 0."""

    credential: bytes
    style: Text
    weight: int = 0

    def to_line(self) -> bytes:
        weight = {"weight": self.weight} if self.weight else {}
        return line_of({"credential": self.credential, "style": self.style, **weight})

    @classmethod
    def from_line(cls, line: bytes) -> Self:
        enrolment = from_line(line, cls)
        require_width(enrolment.credential, KEY_BYTES, "credential")
        require_range(enrolment.weight, limits.MAX_WEIGHT, "weight")
        return enrolment


def credentials_digest(enrolments: Iterable[Enrolment]) -> bytes:
    digest = hashlib.sha256()
    for one in enrolments:
        weight = one.weight.to_bytes(WEIGHT_BYTES) if one.weight else b""
        digest.update(one.credential + sized(one.style.encode()) + weight)
    return digest.digest()


class Change(StrEnum):
    # A member who was left off the list.
    ADDITION = "addition"
    # The member may not vote, and no ballot of theirs counts.
    REVOCATION = "revocation"
    # The member has a new credential, and ballots signed with the old one do not count.
    REISSUE = "reissue"
    # The member's vote was cast in a booth.
    CHECK_IN = "check-in"
    # A paper ballot was handed out for the member's vote.
    PAPER_CHECK_IN = "paper-check-in"
    # How many proxies one member may hold.
    PROXY_CAP = "proxy-cap"
    # Another member now holds the member's vote.
    PROXY = "proxy"
    # The member holds their own vote again.
    PROXY_RETURN = "proxy-return"
    # A poll's roll ends here.
    CLOSING = "closing"
    # The roll ends here, for every poll that is not closed.
    SEAL = "seal"


class _Fields(NamedTuple):
    required: tuple[str, ...]
    optional: tuple[str, ...] = ()


_FIELDS = {
    Change.ADDITION: _Fields(("credential",), ("style", "weight")),
    Change.REVOCATION: _Fields(("credential",)),
    Change.REISSUE: _Fields(("credential", "successor")),
    Change.CHECK_IN: _Fields(("credential", "ballot_code"), ("poll",)),
    Change.PAPER_CHECK_IN: _Fields(("credential",), ("poll",)),
    Change.PROXY_CAP: _Fields(("most_proxies",)),
    Change.PROXY: _Fields(("credential", "proxy")),
    Change.PROXY_RETURN: _Fields(("credential",)),
    Change.CLOSING: _Fields(("poll",), ("claims_digest",)),
    Change.SEAL: _Fields(()),
}
# With no poll and no weight, these have the shorter digest that the first release signed.
_PLAIN = (Change.ADDITION, Change.REVOCATION, Change.REISSUE, Change.CHECK_IN)


@dataclass(frozen=True)
class Amendment:
    change: Change
    credential: bytes = b""
    style: Text = ""
    successor: bytes = b""
    ballot_code: bytes = b""
    proxy: bytes = b""
    claims_digest: bytes = b""
    # 0 in a lone election.
    poll: int = 0
    most_proxies: int = 0
    weight: int = 0
    signature: bytes = b""

    def digest_after(self, previous: bytes) -> bytes:
        """It covers all that came before, so none can be left out or moved."""
        parts = self.change.encode(), self.style.encode(), self.successor, self.ballot_code
        if self.change in _PLAIN and not (self.poll or self.weight):
            return tagged_hash("amendment", previous, self.credential, *map(sized, parts))
        more = self.credential, self.proxy, self.claims_digest
        numbers = self.poll, self.most_proxies, self.weight.to_bytes(WEIGHT_BYTES)
        return tagged_hash("full amendment", previous, *map(sized, (*parts, *more)), *numbers)

    def signed(self, registrar: Signer, previous: bytes) -> Self:
        return replace(self, signature=registrar.sign(self.digest_after(previous)))

    def to_line(self) -> bytes:
        return line_of({name: value for name, value in asdict(self).items() if value})

    @classmethod
    def from_line(cls, line: bytes) -> Self:
        amendment = from_line(line, cls)
        given = {name: value for name, value in asdict(amendment).items() if value}
        required, optional = _FIELDS[amendment.change]
        for name in required:
            if name not in given:
                raise InputError(f"{name!r} belongs in every {amendment.change}")
        for name, value in given.items():
            if name not in ("change", "signature", *required, *optional):
                raise InputError(f"{name!r} belongs in no {amendment.change}")
            if isinstance(value, int):
                require_range(value, limits.MAX_WEIGHT if name == "weight" else MOST_NUMBER, name)
            elif isinstance(value, bytes) and name != "signature":
                require_width(value, KEY_BYTES, name)
        return amendment
