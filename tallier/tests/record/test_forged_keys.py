import json
import random
import shutil

import pytest
from helpers.forged_ballots import MEMBER
from helpers.known_keys import SUITE, coefficient_for
from helpers.known_records import editing, motion_election, problems_in

from ballotmesh.suites import Context
from ballotmesh.suites.standard.record import documents

GUARDIAN_2 = "guardians/guardian_2.json"


def rekey(record, polynomials):
    """Replaces the keys with others whose proofs and hashes are all right."""
    rng = random.Random(0)
    coefficients = [[coefficient_for(secret, rng) for secret in row] for row in polynomials]
    context = Context(SUITE, b"", motion_election().keys.context.manifest_hash, coefficients)
    for name, document in documents.keys(context):
        (record / name).write_text(json.dumps(document))


@pytest.mark.parametrize("key", ["large_prime", "small_prime", "cofactor", "generator"])
def test_another_group(record, key):
    with editing(record / "constants.json") as constants:
        constants[key] = "0B"
    assert problems_in(record) == [("parameters", "constants.json")]


@pytest.mark.parametrize("index", [0, 1])
@pytest.mark.parametrize("key", ["public_key", "commitment", "challenge", "response"])
def test_a_false_schnorr_proof(record, index, key):
    with editing(record / GUARDIAN_2) as guardian:
        guardian["election_proofs"][index][key] = "05"
    assert problems_in(record) == [("guardian-proof", "guardian '2'")]


def test_true_proofs_beside_the_wrong_commitments(record):
    with editing(record / GUARDIAN_2) as guardian:
        guardian["election_proofs"].reverse()
    assert problems_in(record) == [("guardian-proof", "guardian '2'")]


def test_too_few_commitments(record):
    with editing(record / GUARDIAN_2) as guardian:
        del guardian["election_proofs"][1], guardian["election_commitments"][1]
    assert problems_in(record) == [("guardian-key", "guardian '2'")]


def test_a_public_key_that_is_not_the_first_commitment(record):
    with editing(record / GUARDIAN_2) as guardian:
        guardian["election_public_key"] = MEMBER.hex()
    assert problems_in(record) == [("guardian-key", "guardian '2'")]


@pytest.mark.parametrize(
    "changes",
    [{"sequence_order": 0}, {"sequence_order": 1}, {"sequence_order": 4}, {"guardian_id": "1"}],
    ids=str,
)
def test_guardians_must_be_distinct_and_numbered_from_one(record, changes):
    with editing(record / GUARDIAN_2) as guardian:
        guardian.update(changes)
    assert [check for check, _ in problems_in(record)] == ["guardian-roster"]


def test_a_guardian_too_many_or_too_few(record):
    shutil.copy(record / GUARDIAN_2, record / "guardians/guardian_4.json")
    assert problems_in(record) == [("guardian-roster", "guardians")]
    for name in (GUARDIAN_2, "guardians/guardian_4.json"):
        (record / name).unlink()
    assert problems_in(record) == [("guardian-roster", "guardians")]


@pytest.mark.parametrize(
    ("polynomials", "problem"),
    [
        ([[10, 20], [30, 40], [10, 20]], ("guardian-key", "guardian '3'")),
        ([[10, 20], [30, 31], [50, 60]], ("guardian-key", "guardian '2'")),
        ([[10, 20], [30, 0], [50, 60]], ("guardian-proof", "guardian '2'")),
        ([[10, 20], [30, 50], [SUITE.order - 40, 60]], ("joint-key", "context.json")),
    ],
    ids=["a copied key", "consecutive coefficients", "a lower degree", "keys that cancel"],
)
def test_weak_keys_with_true_proofs(record, polynomials, problem):
    rekey(record, polynomials)
    assert problems_in(record) == [problem]


def test_substituted_keys_do_not_fit_the_ballots(record):
    rekey(record, [[10, 20], [30, 40], [50, 60]])
    assert {check for check, _ in problems_in(record)} == {"selection-proof"}


@pytest.mark.parametrize(
    ("key", "value", "check"),
    [
        ("elgamal_public_key", MEMBER.hex(), "joint-key"),
        ("commitment_hash", "05", "election-hash"),
        ("crypto_base_hash", "05", "election-hash"),
        ("crypto_extended_base_hash", "05", "election-hash"),
        ("manifest_hash", "05", "manifest-hash"),
        ("quorum", 1, "guardian-key"),
        ("quorum", 4, "format"),
        ("number_of_guardians", 17, "format"),
    ],
    ids=lambda value: str(value)[:25],
)
def test_a_wrong_context(record, key, value, check):
    with editing(record / "context.json") as context:
        context[key] = value
    assert {found for found, _ in problems_in(record)} == {check}


def test_candidates_swapped_in_the_manifest(record):
    with editing(record / "manifest.json") as manifest:
        yes, no = manifest["contests"][0]["ballot_selections"]
        yes["candidate_id"], no["candidate_id"] = no["candidate_id"], yes["candidate_id"]
    assert problems_in(record) == [("manifest-hash", "manifest.json")]
