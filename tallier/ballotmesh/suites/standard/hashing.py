"""Scalars to and from ElectionGuard's hash."""

from ballotmesh.groups.elements import SCALAR_BYTES
from ballotmesh.support.electionguard_hash import hash_of


def scalar_bytes(scalar: int) -> bytes:
    return scalar.to_bytes(SCALAR_BYTES)


def scalar_of(*items: bytes | int | str) -> int:
    """H, as a challenge or a nonce."""
    return int.from_bytes(hash_of(*items))
