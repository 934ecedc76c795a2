"""Plaintext ballots: read from people's files, made up for demonstrations, and added up."""

from ballotmesh.model.imports.ballots import read_ballots, read_rows
from ballotmesh.model.imports.counting import over_voted_contests, plain_totals
from ballotmesh.model.imports.samples import demo_manifest, random_ballots

__all__ = [
    "demo_manifest",
    "over_voted_contests",
    "plain_totals",
    "random_ballots",
    "read_ballots",
    "read_rows",
]
