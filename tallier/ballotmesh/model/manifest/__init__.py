"""What is on the ballot.

The functions import their work when called: it loads electionguard, which is slow, and worker
processes need only the model.
"""

from pathlib import Path

from ballotmesh.model.manifest.draft import Draft, DraftContest
from ballotmesh.model.manifest.draft_file import load_draft, save_draft
from ballotmesh.model.manifest.model import Contest, Manifest, PlainBallot, Selection, Style

__all__ = [
    "Contest",
    "Draft",
    "DraftContest",
    "Manifest",
    "PlainBallot",
    "Selection",
    "Style",
    "load_draft",
    "load_manifest",
    "parse_manifest",
    "save_draft",
]


def parse_manifest(data: bytes, source: Path | str) -> Manifest:
    """A record's manifest exactly as it is, with the hashes that electionguard gives it."""
    from ballotmesh.model.manifest.parsing import parse

    return parse(data, source)


def load_manifest(path: Path | str) -> Manifest:
    """The manifest for a new election, checked and normalised, from JSON or the short TOML."""
    from ballotmesh.model.manifest.loading import load

    return load(Path(path))
