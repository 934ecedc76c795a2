"""How a ballot's master nonce gives all its other nonces, as in electionguard 1.4.0."""

from typing import NamedTuple

from ballotmesh.model.manifest import Contest, Selection
from ballotmesh.suites.standard.hashing import scalar_bytes, scalar_of
from ballotmesh.support.electionguard_hash import hash_of


class Nonces(NamedTuple):
    """Those of one contest or selection."""

    # A selection is encrypted with this, and a contest derives its selections' nonces from it.
    own: bytes
    proof_seed: bytes


def ballot_nonce(manifest_hash: bytes, ballot_id: str, master_nonce: bytes) -> bytes:
    return hash_of(manifest_hash, ballot_id, master_nonce)


def nonces_for(description: Contest | Selection, parent_nonce: bytes) -> Nonces:
    seed = hash_of(scalar_bytes(description.description_hash), parent_nonce)
    return Nonces(hash_of(seed, description.sequence_order), hash_of(seed, 0))


def real_nonces(contest: Contest, ballot_nonce: bytes) -> list[int]:
    """What the contest's selections are encrypted with, but for its placeholders."""
    contest_nonce = nonces_for(contest, ballot_nonce).own
    return [int.from_bytes(nonces_for(entry, contest_nonce).own) for entry in contest.selections]


def sequence(seed: bytes, purpose: str, count: int) -> list[int]:
    start = hash_of(seed, purpose)
    return [scalar_of(start, index) for index in range(count)]
