"""Everything public that a key ceremony settles."""

import json
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from ballotmesh.crypto.registry import suite_named
from ballotmesh.crypto.suite import Coefficient, Element, Proof, Suite
from ballotmesh.errors import InputError

_FORMAT_VERSION = 1


@dataclass(frozen=True)
class Context:
    """Made from coefficients that have passed `Suite.coefficient_is_proven`."""

    suite_name: str
    # Empty for an election that Ballotmesh did not run.
    charter_digest: bytes
    manifest_hash: bytes
    # Guardian i's are at index i - 1, and there are as many of them as the quorum.
    coefficients: tuple[tuple[Coefficient, ...], ...]

    def __post_init__(self) -> None:
        lengths = {len(row) for row in self.coefficients}
        if len(lengths) != 1 or not 1 <= self.quorum <= len(self.coefficients):
            raise ValueError("each guardian needs one coefficient for each member of the quorum")

    @property
    def suite(self) -> Suite:
        return suite_named(self.suite_name)

    @property
    def guardians(self) -> range:
        return range(1, len(self.coefficients) + 1)

    @property
    def quorum(self) -> int:
        return len(self.coefficients[0])

    @cached_property
    def commitments(self) -> tuple[tuple[Element, ...], ...]:
        return tuple(tuple(entry.commitment for entry in row) for row in self.coefficients)

    @cached_property
    def joint_key(self) -> Element:
        return self.suite.product(row[0] for row in self.commitments)

    @cached_property
    def extended_hash(self) -> bytes:
        return self.suite.extended_hash(self.manifest_hash, self.commitments)

    def share_key(self, guardian: int, dealer: int) -> Element:
        """The key for what `guardian` holds from `dealer`: its own key, or a recovery key."""
        if guardian not in self.guardians or dealer not in self.guardians:
            raise ValueError(f"guardians are numbered from 1 to {len(self.guardians)}")
        if guardian == dealer:
            return self.commitments[dealer - 1][0]
        if (guardian, dealer) not in self._recovery_keys:
            key = self.suite.polynomial_at(self.commitments[dealer - 1], guardian)
            self._recovery_keys[guardian, dealer] = key
        return self._recovery_keys[guardian, dealer]

    @cached_property
    def _recovery_keys(self) -> dict[tuple[int, int], Element]:
        return {}

    def to_bytes(self) -> bytes:
        stored = {
            "version": _FORMAT_VERSION,
            "suite": self.suite_name,
            "charter_digest": self.charter_digest.hex(),
            "manifest_hash": self.manifest_hash.hex(),
            "coefficients": [
                [[commitment.hex(), *proof] for commitment, proof in row]
                for row in self.coefficients
            ],
        }
        return json.dumps(stored).encode()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """Reads what `to_bytes` wrote. The proofs are not checked again."""
        try:
            stored = json.loads(data)
            if stored["version"] != _FORMAT_VERSION:
                raise InputError("the election's key was stored by another version of Ballotmesh")
            return cls(
                stored["suite"],
                bytes.fromhex(stored["charter_digest"]),
                bytes.fromhex(stored["manifest_hash"]),
                tuple(
                    tuple(Coefficient(bytes.fromhex(text), Proof(*proof)) for text, *proof in row)
                    for row in stored["coefficients"]
                ),
            )
        except (ValueError, LookupError, TypeError):
            raise InputError("the election's stored key is damaged") from None
