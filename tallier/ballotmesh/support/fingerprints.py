"""Digests as people read them out and compare them."""

import re

from ballotmesh.support.errors import InputError

# 160 bits: too many for a dishonest tallier to find two boxes or keys that look alike.
SHOWN_BYTES = 20


def fingerprint_text(digest: bytes) -> str:
    return digest[:SHOWN_BYTES].hex("-", 2).upper()


def parse_fingerprint(text: str) -> bytes:
    """Takes the shown form or a whole digest, in either case, with any spacing."""
    digits = re.sub(r"[\s:-]", "", text)
    if not re.fullmatch(rf"[0-9a-fA-F]{{{2 * SHOWN_BYTES}}}|[0-9a-fA-F]{{64}}", digits):
        raise InputError("a fingerprint is ten groups of four characters, each 0-9 or A-F")
    return bytes.fromhex(digits)


def fingerprint_matches(text: str, digest: bytes) -> bool:
    return digest.startswith(parse_fingerprint(text))
