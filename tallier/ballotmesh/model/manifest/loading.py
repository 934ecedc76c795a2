"""Reads the file in which an officer describes a new election."""

from pathlib import Path

from ballotmesh.model.manifest.draft_file import parse_draft
from ballotmesh.model.manifest.model import Manifest
from ballotmesh.model.manifest.normalising import normalise
from ballotmesh.support import limits
from ballotmesh.support.files import require_size
from ballotmesh.support.jsonfile import parse_json_text
from ballotmesh.support.textfile import read_text


def load_manifest(path: Path | str) -> Manifest:
    """Checked and normalised, from JSON or the short TOML file."""
    path = Path(path)
    text = read_text(path, limits.MAX_MANIFEST_BYTES)
    if is_json(path, text):
        return normalise(parse_json_text(text, path, limits.MAX_MANIFEST_VALUES), path)
    require_size(len(text), limits.MAX_TOML_BYTES, path)
    return parse_draft(text, path).to_manifest(path)


def is_json(path: Path, text: str) -> bool:
    """No TOML document begins with a brace."""
    return text.lstrip().startswith("{") or path.suffix.lower() == ".json"
