"""Checks thousands of proofs as one equation. docs/performance.md argues why that is sound.

Each equation has the form  commitment * image^challenge = (known members to known powers),  and is
raised to a secret random weight of its own before all are multiplied together.
"""

import secrets
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from ballotmesh.groups.elements import SCALAR_BYTES, Element
from ballotmesh.groups.modp import group
from ballotmesh.groups.modp.constants import Q
from ballotmesh.groups.modp.powers import power_product

WEIGHT_BYTES = 16
# A failed batch is checked again in this many parts. Halving would repeat the whole work once for
# each doubling of the number of culprits.
_PARTS = 16

_Item = TypeVar("_Item")


class Batch:
    """Holds, but for a chance of about 2^-126, only if every equation does and every commitment
    and image is in the group."""

    def __init__(self) -> None:
        self._commitments: list[bytes] = []
        self._weights: list[int] = []
        self._images: list[bytes] = []
        self._image_exponents: list[int] = []
        self._member_exponents: defaultdict[Element, int] = defaultdict(int)

    def weigh(self, commitment: bytes) -> int:
        """Opens an equation with its commitment, a residue. Returns the equation's weight."""
        weight = secrets.randbits(8 * WEIGHT_BYTES)
        self._commitments.append(commitment)
        self._weights.append(weight)
        return weight

    def add_image(self, image: bytes, exponent: int) -> None:
        """A residue on the left, with the sum of weight * challenge over its equations.

        One of those weights must be no other image's, and its challenge not zero: the exponent is
        then unpredictable, and so also serves to test the image's membership.
        """
        self._images.append(image)
        self._image_exponents.append(exponent % Q)

    def add_member(self, member: Element, exponent: int) -> None:
        """A factor on the right, already known to be in the group."""
        self._member_exponents[member] += exponent

    def holds(self) -> bool:
        images = _product_of_squares(self._images, self._image_exponents, SCALAR_BYTES)
        if images is None or not group.is_member(images):
            return False
        commitments = _product_of_squares(self._commitments, self._weights, WEIGHT_BYTES)
        if commitments is None:
            return False
        exponents = [exponent % Q for exponent in self._member_exponents.values()]
        right = power_product(list(self._member_exponents), exponents, SCALAR_BYTES)
        return group.product((commitments, images)) == right.value


def _product_of_squares(
    bases: Sequence[bytes], exponents: Sequence[int], exponent_bytes: int
) -> bytes | None:
    """The product of the powers, or None if a base is not a square.

    An even exponent would hide a negated base. But every slice is a square only if the exponents
    of the bases that are not cancel bit by bit, so the slices can stand in for the bases.
    """
    value, slices = power_product(bases, exponents, exponent_bytes)
    witnesses = bases if len(bases) <= len(slices) else slices
    return value if all(map(group.is_square, witnesses)) else None


def suspects(items: Sequence[_Item], add: Callable[[Batch, _Item], None]) -> Iterator[_Item]:
    """The items whose equations fail, in order. `add` puts one item's equations into a batch."""
    if not items or _all_hold(items, add):
        return
    if len(items) == 1:
        yield items[0]
        return
    size = -(-len(items) // _PARTS)
    for start in range(0, len(items), size):
        yield from suspects(items[start : start + size], add)


def _all_hold(items: Sequence[_Item], add: Callable[[Batch, _Item], None]) -> bool:
    batch = Batch()
    for item in items:
        add(batch, item)
    return batch.holds()
