"""From the guardians' shares of a ciphertext to the number that it holds."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from ballotmesh.groups.elements import Ciphertext, Element
from ballotmesh.suites.base.context import Context
from ballotmesh.suites.base.suite import Binding, Proof, Suite
from ballotmesh.support.errors import BallotmeshError

# Only to tell what a wrong count should be, a longer search would let a record stall its verifier.
_WORTH_SEARCHING = 2**28


class DecryptionError(BallotmeshError):
    """The shares are too few, or do not give a possible count."""


class Share(NamedTuple):
    """`guardian`'s own share if it is also the dealer, and otherwise one made from a backup."""

    guardian: int
    dealer: int
    value: Element
    proof: Proof


@dataclass(frozen=True)
class Decryption:
    ciphertext: Ciphertext
    count: int
    # The guardians who took part, in order.
    present: tuple[int, ...]
    # The shares that were used, by dealer and then by guardian.
    shares: tuple[Share, ...]
    # pad^secret for each guardian in order, whether given or recovered.
    factors: tuple[Element, ...]


def share_is_right(context: Context, ciphertext: Ciphertext, share: Share) -> bool:
    """Checks the share against the key that the ceremony gave its guardian, never one it brings."""
    if share.guardian not in context.guardians or share.dealer not in context.guardians:
        return False
    return context.suite.share_is_proven(
        ciphertext,
        share.value,
        share.proof,
        context.share_key(share.guardian, share.dealer),
        context.extended_hash,
        Binding(context.charter_digest, share.guardian, share.dealer),
    )


def lagrange_weights(suite: Suite, present: Collection[int]) -> dict[int, int]:
    """What each present guardian's point counts for in a polynomial's value at zero."""
    weights = {}
    for number in present:
        others = [other for other in present if other != number]
        denominator = math.prod(other - number for other in others)
        weights[number] = math.prod(others) * pow(denominator, -1, suite.order) % suite.order
    return weights


def combine_shares(
    context: Context,
    ciphertext: Ciphertext,
    shares: Iterable[Share],
    present: Collection[int],
    most: int,
    stated: int | None = None,
) -> Decryption:
    """Decrypts a count of at most `most` from checked shares. Shares it does not need are ignored.

    A record has one set of present guardians, so give the same set for each of its ciphertexts.
    A `stated` count saves the search.
    """
    suite, present = context.suite, tuple(sorted(set(present)))
    if len(present) < context.quorum:
        raise DecryptionError(
            f"{len(present)} guardians are fewer than the {context.quorum} needed"
        )
    given = {(share.guardian, share.dealer): share for share in shares}
    weights = lagrange_weights(suite, present)
    used: list[Share] = []
    factors = []
    for dealer in context.guardians:
        try:
            parts = [
                given[holder, dealer] for holder in ([dealer] if dealer in present else present)
            ]
        except KeyError as absent:
            holder, _ = absent.args[0]
            cause = f"guardian {holder} has given no share for guardian {dealer}'s key"
            raise DecryptionError(cause) from None
        used += parts
        factors.append(
            parts[0].value
            if dealer in present
            else suite.product(suite.power(part.value, weights[part.guardian]) for part in parts)
        )
    value = suite.product((ciphertext.data, suite.power(suite.product(factors), -1)))
    if stated is not None and 0 <= stated <= most and suite.generator_power(stated) == value:
        count: int | None = stated
    elif stated is not None and most > _WORTH_SEARCHING:
        raise DecryptionError(f"it says {stated:,}, which the shares do not decrypt to")
    else:
        count = suite.logarithm(value, most)
    if count is None:
        raise DecryptionError(f"the shares do not decrypt to a count from 0 to {most:,}")
    return Decryption(ciphertext, count, present, tuple(used), tuple(factors))
