"""The guardians' statements, exactly as electionguard 1.4.0 makes them.

Its challenges have no place for a binding. The guardians' signatures supply that.
"""

from collections.abc import Iterable, Sequence

from ballotmesh.groups.elements import Ciphertext, Element
from ballotmesh.groups.modp import group
from ballotmesh.groups.modp.constants import Q
from ballotmesh.groups.modp.powers import fixed_base, power_products, products
from ballotmesh.model.manifest import Manifest
from ballotmesh.suites.base.suite import Binding, Suite
from ballotmesh.suites.standard.hashing import scalar_bytes, scalar_of
from ballotmesh.support.electionguard_hash import hash_of
from ballotmesh.support.language import N_

# Fewer factors than this do not repay the call to a kernel.
_MANY_FACTORS = 32


def base_hash(manifest_hash: bytes, guardians: int, quorum: int) -> bytes:
    constants = (group.MODULUS, scalar_bytes(Q), group.GENERATOR)
    return hash_of(*constants, guardians, quorum, manifest_hash)


def commitment_hash(commitments: Sequence[Sequence[Element]]) -> bytes:
    return hash_of(hash_of(*(commitment for row in commitments for commitment in row)))


def _nearest_zero(exponent: int) -> int:
    """Lagrange weights and challenges are often short negative numbers, and an inverse is cheap."""
    return (exponent + Q // 2) % Q - Q // 2


def _without_sign(base: Element, exponent: int) -> tuple[Element, int]:
    nearest = _nearest_zero(exponent)
    return group.power(base, -1) if nearest < 0 else base, abs(nearest)


class StandardSuite(Suite):
    name = "standard"
    trade = (
        "Outside ElectionGuard verifiers can read its record, but each choice costs kilobytes, "
        "and seconds on a small board."
    )
    record_note = N_(
        "The record is in the format of ElectionGuard 1.x, so that other people's verifiers can "
        "read it."
    )
    wire_number = 1
    element_bytes = group.ELEMENT_BYTES
    order = Q
    identity = group.ONE

    def is_element(self, data: bytes) -> bool:
        return group.is_member(data)

    def generator_power(self, exponent: int) -> Element:
        return fixed_base(group.GENERATOR).powers([exponent % Q])[0]

    def power(self, base: Element, exponent: int) -> Element:
        return group.power(base, _nearest_zero(exponent))

    def product(self, factors: Iterable[Element]) -> Element:
        run = list(factors)
        return products([run])[0] if len(run) >= _MANY_FACTORS else group.product(run)

    def power_products(self, runs: Sequence[Sequence[tuple[Element, int]]]) -> list[Element]:
        return power_products([[_without_sign(*term) for term in run] for run in runs])

    def manifest_hash(self, manifest: Manifest) -> bytes:
        return scalar_bytes(manifest.hash)

    def extended_hash(
        self, manifest_hash: bytes, commitments: Sequence[Sequence[Element]]
    ) -> bytes:
        base = base_hash(manifest_hash, len(commitments), len(commitments[0]))
        return hash_of(base, commitment_hash(commitments))

    def coefficient_challenge(self, key: Element, commitment: Element, binding: Binding) -> int:
        return scalar_of(key, commitment)

    def share_challenge(
        self,
        extended_hash: bytes,
        ciphertext: Ciphertext,
        commitments: Ciphertext,
        share: Element,
        binding: Binding | None = None,
    ) -> int:
        return scalar_of(extended_hash, *ciphertext, *commitments, share)


STANDARD = StandardSuite()
