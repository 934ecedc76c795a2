"""A record for the public that leaves the ballots to observers: sums, totals and their proofs."""

from ballotmesh.documents import document_bytes
from ballotmesh.record import names
from ballotmesh.record.additions import CEREMONY_NAME
from ballotmesh.record.layout import File, Layout

# Without it, a record that lacks its ballots is simply not valid.
MARKER = names.extra("totals-only.json")

UNCHECKED = (
    "that the encrypted sums are those of the ballots cast, or how many those were",
    "that each ballot is well formed, within its limits, and counted only once",
    "that the ballots came from voters on the roll, if there is one",
    "that any tracking code is in the count, or the ballot box's fingerprint",
    "the challenged ballots, and the guardians' approvals of the count",
)


def totals_names(layout: Layout) -> tuple[str, ...]:
    """The files that it takes from the whole record."""
    return (names.MANIFEST, CEREMONY_NAME, *layout.totals_names)


def marker_file() -> File:
    return MARKER, document_bytes("totals only", {})
