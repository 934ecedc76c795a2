"""The lines of a roll: a signed heading, the credentials in order, and a chain of amendments."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, Self

from ballotmesh.documents import document_bytes, parse_document, to_base64
from ballotmesh.errors import InputError
from ballotmesh.jsonfile import parse_json
from ballotmesh.shapes import Default, Shape, conform
from ballotmesh.wire import Signer
from ballotmesh.wire.digests import sized, tagged_hash

KEY_BYTES = 32
_KIND = "roll"


def line_of(fields: Mapping[str, object]) -> bytes:
    return json.dumps(fields).encode() + b"\n"


def fields_in(line: bytes, shape: Mapping[str, Shape]) -> dict[str, Any]:
    fields: dict[str, Any] = conform(parse_json(line, ""), dict(shape))
    return fields


def require_width(value: bytes, width_bytes: int, name: str) -> None:
    if len(value) != width_bytes:
        raise InputError(f"its {name} must be {width_bytes} bytes long")


@dataclass(frozen=True)
class Heading:
    key_fingerprint: bytes
    credentials: int
    credentials_digest: bytes
    signature: bytes = b""

    @property
    def digest(self) -> bytes:
        return tagged_hash("roll", self.key_fingerprint, self.credentials, self.credentials_digest)

    def signed(self, registrar: Signer) -> Self:
        return replace(self, signature=registrar.sign(self.digest))

    def to_line(self) -> bytes:
        fields = {
            "key_fingerprint": to_base64(self.key_fingerprint),
            "credentials": self.credentials,
            "credentials_digest": to_base64(self.credentials_digest),
            "signature": to_base64(self.signature),
        }
        return line_of(json.loads(document_bytes(_KIND, fields)))

    @classmethod
    def from_line(cls, line: bytes) -> Self:
        shape: dict[str, Shape] = {
            "key_fingerprint": bytes,
            "credentials": int,
            "credentials_digest": bytes,
            "signature": bytes,
        }
        fields = parse_document(line, "", _KIND, shape)
        return cls(*(fields[name] for name in shape))


def credential_line(key: bytes, style_id: str) -> bytes:
    return line_of({"credential": to_base64(key), "style": style_id})


def credential_in(line: bytes) -> tuple[bytes, str]:
    fields = fields_in(line, {"credential": bytes, "style": str})
    require_width(fields["credential"], KEY_BYTES, "credential")
    return fields["credential"], fields["style"]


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
_AMENDMENT: dict[str, Shape] = {
    "change": tuple(change.value for change in Change),
    "credential": bytes,
    "style": Default(str, ""),
    "successor": Default(bytes, ""),
    "ballot_code": Default(bytes, ""),
    "signature": bytes,
}


@dataclass(frozen=True)
class Amendment:
    change: Change
    credential: bytes
    style: str = ""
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
        return line_of(
            {
                name: to_base64(value) if isinstance(value, bytes) else value
                for name in _AMENDMENT
                if (value := getattr(self, name))
            }
        )

    @classmethod
    def from_line(cls, line: bytes) -> Self:
        fields = fields_in(line, _AMENDMENT)
        change = Change(fields.pop("change"))
        for kind, name in _DETAILS.items():
            if bool(fields[name]) != (kind is change):
                raise InputError(f"{name!r} belongs in every {kind}, and nowhere else")
        for name in ("credential", "successor", "ballot_code"):
            if fields[name] or name == "credential":
                require_width(fields[name], KEY_BYTES, name)
        return cls(change, **fields)
