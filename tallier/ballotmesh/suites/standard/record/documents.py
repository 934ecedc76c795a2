"""The record's JSON, with the keys and the order of electionguard 1.4.0."""

from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

from ballotmesh.groups.modp.constants import COFACTOR, G, P, Q
from ballotmesh.groups.modp.group import ELEMENT_BYTES
from ballotmesh.suites import Context, Decryption, EncryptedTally, Share, Target, lagrange_weights
from ballotmesh.suites.standard.ballots.writing import (
    description_json,
    pair_json,
    proof_json,
    scalar_json,
)
from ballotmesh.suites.standard.record import names
from ballotmesh.suites.standard.suite import base_hash, commitment_hash
from ballotmesh.support.electionguard_hash import hex_of

Document: TypeAlias = dict[str, Any]

TALLY_ID = "election-results"
CONSTANTS = {"large_prime": P, "small_prime": Q, "cofactor": COFACTOR, "generator": G}
_SECRET_USAGE = "Prove knowledge of secret value"


def keys(context: Context) -> Iterator[tuple[str, Document]]:
    """The name and contents of each file that follows from the key ceremony."""
    constants = {key: hex_of(number.to_bytes(ELEMENT_BYTES)) for key, number in CONSTANTS.items()}
    yield names.CONSTANTS, constants
    yield names.CONTEXT, _context(context)
    for number in context.guardians:
        yield names.file_for(names.GUARDIANS, str(number)), _guardian(context, number)


def _context(context: Context) -> Document:
    guardians = len(context.guardians)
    return {
        "number_of_guardians": guardians,
        "quorum": context.quorum,
        "elgamal_public_key": hex_of(context.joint_key),
        "commitment_hash": hex_of(commitment_hash(context.commitments)),
        "manifest_hash": hex_of(context.manifest_hash),
        "crypto_base_hash": hex_of(base_hash(context.manifest_hash, guardians, context.quorum)),
        "crypto_extended_base_hash": hex_of(context.extended_hash),
        "extended_data": None,
        "configuration": {"allow_overvotes": True, "max_votes": 1_000_000},
    }


def _guardian(context: Context, number: int) -> Document:
    coefficients = context.coefficients[number - 1]
    return {
        "guardian_id": str(number),
        "sequence_order": number,
        "election_public_key": hex_of(coefficients[0].commitment),
        "election_commitments": [hex_of(commitment) for commitment, _ in coefficients],
        "election_proofs": [
            {
                "public_key": hex_of(commitment),
                "commitment": hex_of(context.suite.proof_commitment(proof, commitment)),
                **proof_json(proof),
                "usage": _SECRET_USAGE,
            }
            for commitment, proof in coefficients
        ],
    }


def encrypted_tally(tally: EncryptedTally) -> Document:
    contests = {
        contest.id: {
            **description_json(contest),
            "selections": {
                selection.id: {**description_json(selection), "ciphertext": pair_json(total)}
                for selection, total in zip(contest.selections, tally.sums[contest.id], strict=True)
            },
        }
        for contest in tally.manifest.contests
    }
    return {"object_id": TALLY_ID, "contests": contests}


def coefficients(context: Context, present: tuple[int, ...]) -> Document:
    weights = lagrange_weights(context.suite, present)
    return {"coefficients": {str(number): scalar_json(weights[number]) for number in present}}


def decrypted(
    context: Context, object_id: str, decryptions: Iterable[tuple[Target, Decryption]]
) -> Document:
    """The tally, or one challenged ballot."""
    contests: dict[str, Document] = {}
    for target, decryption in decryptions:
        empty = {"object_id": target.contest_id, "selections": {}}
        contests.setdefault(target.contest_id, empty)["selections"][target.selection_id] = {
            "object_id": target.selection_id,
            "tally": decryption.count,
            "value": hex_of(context.suite.generator_power(decryption.count)),
            "message": pair_json(target.ciphertext),
            "shares": [
                _factor(context, target, decryption, dealer) for dealer in context.guardians
            ],
        }
    return {"object_id": object_id, "contests": contests}


def _factor(context: Context, target: Target, decryption: Decryption, dealer: int) -> Document:
    def proof(share: Share) -> Document:
        key = context.share_key(share.guardian, dealer)
        commitments = context.suite.share_commitments(
            target.ciphertext, share.value, share.proof, key
        )
        return {**pair_json(commitments), **proof_json(share.proof), "usage": _SECRET_USAGE}

    def recovered_part(share: Share) -> Document:
        return {
            "object_id": target.selection_id,
            "guardian_id": str(share.guardian),
            "missing_guardian_id": str(dealer),
            "share": hex_of(share.value),
            "recovery_key": hex_of(context.share_key(share.guardian, dealer)),
            "proof": proof(share),
        }

    shares = [share for share in decryption.shares if share.dealer == dealer]
    is_present = dealer in decryption.present
    return {
        "object_id": target.selection_id,
        "guardian_id": str(dealer),
        "share": hex_of(decryption.factors[dealer - 1]),
        "proof": proof(shares[0]) if is_present else None,
        "recovered_parts": (
            None if is_present else {str(share.guardian): recovered_part(share) for share in shares}
        ),
    }
