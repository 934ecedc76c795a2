"""A proof that whoever signs a ballot knows its nonces, and so did not copy another's vote.

The ballot's pads are folded into one element, each raised to a weight that hashes all of them, as
MuSig folds public keys. Nobody can then choose pads that cancel a stranger's. One Schnorr proof of
that element's logarithm, with the credential in its challenge, stands for every nonce.
"""

import secrets
from collections.abc import Sequence

from ballotmesh.groups.elements import SCALAR_BYTES, Element
from ballotmesh.suites import BallotScheme, EncryptedBallot, Proof, Suite
from ballotmesh.support.hashing import tagged_hash

PROOF_BYTES = 2 * SCALAR_BYTES
_WEIGHT_BYTES = 16


def folded_pad(suite: Suite, ballot: EncryptedBallot) -> Element:
    """For a ballot whose proofs hold, so that its pads are in the group."""
    pads = _pads_of(ballot)
    return suite.product(map(suite.power, pads, _weights(pads)))


def prove_nonces(
    scheme: BallotScheme, ballot: EncryptedBallot, master_nonce: bytes, binding: bytes
) -> bytes:
    suite, nonces = scheme.context.suite, scheme.selection_nonces(ballot, master_nonce)
    weighted = zip(_weights(_pads_of(ballot)), nonces, strict=True)
    secret = sum(weight * nonce for weight, nonce in weighted) % suite.order
    blind = secrets.randbelow(suite.order)
    challenge = _challenge(binding, suite.generator_power(secret), suite.generator_power(blind))
    return b"".join(Proof(challenge, (blind + challenge * secret) % suite.order).to_wire())


def nonces_are_proven(suite: Suite, folded: Element, proof: bytes, binding: bytes) -> bool:
    parts = Proof.from_wire(proof[:SCALAR_BYTES], proof[SCALAR_BYTES:])
    return suite.is_well_formed(parts) and parts.challenge == _challenge(
        binding, folded, suite.proof_commitment(parts, folded)
    )


def _pads_of(ballot: EncryptedBallot) -> list[Element]:
    return [ciphertext.pad for contest in ballot.selections.values() for ciphertext in contest]


def _weights(pads: Sequence[Element]) -> list[int]:
    seed = tagged_hash("pads", *pads)
    return [_short(tagged_hash("pad weight", seed, index)) for index in range(len(pads))]


def _challenge(binding: bytes, folded: Element, commitment: Element) -> int:
    return _short(tagged_hash("nonce proof", binding, folded, commitment))


def _short(digest: bytes) -> int:
    return int.from_bytes(digest[:_WEIGHT_BYTES])
