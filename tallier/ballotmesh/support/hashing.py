"""The tagged hash, exactly as the boards compute it."""

import hashlib

DIGEST_BYTES = 32


def tagged_hash(tag: str, *parts: bytes | int) -> bytes:
    """Numbers go in as four bytes, big-endian."""
    return hashlib.sha256(f"ballotmesh/1/{tag}\0".encode() + joined(*parts)).digest()


def joined(*parts: bytes | int) -> bytes:
    return b"".join(part.to_bytes(4) if isinstance(part, int) else part for part in parts)
