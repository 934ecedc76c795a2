"""A record for the public that leaves the ballots to observers: sums, totals and their proofs."""

from dataclasses import dataclass

from ballotmesh.record.extensions import CEREMONY_NAME
from ballotmesh.suites.base import record_names as names
from ballotmesh.suites.base.record_format import File, RecordFormat
from ballotmesh.support.documents import Document

# Without it, a record that lacks its ballots is simply not valid.
MARKER = names.extra("totals-only.json")

UNCHECKED = (
    "that the encrypted sums are those of the ballots cast, or how many those were",
    "that each ballot is well formed, within its limits, and counted only once",
    "that the ballots came from voters on the roll, if there is one",
    "that any tracking code is in the count, or the ballot box's fingerprint",
    "the challenged ballots, and the guardians' approvals of the count",
)


@dataclass(frozen=True)
class _Marker(Document):
    KIND = "totals only"


def totals_names(record_format: RecordFormat) -> tuple[str, ...]:
    """The files that it takes from the whole record."""
    return (names.MANIFEST, CEREMONY_NAME, *record_format.totals_names)


def marker_file() -> File:
    return MARKER, _Marker().to_bytes()
