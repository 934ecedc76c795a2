"""Proofs in the paper's own form, and its procedure for checking them (paper.c)."""

import ctypes
import hashlib
import secrets
from collections.abc import Callable
from itertools import chain
from pathlib import Path

from ballotmesh.groups.elements import SCALAR_BYTES
from ballotmesh.groups.p256 import curve
from ballotmesh.suites.p256.suite import P256

_LIBRARY = Path(__file__).parents[3] / "build/host/tools/bench/suites/libpaper_procedure.so"


def _selection(key: bytes, vote: int) -> bytes:
    nonce, feigned, *blinds = (secrets.randbelow(curve.ORDER) for _ in range(4))
    counts = [vote, -vote * feigned, (1 - vote) * feigned]
    ciphertext, *commitments = curve.encrypt(key, counts, [nonce, *blinds])
    hashed = b"".join(chain([P256.generator_power(1), key], ciphertext, *commitments))
    challenges = int.from_bytes(hashlib.sha256(hashed).digest()) - feigned, feigned
    zero, one = challenges[vote], challenges[1 - vote]
    proof = zero, blinds[0] + zero * nonce, one, blinds[1] + one * nonce
    return b"".join(ciphertext) + curve.pack_scalars(proof)


def paper_check(key: bytes, count: int) -> Callable[[], bool]:
    """Makes that many proofs, and returns what checks them."""
    check = ctypes.CDLL(str(_LIBRARY)).paper_check
    check.argtypes = [ctypes.c_char_p, ctypes.c_char_p, ctypes.c_size_t]
    check.restype = ctypes.c_size_t
    if check(key, _selection(key, 1)[:-SCALAR_BYTES] + curve.pack_scalars([1]), 1):
        raise AssertionError("the baseline accepts a false proof")
    selections = b"".join(_selection(key, int(number == 0)) for number in range(count))
    return lambda: check(key, selections, count) == count
