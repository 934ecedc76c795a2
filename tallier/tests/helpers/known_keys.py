"""Election keys whose secrets a test knows, so that it can decrypt without any guardian."""

import random
from dataclasses import dataclass

from ballotmesh.groups.elements import Ciphertext
from ballotmesh.suites import Binding, Coefficient, Context, Proof, Share, combine_shares
from ballotmesh.suites.registry import suite_named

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
        terms = (value * guardian**power for power, value in enumerate(polynomial))
        return sum(terms) % self.context.suite.order

    def share(self, ciphertext, guardian, dealer, secret=None):
        secret = self.secret(guardian, dealer) if secret is None else secret
        context, suite = self.context, self.context.suite
        nonce = self.rng.randrange(suite.order)
        value = suite.power(ciphertext.pad, secret)
        commitments = Ciphertext(suite.generator_power(nonce), suite.power(ciphertext.pad, nonce))
        binding = Binding(context.charter_digest, guardian, dealer)
        challenge = suite.share_challenge(
            context.extended_hash, ciphertext, commitments, value, binding
        )
        proof = Proof(challenge, (nonce + challenge * secret) % suite.order)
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


def coefficient_for(secret, rng, suite=SUITE, binding=None):
    """The standard suite's proofs name no charter, and so need no binding."""
    nonce = rng.randrange(suite.order)
    commitment = suite.generator_power(secret)
    challenge = suite.coefficient_challenge(commitment, suite.generator_power(nonce), binding)
    return Coefficient(commitment, Proof(challenge, (nonce + challenge * secret) % suite.order))


def known_keys(manifest, guardians=3, quorum=2, seed=0):
    rng = random.Random(seed)
    polynomials = [[rng.randrange(1, SUITE.order) for _ in range(quorum)] for _ in range(guardians)]
    coefficients = tuple(tuple(coefficient_for(value, rng) for value in row) for row in polynomials)
    context = Context(SUITE, b"", SUITE.manifest_hash(manifest), coefficients)
    return KnownKeys(context, polynomials, rng)
