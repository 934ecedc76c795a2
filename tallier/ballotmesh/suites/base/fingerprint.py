"""One value that tells a closed ballot box from any other."""

import hashlib
from collections.abc import Iterable


def box_fingerprint(ballots: Iterable[tuple[bytes, int]]) -> bytes:
    """SHA-256 over each ballot's 32-byte code and one byte of state.

    The pairs must come sorted, as a database gives them, so that they need not fit in memory.
    """
    digest = hashlib.sha256()
    previous = b""
    for code, state in ballots:
        entry = code + bytes([state])
        if entry < previous:
            raise ValueError("the ballots are not in the order of their codes")
        digest.update(entry)
        previous = entry
    return digest.digest()
