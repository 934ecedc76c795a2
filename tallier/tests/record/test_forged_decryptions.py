import json
import shutil
from contextlib import contextmanager

import pytest
from helpers.forged_ballots import MEMBER, MINUS_ONE
from helpers.known_keys import SUITE
from helpers.known_records import editing, motion_election, problems_in

from ballotmesh.groups.elements import Ciphertext
from ballotmesh.record.verifier import verify_record
from ballotmesh.record.writer import finish_record
from ballotmesh.suites import Proof
from ballotmesh.suites.standard.ballots.writing import pair_json, proof_json
from ballotmesh.suites.standard.hashing import scalar_of

SPOILED = "spoiled_ballots/spoiled_ballot_ballot-3.json"
YES = "tally.json, contest 'motion', selection 'yes'"


@contextmanager
def editing_count(record, name="tally.json", choice="yes"):
    with editing(record / name) as tally:
        yield tally["contests"]["motion"]["selections"][choice]


def prove(selection, secret, *, nonce=1234, factor=SUITE.identity):
    """A share and a proof whose challenge is right, for any secret at all."""
    message = Ciphertext(*(int(text, 16).to_bytes(512) for text in selection["message"].values()))
    share = SUITE.product((SUITE.power(message.pad, secret), factor))
    commitments = Ciphertext(SUITE.generator_power(nonce), SUITE.power(message.pad, nonce))
    challenge = scalar_of(
        motion_election().keys.context.extended_hash, *message, *commitments, share
    )
    proof = Proof(challenge, (nonce + challenge * secret) % SUITE.order)
    return {"share": share.hex(), "proof": pair_json(commitments) | proof_json(proof)}


def test_the_forger_can_also_prove_honestly(record):
    with editing_count(record) as yes:
        yes["shares"][0] |= prove(yes, motion_election().keys.secret(1, 1))
    assert problems_in(record) == []


@pytest.mark.parametrize(
    "changes",
    [{"tally": 3}, {"value": "01"}, {"tally": 1, "value": MEMBER.hex()}],
    ids=["count", "value", "both"],
)
def test_an_edited_total(record, changes):
    with editing_count(record) as yes:
        yes.update(changes)
    assert problems_in(record) == [("count", YES)]


def test_an_edited_challenged_ballot(record):
    with editing_count(record, SPOILED, "no") as no:
        no.update(tally=1, value=MEMBER.hex())
    assert problems_in(record) == [("count", "ballot 'ballot-3', contest 'motion', selection 'no'")]


def test_a_share_under_another_key(record):
    with editing_count(record) as yes:
        yes["shares"][2] |= prove(yes, 99)
    assert problems_in(record) == [("share-proof", f"{YES}, guardian '3'")]


@pytest.mark.parametrize("factor", [MEMBER, MINUS_ONE], ids=["to take a vote away", "negated"])
def test_a_bent_share_under_the_right_key(record, factor):
    with editing_count(record) as yes:
        yes["shares"][0] |= prove(yes, motion_election().keys.secret(1, 1), factor=factor)
        yes.update(tally=1, value=MEMBER.hex())
    assert problems_in(record) == [("share-proof", f"{YES}, guardian '1'")]


def test_a_proof_whose_challenge_was_chosen(record):
    with editing_count(record) as yes:
        # With a challenge of 0 and a response of 1, both equations hold for any share.
        yes["shares"][0]["proof"] |= {"pad": MEMBER.hex(), "data": yes["message"]["pad"]}
        yes["shares"][0]["proof"] |= proof_json(Proof(0, 1))
    assert problems_in(record) == [("share-proof", f"{YES}, guardian '1'")]


@pytest.mark.parametrize(
    ("key", "check"),
    [({"recovery_key": SUITE.generator_power(99).hex()}, "recovery-key"), ({}, "share-proof")],
    ids=["with the key that fits it", "with the true key"],
)
def test_a_recovered_part_from_another_secret(record, key, check):
    with editing_count(record) as yes:
        yes["shares"][1]["recovered_parts"]["3"] |= prove(yes, 99) | key
    assert problems_in(record) == [(check, f"{YES}, guardian '3' for the missing '2'")]


def test_a_recovered_share_that_its_parts_do_not_give(record):
    with editing_count(record) as yes:
        yes["shares"][1]["share"] = MEMBER.hex()
    assert problems_in(record) == [("recovered-share", f"{YES}, guardian '2'")]


@pytest.mark.parametrize(
    "change",
    [
        lambda shares: shares[1]["recovered_parts"].clear(),
        lambda shares: shares[1]["recovered_parts"].pop("1"),
        lambda shares: shares[1].update(recovered_parts=None),
        lambda shares: shares[0].update(proof=None),
        lambda shares: shares.pop(),
        lambda shares: shares.append(shares[0]),
    ],
    ids=["empty parts", "a part short", "no parts", "no proof", "a share short", "a share twice"],
)
def test_shares_that_are_not_all_there(record, change):
    with editing_count(record) as yes:
        change(yes["shares"])
    [(check, where)] = problems_in(record)
    assert check == "share-set"
    assert where.startswith(YES)


@pytest.mark.parametrize(
    "coefficients", [{"1": "02", "3": "03"}, {"1": "01"}, {"1": "01", "9": "01"}], ids=str
)
def test_wrong_lagrange_coefficients(record, coefficients):
    (record / "coefficients.json").write_text(json.dumps({"coefficients": coefficients}))
    assert [check for check, _ in problems_in(record)] == ["lagrange"]


def test_one_proof_nonce_for_two_ciphertexts(record):
    for name in ("tally.json", SPOILED):
        with editing_count(record, name) as yes:
            yes["shares"][0] |= prove(yes, motion_election().keys.secret(1, 1))
    where = "ballot 'ballot-3', contest 'motion', selection 'yes', guardian '1'"
    assert problems_in(record) == [("proof-nonce", where)]


def test_one_ballot_passed_off_as_the_tally(record):
    election = motion_election()
    victim = election.scheme.read(
        (record / "submitted_ballots/submitted_ballot_ballot-0.json").read_bytes()
    )
    targets = list(verify_record(record).facts.targets)
    targets[0] = targets[0]._replace(ciphertext=victim.selections["motion"][0])
    decryptions = [(target, election.keys.decrypt(target, (1, 3))) for target in targets]
    finish_record(record, election.scheme, decryptions)
    assert problems_in(record) == [("decrypted-ciphertext", YES)]


def test_the_decryption_of_a_cast_ballot(record):
    with editing(record / SPOILED) as decrypted:
        decrypted["object_id"] = "ballot-0"
    assert problems_in(record) == [("challenged-ballots", "ballot 'ballot-0'")]


def test_a_challenged_ballot_decrypted_twice_or_never(record):
    shutil.copy(record / SPOILED, record / "spoiled_ballots/again.json")
    assert problems_in(record) == [("challenged-ballots", "ballot 'ballot-3'")]
    shutil.rmtree(record / "spoiled_ballots")
    assert problems_in(record) == [("challenged-ballots", "ballot 'ballot-3'")]


@pytest.mark.parametrize("name", ["tally.json", "encrypted_tally.json", SPOILED])
@pytest.mark.parametrize("invented", [True, False], ids=["invented", "left out"])
def test_a_choice_that_differs_from_the_manifest(record, name, invented):
    with editing(record / name) as tally:
        selections = tally["contests"]["motion"]["selections"]
        if invented:
            selections["maybe"] = selections["yes"] | {"object_id": "maybe"}
        else:
            del selections["no"]
    assert problems_in(record) == [("format", f"{name}, contests.motion.selections")]
