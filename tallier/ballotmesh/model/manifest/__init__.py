"""What is on the ballot."""

from ballotmesh.model.manifest.draft import Draft, DraftContest
from ballotmesh.model.manifest.draft_file import load_draft, save_draft
from ballotmesh.model.manifest.loading import load_manifest
from ballotmesh.model.manifest.model import Contest, Manifest, PlainBallot, Selection, Style
from ballotmesh.model.manifest.parsing import parse_manifest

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
