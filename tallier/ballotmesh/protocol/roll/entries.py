"""The lines of a roll: a signed heading, the credentials in order, and a chain of amendments."""

import hashlib
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from typing import Self

from ballotmesh.protocol.wire import Signer
from ballotmesh.protocol.wire.digests import sized
from ballotmesh.support.documents import Document, from_line, line_of
from ballotmesh.support.errors import InputError
from ballotmesh.support.hashing import tagged_hash
from ballotmesh.support.schema import Text

KEY_BYTES = 32


def require_width(value: bytes, width_bytes: int, name: str) -> None:
    if len(value) != width_bytes:
        raise InputError(f"its {name} must be {width_bytes} bytes long")


@dataclass(frozen=True)
class Heading(Document):
    KIND = "roll"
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
class _CredentialLine:
    credential: bytes
    style: Text


def credential_line(key: bytes, style_id: str) -> bytes:
    return line_of(_CredentialLine(key, style_id))


def credential_in(line: bytes) -> tuple[bytes, str]:
    fields = from_line(line, _CredentialLine)
    require_width(fields.credential, KEY_BYTES, "credential")
    return fields.credential, fields.style


def credentials_digest(credentials: Iterable[tuple[bytes, str]]) -> bytes:
    digest = hashlib.sha256()
    for key, style_id in credentials:
        digest.update(key + sized(style_id.encode()))
    return digest.digest()


class Change(StrEnum):
    # A member who was left off the list.
    ADDITION = "addition"
    # The member may not vote, and no ballot of theirs counts.
    REVOCATION = "revocation"
    # The member has a new credential, and ballots signed with the old one do not count.
    REISSUE = "reissue"
    # The member cast a ballot in a booth.
    CHECK_IN = "check-in"


# The one field, beside the credential, that each kind has.
_DETAILS = {Change.ADDITION: "style", Change.REISSUE: "successor", Change.CHECK_IN: "ballot_code"}


@dataclass(frozen=True)
class Amendment:
    change: Change
    credential: bytes
    style: Text = ""
    successor: bytes = b""
    ballot_code: bytes = b""
    signature: bytes = b""

    def digest_after(self, previous: bytes) -> bytes:
        """It covers all that came before, so none can be left out or moved."""
        parts = self.change.encode(), self.style.encode(), self.successor, self.ballot_code
        return tagged_hash("amendment", previous, self.credential, *map(sized, parts))

    def signed(self, registrar: Signer, previous: bytes) -> Self:
        return replace(self, signature=registrar.sign(self.digest_after(previous)))

    def to_line(self) -> bytes:
        return line_of({name: value for name, value in asdict(self).items() if value})

    @classmethod
    def from_line(cls, line: bytes) -> Self:
        amendment = from_line(line, cls)
        fields = asdict(amendment)
        for kind, name in _DETAILS.items():
            if bool(fields[name]) != (kind is amendment.change):
                raise InputError(f"{name!r} belongs in every {kind}, and nowhere else")
        for name in ("credential", "successor", "ballot_code"):
            if fields[name] or name == "credential":
                require_width(fields[name], KEY_BYTES, name)
        return amendment
