"""The p256 elections that are measured."""

import secrets

from ballotmesh.model.manifest import Draft, DraftContest, Manifest
from ballotmesh.suites import BallotScheme, Coefficient, Context, Proof
from ballotmesh.suites.p256.suite import P256, challenge_of
from ballotmesh.suites.registry import scheme_for


def list_of(candidates: int) -> Manifest:
    contest = DraftContest("Council", [f"Candidate {number}" for number in range(candidates)])
    return Draft("Benchmark", contests=[contest]).to_manifest()


def compact_scheme(manifest: Manifest) -> BallotScheme:
    charter_digest = secrets.token_bytes(32)
    secret, nonce = (1 + secrets.randbelow(P256.order - 1) for _ in range(2))
    key, commitment = map(P256.generator_power, (secret, nonce))
    challenge = challenge_of("p256 coefficient", charter_digest, 1, 0, key, commitment)
    coefficient = Coefficient(key, Proof(challenge, (nonce + challenge * secret) % P256.order))
    context = Context(P256, charter_digest, P256.manifest_hash(manifest), ((coefficient,),))
    return scheme_for(manifest, context)
