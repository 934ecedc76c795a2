"""Reads the file in which an officer describes a new election."""

from pathlib import Path

from ballotmesh import limits
from ballotmesh.jsonfile import read_json
from ballotmesh.manifest.model import Manifest
from ballotmesh.manifest.normalising import normalise


def load(path: Path) -> Manifest:
    return normalise(read_json(path, limits.MAX_MANIFEST_BYTES), path)
