"""The secret that makes boards one mesh. It admits a board to the network, and opens no ballot."""

import secrets
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from ballotmesh.support.documents import Document
from ballotmesh.support.errors import InputError
from ballotmesh.support.files import read_bytes, write_durably
from ballotmesh.support.limits import KIB

CHANNELS = range(1, 12)
DEFAULT_CHANNEL = 6
_SECRET_BYTES = 32


@dataclass(frozen=True)
class MeshCredentials(Document):
    KIND = "mesh"
    secret: bytes = field(repr=False)
    channel: int

    @classmethod
    def generate(cls, channel: int = DEFAULT_CHANNEL) -> Self:
        return cls(secrets.token_bytes(_SECRET_BYTES), channel)

    @classmethod
    def load(cls, path: Path) -> Self:
        loaded = cls.from_bytes(read_bytes(path, 4 * KIB), path)
        if len(loaded.secret) != _SECRET_BYTES:
            raise InputError(f"is not {_SECRET_BYTES} bytes long", path, "secret")
        if loaded.channel not in CHANNELS:
            raise InputError(f"is not from {CHANNELS[0]} to {CHANNELS[-1]}", path, "channel")
        return loaded

    def save(self, path: Path) -> None:
        write_durably(path, self.to_bytes(), private=True)
