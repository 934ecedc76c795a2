"""Plaintext ballots: read from people's files, made up for demonstrations, and added up."""

from ballotmesh.model.imports.ballots import read_rows as read_rows
from ballotmesh.model.imports.counting import over_voted_contests as over_voted_contests
from ballotmesh.model.imports.counting import plain_totals as plain_totals
from ballotmesh.model.imports.samples import demo_manifest as demo_manifest
from ballotmesh.model.imports.samples import random_ballots as random_ballots
