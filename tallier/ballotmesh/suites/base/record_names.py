"""Where things are in a record. A reader trusts a file's contents, never its name."""

import hashlib
import re

MANIFEST = "manifest.json"
CONSTANTS = "constants.json"
CONTEXT = "context.json"
ENCRYPTED_TALLY = "encrypted_tally.json"
COEFFICIENTS = "coefficients.json"
TALLY = "tally.json"
DEVICES = "encryption_devices"
GUARDIANS = "guardians"
SUBMITTED_BALLOTS = "submitted_ballots"
DECRYPTED_BALLOTS = "spoiled_ballots"
# Other verifiers ignore this folder.
EXTRAS = "ballotmesh"
WITHHELD_BALLOTS = f"{EXTRAS}/withheld_ballots"

# No capitals, because some file systems do not tell them apart.
_SAFE = re.compile(r"[a-z0-9][a-z0-9._-]{0,99}")


def file_for(folder: str, object_id: str) -> str:
    """The library's name for it if the id is safe in a name, and otherwise one made by hashing."""
    if not _SAFE.fullmatch(object_id):
        likeness = "-".join(re.findall("[a-z0-9]+", object_id.lower()))[:40]
        object_id = f"{likeness}+{hashlib.sha256(object_id.encode()).hexdigest()[:32]}"
    kind = "device" if folder == DEVICES else folder.split("/")[-1].removesuffix("s")
    return f"{folder}/{kind}_{object_id}.json"


def extra(name: str) -> str:
    if not all(map(_SAFE.fullmatch, name.split("/"))):
        raise ValueError(f"{name!r} is not a safe name for a file")
    return f"{EXTRAS}/{name}"
