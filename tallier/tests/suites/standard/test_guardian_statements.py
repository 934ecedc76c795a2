import random
from itertools import combinations

import pytest
from helpers.forged_ballots import MEMBER, MINUS_ONE
from helpers.known_keys import SUITE, coefficient_for, known_keys

from ballotmesh.groups.elements import Ciphertext
from ballotmesh.model.imports import demo_manifest
from ballotmesh.suites import (
    Binding,
    Coefficient,
    DecryptionError,
    Proof,
    combine_shares,
    share_is_right,
)
from ballotmesh.suites.standard.hashing import scalar_of

BINDING = Binding(b"", 1, 0)


@pytest.fixture(scope="module")
def keys():
    return known_keys(demo_manifest(), guardians=4, quorum=2)


@pytest.fixture(scope="module")
def seven(keys):
    blinding = SUITE.power(keys.context.joint_key, 12345)
    return Ciphertext(
        SUITE.generator_power(12345), SUITE.product((SUITE.generator_power(7), blinding))
    )


def test_a_coefficient_is_proven_only_by_its_own_proof(keys):
    (commitment, proof), (other, _) = keys.context.coefficients[0]
    challenge, response = proof.to_wire()
    assert SUITE.coefficient_is_proven(
        Coefficient(commitment, Proof.from_wire(challenge, response)), BINDING
    )
    for wrong in (
        Coefficient(other, proof),
        Coefficient(commitment[1:], proof),
        Coefficient(commitment, proof._replace(response=proof.response + 1)),
        Coefficient(commitment, proof._replace(response=proof.response + SUITE.order)),
        Coefficient(commitment, Proof.from_wire(challenge, b"\0" + response)),
        coefficient_for(0, random.Random(0)),
    ):
        assert not SUITE.coefficient_is_proven(wrong, BINDING)


def test_a_negated_commitment_is_refused_though_its_equation_holds():
    negated = SUITE.product((SUITE.generator_power(9), MINUS_ONE))
    challenges = ((scalar_of(negated, SUITE.generator_power(at)), at) for at in range(1, 100))
    proofs = (Proof(challenge, (at + 9 * challenge) % SUITE.order) for challenge, at in challenges)
    proof = next(
        proof
        for proof in proofs
        if proof.challenge == scalar_of(negated, SUITE.proof_commitment(proof, negated))
    )
    assert not SUITE.coefficient_is_proven(Coefficient(negated, proof), BINDING)


def test_a_share_is_right_only_for_its_guardian_dealer_and_ciphertext(keys, seven):
    for guardian, dealer in ((1, 1), (1, 3)):
        share = keys.share(seven, guardian, dealer)
        assert share_is_right(keys.context, seven, share)
        assert not share_is_right(keys.context, seven._replace(data=MEMBER), share)
        for wrong in (
            share._replace(guardian=2),
            share._replace(guardian=0),
            share._replace(dealer=5),
            share._replace(value=MEMBER),
            share._replace(value=b""),
            keys.share(seven, guardian, dealer, secret=99),
        ):
            assert not share_is_right(keys.context, seven, wrong)


@pytest.mark.parametrize("present", [*combinations(range(1, 5), 2), (1, 2, 4), (1, 2, 3, 4)])
def test_any_quorum_decrypts(keys, seven, present):
    assert combine_shares(keys.context, seven, keys.shares(seven, present), present, 7).count == 7


def test_a_contest_without_ballots_decrypts_to_zero(keys):
    nothing = Ciphertext(SUITE.identity, SUITE.identity)
    shares = keys.shares(nothing, (2, 3))
    assert all(share_is_right(keys.context, nothing, share) for share in shares)
    assert combine_shares(keys.context, nothing, shares, (2, 3), 0).count == 0


def test_combining_says_what_it_lacks(keys, seven):
    shares = keys.shares(seven, (1, 2))
    with pytest.raises(DecryptionError, match="fewer than the 2 needed"):
        combine_shares(keys.context, seven, shares, (1,), 7)
    with pytest.raises(DecryptionError, match="guardian 2 has given no share for guardian 4's"):
        combine_shares(keys.context, seven, shares[:-1], (1, 2), 7)
    with pytest.raises(DecryptionError, match="a count from 0 to 6"):
        combine_shares(keys.context, seven, shares, (1, 2), 6)
