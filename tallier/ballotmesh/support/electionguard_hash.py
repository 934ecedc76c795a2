"""ElectionGuard's hash, in which a number is written without its leading zero bytes."""

import hashlib

# The order of ElectionGuard's group.
_Q = 2**256 - 189
_Q_BYTES = _Q.to_bytes(32)


def shortest(number: bytes) -> bytes:
    return number.lstrip(b"\0") or b"\0"


def hex_of(number: bytes) -> str:
    return shortest(number).hex().upper()


def hash_of(*items: bytes | int | str) -> bytes:
    """H, as 32 bytes. Elements and hashes are given as bytes; an int is hashed in decimal."""
    texts = [hex_of(item) if isinstance(item, bytes) else str(item) for item in items]
    digest = hashlib.sha256("|".join(["", *texts, ""]).encode()).digest()
    return digest if digest < _Q_BYTES else (int.from_bytes(digest) - _Q).to_bytes(32)
