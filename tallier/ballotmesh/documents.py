"""Ballotmesh's own small files: JSON that names its kind and version, written all or nothing."""

import base64
import json
import os
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ballotmesh.errors import InputError, reading, writing
from ballotmesh.jsonfile import parse_json
from ballotmesh.shapes import Shape, conform

_VERSION = 1


def document_bytes(kind: str, fields: Mapping[str, object]) -> bytes:
    document = {"format": f"ballotmesh {kind}", "version": _VERSION, **fields}
    return json.dumps(document, indent=1).encode() + b"\n"


def parse_document(
    data: bytes, source: Path | str, kind: str, shape: Mapping[str, Shape]
) -> dict[str, Any]:
    document = parse_json(data, source)
    if not isinstance(document, dict) or document.get("format") != f"ballotmesh {kind}":
        raise InputError(f"is not a Ballotmesh {kind} file", source)
    if document.get("version") != _VERSION:
        raise InputError("was written by a later Ballotmesh; upgrade to read it", source, "version")
    with reading(source):
        conformed: dict[str, Any] = conform(document, {"format": str, "version": int, **shape})
    return conformed


def to_base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def write_durably(path: Path, data: bytes, *, private: bool = False) -> None:
    """After a crash the file is as it was, or whole."""
    with writing(path):
        handle, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(data)
                os.fchmod(handle, 0o600 if private else 0o644)
            move_durably(Path(name), path)
        finally:
            Path(name).unlink(missing_ok=True)


def move_durably(finished: Path, path: Path) -> None:
    sync_to_disk(finished)
    finished.replace(path)
    sync_to_disk(path.parent)


def sync_to_disk(path: Path) -> None:
    handle = os.open(path, os.O_RDONLY)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)
