"""A record for the public that leaves the ballots to observers: sums, totals and their proofs."""

import shutil
from pathlib import Path

from ballotmesh.documents import document_bytes
from ballotmesh.record import names
from ballotmesh.record.additions import CEREMONY_NAME
from ballotmesh.record.layout import Layout

# Without it, a record that lacks its ballots is simply not valid.
MARKER = names.extra("totals-only.json")

UNCHECKED = (
    "that the encrypted sums are those of the ballots cast, or how many those were",
    "that each ballot is well formed, within its limits, and counted only once",
    "that the ballots came from voters on the roll, if there is one",
    "that any tracking code is in the count, or the ballot box's fingerprint",
    "the challenged ballots, and the guardians' approvals of the count",
)


def copy_totals(record: Path, folder: Path, layout: Layout) -> None:
    (folder / names.EXTRAS).mkdir(parents=True)
    for name in (names.MANIFEST, CEREMONY_NAME, *layout.totals_names):
        shutil.copyfile(record / name, folder / name)
    (folder / MARKER).write_bytes(document_bytes("totals only", {}))
