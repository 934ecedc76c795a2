"""Encrypts a contest, with nothing but fixed-base powers of g and of the key."""

from collections.abc import Sequence
from typing import NamedTuple

from ballotmesh.groups.elements import Ciphertext
from ballotmesh.groups.modp import group
from ballotmesh.groups.modp.constants import Q
from ballotmesh.groups.modp.powers import fixed_base, products
from ballotmesh.model.manifest import Contest, Selection
from ballotmesh.suites import Context, Proof
from ballotmesh.suites.base.scheme import votes_for
from ballotmesh.suites.standard.ballots.contest_data import seal_contest_data
from ballotmesh.suites.standard.ballots.model import (
    CountProof,
    EncryptedContest,
    EncryptedSelection,
    challenge_for,
    contest_hash,
    selection_hash,
    total_of,
)
from ballotmesh.suites.standard.ballots.nonces import nonces_for, sequence


class _Secrets(NamedTuple):
    """What a selection is encrypted with, and then what its proof's two branches are made from."""

    nonce: int
    offset: int
    false_nonce: int
    true_nonce: int


def encrypt_contest(
    context: Context, contest: Contest, marks: frozenset[str], ballot_nonce: bytes
) -> EncryptedContest:
    votes = votes_for(contest, marks)
    contest_nonces = nonces_for(contest, ballot_nonce)
    descriptions = contest.selections + contest.placeholders
    secrets = [_secrets_for(description, contest_nonces.own) for description in descriptions]
    [proof_nonce] = sequence(contest_nonces.proof_seed, "constant-chaum-pedersen-proof", 1)
    [data_nonce] = sequence(contest_nonces.own, "constant-extended-data", 1)

    # The whole contest's powers at once, since each call to C gives up the interpreter's lock.
    nonces = [nonce for own in secrets for nonce in (own.nonce, own.false_nonce, own.true_nonce)]
    commitments, blinding, *zeros = encrypt_zeros(context, [proof_nonce, data_nonce, *nonces])
    offsets = fixed_base(group.GENERATOR).powers([own.offset for own in secrets])
    # Each selection's data for a vote of 1, made whatever the vote, and that of its false branch.
    shifted = products(
        [
            pair
            for at, offset in enumerate(offsets)
            for pair in ((zeros[3 * at].data, group.GENERATOR), (zeros[3 * at + 1].data, offset))
        ]
    )

    selections = tuple(
        _encrypt_selection(
            context,
            description,
            votes[at],
            secrets[at],
            zeros[3 * at : 3 * at + 3],
            shifted[2 * at : 2 * at + 2],
        )
        for at, description in enumerate(descriptions)
    )
    total = total_of(selections)
    challenge = challenge_for(context.extended_hash, total, commitments)
    total_nonce = sum(own.nonce for own in secrets)
    return EncryptedContest(
        contest,
        selections,
        total,
        CountProof(commitments, Proof(challenge, (proof_nonce + challenge * total_nonce) % Q)),
        seal_contest_data(contest, marks, blinding, context.extended_hash),
        contest_hash(contest, selections),
    )


def _secrets_for(description: Selection, contest_nonce: bytes) -> _Secrets:
    own, proof_seed = nonces_for(description, contest_nonce)
    return _Secrets(int.from_bytes(own), *sequence(proof_seed, "disjoint-chaum-pedersen-proof", 3))


def _encrypt_selection(
    context: Context,
    description: Selection,
    vote: int,
    secrets: _Secrets,
    zeros: Sequence[Ciphertext],
    shifted: Sequence[bytes],
) -> EncryptedSelection:
    """Knowing the nonce, the false branch too needs no power of the ciphertext."""
    nonce, offset, false_nonce, true_nonce = secrets
    zero, false, true = zeros
    ciphertext = (zero, Ciphertext(zero.pad, shifted[0]))[vote]
    false = Ciphertext(false.pad, shifted[1])
    false_challenge = (offset, -offset % Q)[vote]

    commitments = ((true, false), (false, true))[vote]
    challenge = challenge_for(context.extended_hash, ciphertext, *commitments)
    true_challenge = (challenge - false_challenge) % Q
    proven = CountProof(true, Proof(true_challenge, (true_nonce + true_challenge * nonce) % Q))
    feigned = CountProof(false, Proof(false_challenge, (false_nonce + false_challenge * nonce) % Q))
    branches = ((proven, feigned), (feigned, proven))[vote]
    return EncryptedSelection(
        description, ciphertext, branches, selection_hash(description, ciphertext)
    )


def encrypt_zeros(context: Context, nonces: Sequence[int]) -> list[Ciphertext]:
    pads = fixed_base(group.GENERATOR).powers(nonces)
    return list(map(Ciphertext, pads, fixed_base(context.joint_key).powers(nonces)))
