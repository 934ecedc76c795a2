"""Everything public that a key ceremony produces."""

from dataclasses import dataclass
from functools import cached_property

from ballotmesh.groups.elements import Element
from ballotmesh.suites.base.suite import Coefficient, Suite


@dataclass(frozen=True)
class Context:
    """Made from coefficients that have passed `Suite.coefficient_is_proven`."""

    suite: Suite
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
