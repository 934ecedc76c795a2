"""A record for the public that leaves the ballots to observers: sums, totals and their proofs.

Of a mixed contest it has the last list and its decryption, and no turn. Whoever breaks the curve
learns nothing more from that list, but could work out the order before a turn from its proof.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from ballotmesh.model.manifest import Manifest
from ballotmesh.record.answer_files import ANSWERS
from ballotmesh.record.extensions import CEREMONY_NAME
from ballotmesh.record.merges import MERGES_NAME
from ballotmesh.record.mixing import WITHDRAWN_NAME
from ballotmesh.suites.base import record_names as names
from ballotmesh.suites.base.record_format import File, RecordFormat
from ballotmesh.support.documents import Document
from ballotmesh.support.language import N_, _

# Without it, a record that lacks its ballots is simply not valid.
MARKER = names.extra("totals-only.json")

# Translators: Each is an item of a list after "you cannot check:".
_UNCHECKED = (
    N_("that the encrypted sums are those of the ballots cast, or how many those were"),
    N_("that each ballot is well formed, within its limits, and counted only once"),
    N_("that the ballots came from voters on the roll, if there is one"),
    N_("that any tracking code is in the count, or the ballot box's fingerprint"),
    N_("the challenged ballots, and the guardians' approvals of the count"),
)
_UNCHECKED_IN_A_MIX = (
    N_("that the rankings and written names are those of the ballots cast, or who mixed them"),
    N_("that the candidates said to have withdrawn are those whom the guardians approved"),
)


@dataclass(frozen=True)
class _Marker(Document):
    KIND = "totals only"


def unchecked(manifests: Iterable[Manifest]) -> tuple[str, ...]:
    """What only the whole records of these elections can show."""
    is_mixed = any(manifest.mixed_contests for manifest in manifests)
    return tuple(map(_, _UNCHECKED + (_UNCHECKED_IN_A_MIX if is_mixed else ())))


def is_among_totals(name: str, record_format: RecordFormat) -> bool:
    """Whether it takes that file from the whole record."""
    public = names.MANIFEST, CEREMONY_NAME, WITHDRAWN_NAME, MERGES_NAME, *record_format.totals_names
    return name in public or name.startswith(f"{ANSWERS}/")


def marker_file() -> File:
    return MARKER, _Marker().to_bytes()
