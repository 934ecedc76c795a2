"""Plaintext ballots: read from people's files, made up for demonstrations, and added up."""

from ballotmesh.imports.ballots import read_ballots, read_rows
from ballotmesh.imports.counting import over_voted_contests, plain_totals
from ballotmesh.imports.samples import demo_manifest, random_ballots

__all__ = [
    "demo_manifest",
    "over_voted_contests",
    "plain_totals",
    "random_ballots",
    "read_ballots",
    "read_rows",
]
