"""A ballot as JSON, with the keys and the order of electionguard 1.4.0."""

import json
from typing import Any

import msgspec

from ballotmesh.groups.elements import Ciphertext
from ballotmesh.groups.modp.constants import Q
from ballotmesh.model.manifest import Contest, Selection
from ballotmesh.suites import Proof
from ballotmesh.suites.standard.ballots.model import Ballot, EncryptedContest, EncryptedSelection
from ballotmesh.suites.standard.hashing import scalar_bytes
from ballotmesh.support.electionguard_hash import hex_of

SELECTION_USAGE = "Prove selection's value (0 or 1)"
LIMIT_USAGE = "Prove value within selection's limit"


def scalar_json(scalar: int) -> str:
    return hex_of(scalar_bytes(scalar))


def pair_json(pair: Ciphertext, prefix: str = "") -> dict[str, str]:
    return {f"{prefix}pad": hex_of(pair.pad), f"{prefix}data": hex_of(pair.data)}


def proof_json(proof: Proof) -> dict[str, str]:
    return {"challenge": scalar_json(proof.challenge), "response": scalar_json(proof.response)}


def description_json(description: Contest | Selection) -> dict[str, Any]:
    return {
        "object_id": description.id,
        "sequence_order": description.sequence_order,
        "description_hash": scalar_json(description.description_hash),
    }


def _text(text: str) -> msgspec.Raw:
    """The library escapes whatever is not ASCII, and msgspec would not."""
    return msgspec.Raw(json.dumps(text))


def _described(description: Contest | Selection) -> dict[str, Any]:
    return description_json(description) | {"object_id": _text(description.id)}


def write_ballot(ballot: Ballot) -> bytes:
    document = {
        "object_id": _text(ballot.id),
        "style_id": _text(ballot.style_id),
        "manifest_hash": hex_of(ballot.manifest_hash),
        "code_seed": hex_of(ballot.code_seed),
        "contests": [_contest(contest) for contest in ballot.contests],
        "code": hex_of(ballot.code),
        "timestamp": ballot.timestamp,
        "crypto_hash": hex_of(ballot.hash),
        "nonce": None,
    }
    if ballot.state is not None:
        document["state"] = ballot.state.value
    return msgspec.json.format(msgspec.json.encode(document), indent=0)


def _contest(contest: EncryptedContest) -> dict[str, Any]:
    sealed = contest.contest_data
    return {
        **_described(contest.description),
        "ballot_selections": [_selection(selection) for selection in contest.selections],
        "ciphertext_accumulation": pair_json(contest.total),
        "crypto_hash": hex_of(contest.hash),
        "nonce": None,
        "proof": {
            **pair_json(contest.limit_proof.commitments),
            **proof_json(contest.limit_proof.proof),
            "constant": contest.description.limit,
            "usage": LIMIT_USAGE,
        },
        "extended_data": sealed and {key: hex_of(part) for key, part in sealed._asdict().items()},
    }


def _selection(selection: EncryptedSelection) -> dict[str, Any]:
    zero, one = selection.branches
    return {
        **_described(selection.description),
        "ciphertext": pair_json(selection.ciphertext),
        "crypto_hash": hex_of(selection.hash),
        "is_placeholder_selection": selection.description.is_placeholder,
        "nonce": None,
        "proof": {
            **pair_json(zero.commitments, "proof_zero_"),
            **pair_json(one.commitments, "proof_one_"),
            "proof_zero_challenge": scalar_json(zero.proof.challenge),
            "proof_one_challenge": scalar_json(one.proof.challenge),
            "challenge": scalar_json((zero.proof.challenge + one.proof.challenge) % Q),
            "proof_zero_response": scalar_json(zero.proof.response),
            "proof_one_response": scalar_json(one.proof.response),
            "usage": SELECTION_USAGE,
        },
    }
