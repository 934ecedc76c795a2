"""The registrar's public key, as it travels to the officer for the charter."""

from pathlib import Path

from ballotmesh import limits
from ballotmesh.documents import document_bytes, parse_document, to_base64, write_durably
from ballotmesh.errors import reading
from ballotmesh.jsonfile import read_bytes
from ballotmesh.roll.entries import KEY_BYTES, require_width

KEY_NAME = "registrar.json"
_KIND = "registrar"


def write_registrar_key(folder: Path, key: bytes) -> None:
    write_durably(folder / KEY_NAME, document_bytes(_KIND, {"key": to_base64(key)}))


def read_registrar_key(path: Path) -> bytes:
    """From the file, or the folder that holds it."""
    path = path / KEY_NAME if path.is_dir() else path
    key: bytes = parse_document(read_bytes(path, limits.KIB), path, _KIND, {"key": bytes})["key"]
    with reading(path):
        require_width(key, KEY_BYTES, "key")
    return key
