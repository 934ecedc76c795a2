"""Election keys whose secrets a test knows, so that it can decrypt without any guardian."""

import random
from dataclasses import dataclass

from ballotmesh.suites import Coefficient, Context, Proof, Share, combine_shares
from ballotmesh.suites.registry import suite_named
from ballotmesh.suites.standard.hashing import scalar_of

SUITE = suite_named("standard")


@dataclass
class KnownKeys:
    context: Context
    polynomials: list[list[int]]
    rng: random.Random

    def secret(self, guardian, dealer):
        polynomial = self.polynomials[dealer - 1]
        if guardian == dealer:
            return polynomial[0]
        return sum(value * guardian**power for power, value in enumerate(polynomial)) % SUITE.order

    def share(self, ciphertext, guardian, dealer, secret=None):
        secret = self.secret(guardian, dealer) if secret is None else secret
        nonce = self.rng.randrange(SUITE.order)
        value = SUITE.power(ciphertext.pad, secret)
        commitments = SUITE.generator_power(nonce), SUITE.power(ciphertext.pad, nonce)
        challenge = scalar_of(self.context.extended_hash, *ciphertext, *commitments, value)
        proof = Proof(challenge, (nonce + challenge * secret) % SUITE.order)
        return Share(guardian, dealer, value, proof)

    def shares(self, ciphertext, present):
        return [
            self.share(ciphertext, guardian, dealer)
            for dealer in self.context.guardians
            for guardian in ([dealer] if dealer in present else present)
        ]

    def decrypt(self, target, present):
        shares = self.shares(target.ciphertext, present)
        return combine_shares(self.context, target.ciphertext, shares, present, target.most)


def coefficient_for(secret, rng):
    nonce = rng.randrange(SUITE.order)
    commitment = SUITE.generator_power(secret)
    challenge = scalar_of(commitment, SUITE.generator_power(nonce))
    return Coefficient(commitment, Proof(challenge, (nonce + challenge * secret) % SUITE.order))


def known_keys(manifest, guardians=3, quorum=2, seed=0):
    rng = random.Random(seed)
    polynomials = [[rng.randrange(1, SUITE.order) for _ in range(quorum)] for _ in range(guardians)]
    coefficients = tuple(tuple(coefficient_for(value, rng) for value in row) for row in polynomials)
    context = Context(SUITE, b"", SUITE.manifest_hash(manifest), coefficients)
    return KnownKeys(context, polynomials, rng)
