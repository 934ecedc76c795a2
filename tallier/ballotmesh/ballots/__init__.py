"""Encrypted ballots: making, checking, opening and adding them up, in the election's suite."""

from ballotmesh.ballots.bulk import check_all, encrypt_all
from ballotmesh.ballots.fingerprint import box_fingerprint
from ballotmesh.ballots.model import BallotError, BallotState, Device, EncryptedBallot
from ballotmesh.ballots.registry import scheme_for
from ballotmesh.ballots.scheme import BallotScheme
from ballotmesh.ballots.tally import EncryptedTally, Target, targets_to_decrypt

__all__ = [
    "BallotError",
    "BallotScheme",
    "BallotState",
    "Device",
    "EncryptedBallot",
    "EncryptedTally",
    "Target",
    "box_fingerprint",
    "check_all",
    "encrypt_all",
    "scheme_for",
    "targets_to_decrypt",
]
