"""The secret that makes boards one mesh. It admits a board to the network, and opens no ballot."""

import secrets
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from ballotmesh.documents import (
    document_bytes,
    parse_document,
    to_base64,
    write_durably,
)
from ballotmesh.errors import InputError
from ballotmesh.jsonfile import read_bytes
from ballotmesh.limits import KIB

CHANNELS = range(1, 12)
DEFAULT_CHANNEL = 6
_SECRET_BYTES = 32


@dataclass(frozen=True)
class MeshCredentials:
    secret: bytes = field(repr=False)
    channel: int

    @classmethod
    def generate(cls, channel: int = DEFAULT_CHANNEL) -> Self:
        return cls(secrets.token_bytes(_SECRET_BYTES), channel)

    @classmethod
    def load(cls, path: Path) -> Self:
        shape = {"secret": bytes, "channel": int}
        fields = parse_document(read_bytes(path, 4 * KIB), path, "mesh", shape)
        secret = fields["secret"]
        if len(secret) != _SECRET_BYTES:
            raise InputError(f"is not {_SECRET_BYTES} bytes long", path, "secret")
        if fields["channel"] not in CHANNELS:
            raise InputError(f"is not from {CHANNELS[0]} to {CHANNELS[-1]}", path, "channel")
        return cls(secret, fields["channel"])

    def save(self, path: Path) -> None:
        fields = {"secret": to_base64(self.secret), "channel": self.channel}
        write_durably(path, document_bytes("mesh", fields), private=True)
