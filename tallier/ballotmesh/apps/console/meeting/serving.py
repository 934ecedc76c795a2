"""Where the voting page is served, kept in the folder so that the next console does the same."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from ballotmesh.apps.server import Settings
from ballotmesh.support import limits
from ballotmesh.support.documents import Document
from ballotmesh.support.errors import InputError
from ballotmesh.support.files import read_bytes, write_durably

SERVING_NAME = "serving.json"
_LAST_PORT = 65_535


@dataclass(frozen=True)
class Serving(Document):
    KIND = "serving"
    # As the letters give it. Empty where that is the server's own.
    address: str = ""
    host: str = Settings.host
    # Zero takes any that is free.
    port: int = Settings.port
    certificate: str = ""
    private_key: str = ""

    @classmethod
    def load(cls, folder: Path, default: Self | None = None) -> Self:
        path = folder / SERVING_NAME
        if not path.exists():
            return default or cls()
        return cls.from_bytes(read_bytes(path, limits.MIB), path)

    def save(self, folder: Path) -> None:
        write_durably(folder / SERVING_NAME, self.to_bytes())

    def __post_init__(self) -> None:
        if not 0 <= self.port <= _LAST_PORT:
            raise InputError(f"a port is a number up to {_LAST_PORT}")
        if self.private_key and not self.certificate:
            raise InputError("a private key needs its certificate")

    @property
    def settings(self) -> Settings:
        certificate, key = (Path(n) if n else None for n in (self.certificate, self.private_key))
        return Settings(self.host, self.port, certificate, key)
