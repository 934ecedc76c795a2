"""Threshold ElGamal and encrypted ballots, in whichever suite is chosen. Only public values."""

from ballotmesh.suites.base.ballot import BallotError, BallotState, Device, EncryptedBallot
from ballotmesh.suites.base.bulk import encrypt_all
from ballotmesh.suites.base.context import Context
from ballotmesh.suites.base.decryption import (
    Decryption,
    DecryptionError,
    Share,
    combine_shares,
    lagrange_weights,
    share_is_right,
)
from ballotmesh.suites.base.fingerprint import box_fingerprint
from ballotmesh.suites.base.scheme import BallotScheme
from ballotmesh.suites.base.suite import Binding, Coefficient, Proof, Suite
from ballotmesh.suites.base.tally import BoxFacts, EncryptedTally, Target, targets_to_decrypt

__all__ = [
    "BallotError",
    "BallotScheme",
    "BallotState",
    "Binding",
    "BoxFacts",
    "Coefficient",
    "Context",
    "Decryption",
    "DecryptionError",
    "Device",
    "EncryptedBallot",
    "EncryptedTally",
    "Proof",
    "Share",
    "Suite",
    "Target",
    "box_fingerprint",
    "combine_shares",
    "encrypt_all",
    "lagrange_weights",
    "share_is_right",
    "targets_to_decrypt",
]
