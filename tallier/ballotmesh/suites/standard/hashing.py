"""ElectionGuard's hash, in which a number is written without its leading zero bytes."""

import hashlib

from ballotmesh.groups.elements import SCALAR_BYTES
from ballotmesh.groups.modp.constants import Q

_ORDER = Q.to_bytes(SCALAR_BYTES)


def shortest(number: bytes) -> bytes:
    return number.lstrip(b"\0") or b"\0"


def hex_of(number: bytes) -> str:
    return shortest(number).hex().upper()


def scalar_bytes(scalar: int) -> bytes:
    return scalar.to_bytes(SCALAR_BYTES)


def hash_of(*items: bytes | int | str) -> bytes:
    """H, as 32 bytes. Elements and hashes are given as bytes; an int is hashed in decimal."""
    texts = [hex_of(item) if isinstance(item, bytes) else str(item) for item in items]
    digest = hashlib.sha256("|".join(["", *texts, ""]).encode()).digest()
    return digest if digest < _ORDER else scalar_bytes(int.from_bytes(digest) - Q)


def scalar_of(*items: bytes | int | str) -> int:
    """H, as a challenge or a nonce."""
    return int.from_bytes(hash_of(*items))
