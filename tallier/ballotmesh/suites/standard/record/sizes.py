"""How large the file of a decrypted tally or ballot can come to be, as `documents` writes it."""

import json

from ballotmesh.groups.elements import SCALAR_BYTES
from ballotmesh.groups.modp.group import ELEMENT_BYTES
from ballotmesh.model.manifest import Manifest
from ballotmesh.support import limits

_ELEMENT, _SCALAR = 2 * ELEMENT_BYTES, 2 * SCALAR_BYTES
_PROOF = 2 * _ELEMENT + 2 * _SCALAR
# Without ids. Each first number is for names, punctuation and small numbers.
_CONTEST = 37
_SELECTION = 102 + 3 * _ELEMENT
_PRESENT_GUARDIAN = 187 + _ELEMENT + _PROOF
_MISSING_GUARDIAN = 89 + _ELEMENT
_RECOVERED_PART = 217 + 2 * _ELEMENT + _PROOF
# JSON spells a character in up to 12 bytes, and a challenged ballot's file begins with its id.
_HEAD = 40 + 12 * limits.MAX_ID_CHARACTERS


def decrypted_bytes(manifest: Manifest, guardians: int, present: int) -> int:
    """With every number at its full width. Each present guardian stands in for each missing one."""
    missing = guardians - present
    size_bytes = (
        _SELECTION
        + present * _PRESENT_GUARDIAN
        + missing * (_MISSING_GUARDIAN + present * _RECOVERED_PART)
    )
    mentions = 2 + guardians + missing * present
    return _HEAD + sum(
        _CONTEST
        + 2 * len(json.dumps(contest.id))
        + sum(size_bytes + mentions * len(json.dumps(entry.id)) for entry in contest.selections)
        for contest in manifest.contests
    )
