"""A cheating voter's ballots: every hash is right, so that only the mathematics gives them away."""

import random
from dataclasses import replace

from ballotmesh.groups.elements import Ciphertext
from ballotmesh.groups.modp.constants import G, P, Q
from ballotmesh.groups.modp.group import power, product
from ballotmesh.suites import Proof
from ballotmesh.suites.standard.ballots import model
from ballotmesh.suites.standard.ballots.writing import write_ballot


def residue(number):
    return (number % P).to_bytes(512)


MINUS_ONE = residue(-1)
# A square, so its Jacobi symbol is 1, whose order is the large prime factor of p - 1.
OUTSIDER = power(residue(4), Q)
MEMBER = residue(G)
MEMBER_INVERSE = power(MEMBER, -1)
ONE = residue(1)


class Forger:
    """`factors` multiplies named elements before they are hashed, and `shifts` adds to responses.

    The names are a selection's index with "pad", "data", "a0", "b0", "a1", "b1", "v0" or "v1", and
    "a", "b" and "v" for the limit proof. They apply to the ballot's first contest.
    """

    def __init__(self, election, seed=0):
        self.election = election
        self.context = election.keys.context
        self.rng = random.Random(seed)

    def ballot(self, ballot_id, votes=(1, 0, 0), *, factors=(), shifts=(), limit=None, nonces=()):
        manifest, manifest_hash = self.election.manifest, self.context.manifest_hash
        style = next(iter(manifest.styles.values()))
        first, *rest = style.contests
        first = replace(first, limit=limit or first.limit)
        contests = [self._contest(first, votes, dict(factors), dict(shifts), dict(nonces))]
        for contest in rest:
            blank = [0] * len(contest.selections) + [1] * contest.limit
            contests.append(self._contest(contest, blank, {}, {}, {}))
        ballot_hash = model.ballot_hash(ballot_id, manifest_hash, contests)
        seed = self.election.first_seed
        return model.Ballot(ballot_id, style.id, manifest_hash, contests, ballot_hash, seed, 1)

    def data(self, *arguments, **changes):
        return write_ballot(self.ballot(*arguments, **changes))

    def _encrypt(self, count, nonce, pad_factor, data_factor):
        suite = self.context.suite
        blinding = power(self.context.joint_key, nonce)
        return Ciphertext(
            product((suite.generator_power(nonce), pad_factor)),
            product((suite.generator_power(count), blinding, data_factor)),
        )

    def _contest(self, contest, votes, factors, shifts, fixed_nonces):
        descriptions = contest.selections + contest.placeholders
        nonces = [fixed_nonces.get(at, self.rng.randrange(Q)) for at in range(len(votes))]
        selections = [
            self._selection(index, descriptions[index], vote, nonces[index], factors, shifts)
            for index, vote in enumerate(votes)
        ]
        total, blind = model.total_of(selections), self.rng.randrange(Q)
        commitments = self._encrypt(0, blind, factors.get("a", ONE), factors.get("b", ONE))
        challenge = model.challenge_for(self.context.extended_hash, total, commitments)
        proof = Proof(challenge, (blind + challenge * sum(nonces) + shifts.get("v", 0)) % Q)
        limit_proof = model.CountProof(commitments, proof)
        own_hash = model.contest_hash(contest, selections)
        return model.EncryptedContest(contest, selections, total, limit_proof, None, own_hash)

    def _selection(self, index, description, vote, nonce, factors, shifts):
        def factor(name):
            return factors.get(f"{index}{name}", ONE)

        ciphertext = self._encrypt(vote, nonce, factor("pad"), factor("data"))
        claimed = int(vote > 0)
        blinds = [self.rng.randrange(Q) for _ in range(2)]
        challenges = [self.rng.randrange(Q)] * 2
        offsets = [0 if j == claimed else (j - vote) * challenges[j] for j in range(2)]
        pairs = [
            self._encrypt(offsets[j], blinds[j], factor(f"a{j}"), factor(f"b{j}")) for j in range(2)
        ]
        challenge = model.challenge_for(self.context.extended_hash, ciphertext, *pairs)
        challenges[claimed] = (challenge - challenges[1 - claimed]) % Q
        responses = [
            (blinds[j] + challenges[j] * nonce + shifts.get(f"{index}v{j}", 0)) % Q
            for j in range(2)
        ]
        branches = tuple(map(model.CountProof, pairs, map(Proof, challenges, responses)))
        own_hash = model.selection_hash(description, ciphertext)
        return model.EncryptedSelection(description, ciphertext, branches, own_hash)
