"""Threshold ElGamal as the tallier sees it: public values only, in whichever suite is chosen."""

from ballotmesh.crypto.context import Context
from ballotmesh.crypto.decryption import (
    Decryption,
    DecryptionError,
    Share,
    combine_shares,
    lagrange_weights,
    share_is_right,
)
from ballotmesh.crypto.registry import SUITES, suite_named
from ballotmesh.crypto.suite import Binding, Ciphertext, Coefficient, Element, Proof, Suite

__all__ = [
    "SUITES",
    "Binding",
    "Ciphertext",
    "Coefficient",
    "Context",
    "Decryption",
    "DecryptionError",
    "Element",
    "Proof",
    "Share",
    "Suite",
    "combine_shares",
    "lagrange_weights",
    "share_is_right",
    "suite_named",
]
