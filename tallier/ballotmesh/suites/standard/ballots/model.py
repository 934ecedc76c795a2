"""A ballot with its proofs, and the hashes that tie it together."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ballotmesh.groups.elements import Ciphertext
from ballotmesh.groups.modp.powers import products
from ballotmesh.model.manifest import Contest, Selection
from ballotmesh.suites import BallotState, Proof
from ballotmesh.suites.standard.hashing import scalar_bytes, scalar_of
from ballotmesh.support.electionguard_hash import hash_of

CONTEST_DATA_BYTES = 512


class CountProof(NamedTuple):
    """That a ciphertext holds a certain count, or one branch of a proof that it holds 0 or 1."""

    commitments: Ciphertext
    proof: Proof


class EncryptedSelection(NamedTuple):
    description: Selection
    ciphertext: Ciphertext
    # The branch at index j is for the count j.
    branches: tuple[CountProof, CountProof]
    hash: bytes


class ContestData(NamedTuple):
    """A sealed note on over-votes and write-ins. It is kept, and never opened."""

    pad: bytes
    data: bytes
    mac: bytes


class EncryptedContest(NamedTuple):
    description: Contest
    # The real ones and then the placeholders, in the manifest's order.
    selections: tuple[EncryptedSelection, ...]
    total: Ciphertext
    limit_proof: CountProof
    contest_data: ContestData | None
    hash: bytes


class Ballot(NamedTuple):
    id: str
    style_id: str
    manifest_hash: bytes
    contests: tuple[EncryptedContest, ...]
    hash: bytes
    code_seed: bytes
    timestamp: int
    state: BallotState | None = None

    @property
    def code(self) -> bytes:
        return hash_of(self.code_seed, self.timestamp, self.hash)


def selection_hash(description: Selection, ciphertext: Ciphertext) -> bytes:
    return hash_of(description.id, scalar_bytes(description.description_hash), hash_of(*ciphertext))


def contest_hash(description: Contest, selections: Iterable[EncryptedSelection]) -> bytes:
    hashes = (selection.hash for selection in selections)
    return hash_of(description.id, scalar_bytes(description.description_hash), *hashes)


def ballot_hash(
    ballot_id: str, manifest_hash: bytes, contests: Iterable[EncryptedContest]
) -> bytes:
    return hash_of(ballot_id, manifest_hash, *(contest.hash for contest in contests))


def challenge_for(extended_hash: bytes, ciphertext: Ciphertext, *commitments: Ciphertext) -> int:
    return scalar_of(extended_hash, *ciphertext, *(half for pair in commitments for half in pair))


def total_of(selections: Sequence[EncryptedSelection]) -> Ciphertext:
    halves = zip(*(selection.ciphertext for selection in selections), strict=True)
    return Ciphertext(*products(list(halves)))
