"""The files of an ElectionGuard record, besides those that every format has."""

import hashlib
import re

from ballotmesh.suites.base.record_names import EXTRAS, SAFE_NAME

CONSTANTS = "constants.json"
CONTEXT = "context.json"
ENCRYPTED_TALLY = "encrypted_tally.json"
COEFFICIENTS = "coefficients.json"
TALLY = "tally.json"
GUARDIANS = "guardians"
SUBMITTED_BALLOTS = "submitted_ballots"
DECRYPTED_BALLOTS = "spoiled_ballots"
WITHHELD_BALLOTS = f"{EXTRAS}/withheld_ballots"


def file_for(folder: str, object_id: str) -> str:
    """The library's name for it if the id is safe in a name, and otherwise one made by hashing."""
    if not SAFE_NAME.fullmatch(object_id):
        likeness = "-".join(re.findall("[a-z0-9]+", object_id.lower()))[:40]
        object_id = f"{likeness}+{hashlib.sha256(object_id.encode()).hexdigest()[:32]}"
    return f"{folder}/{folder.split('/')[-1].removesuffix('s')}_{object_id}.json"
