"""The guardians' statements, each bound to its charter, its guardian and its subject."""

from collections.abc import Iterable, Sequence
from itertools import chain

from ballotmesh.groups.elements import Ciphertext, Element
from ballotmesh.groups.p256 import curve
from ballotmesh.groups.p256.logarithm import logarithm
from ballotmesh.model.manifest import Manifest
from ballotmesh.suites.base.suite import Binding, Projection, Suite
from ballotmesh.suites.p256.projecting import project
from ballotmesh.support.hashing import tagged_hash
from ballotmesh.support.language import N_


def challenge_of(tag: str, *parts: bytes | int) -> int:
    return int.from_bytes(tagged_hash(tag, *parts)) % curve.ORDER


class P256Suite(Suite):
    name = "p256"
    trade = (
        "Far smaller and faster, for long ballots and small boards, but outside ElectionGuard "
        "verifiers cannot read its record."
    )
    record_note = N_(
        "The record is in Ballotmesh's compact format, which ElectionGuard's verifiers cannot read."
    )
    wire_number = 2
    element_bytes = curve.POINT_BYTES
    order = curve.ORDER
    identity = curve.INFINITY
    takes_weights = True
    mixes = True

    def is_element(self, data: bytes) -> bool:
        return curve.is_point(data)

    def generator_power(self, exponent: int) -> Element:
        return curve.generator_multiples([exponent])[0]

    def power(self, base: Element, exponent: int) -> Element:
        return curve.multiply(base, exponent)

    def product(self, factors: Iterable[Element]) -> Element:
        return curve.add(list(factors))

    def project(
        self, key: Element, projections: Sequence[Projection]
    ) -> list[tuple[Element, list[Element]]]:
        return project(key, projections)

    def logarithm(self, value: Element, most: int) -> int | None:
        return logarithm(value, most)

    def manifest_hash(self, manifest: Manifest) -> bytes:
        return tagged_hash("p256 manifest", manifest.file_bytes)

    def extended_hash(
        self, manifest_hash: bytes, commitments: Sequence[Sequence[Element]]
    ) -> bytes:
        shape = len(commitments), len(commitments[0])
        return tagged_hash("p256 election", manifest_hash, *shape, *chain(*commitments))

    def coefficient_challenge(self, key: Element, commitment: Element, binding: Binding) -> int:
        return challenge_of("p256 coefficient", *binding, key, commitment)

    def share_challenge(
        self,
        extended_hash: bytes,
        ciphertext: Ciphertext,
        commitments: Ciphertext,
        share: Element,
        binding: Binding,
    ) -> int:
        return challenge_of("p256 share", *binding, extended_hash, *ciphertext, share, *commitments)


P256 = P256Suite()
