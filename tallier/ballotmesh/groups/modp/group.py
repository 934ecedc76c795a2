"""Arithmetic modulo p, one operation at a time, on 512-byte elements.

gmpy2 is imported where it is used, because every command imports this module and few compute.
"""

from collections.abc import Iterable

from ballotmesh.groups.elements import Element
from ballotmesh.groups.modp.constants import G, P, Q

ELEMENT_BYTES = 512
ONE: Element = (1).to_bytes(ELEMENT_BYTES)
GENERATOR: Element = G.to_bytes(ELEMENT_BYTES)
MODULUS = P.to_bytes(ELEMENT_BYTES)

_ZERO = bytes(ELEMENT_BYTES)


def is_residue(data: bytes) -> bool:
    """Whether `data` is a number from 1 to p - 1. At one width, bytes compare as numbers do."""
    return len(data) == ELEMENT_BYTES and _ZERO < data < MODULUS


def is_square(residue: bytes) -> bool:
    from gmpy2 import jacobi, mpz

    return jacobi(mpz.from_bytes(residue), mpz(P)) == 1


def is_member(data: bytes) -> bool:
    return is_residue(data) and power(data, Q) == ONE


def power(base: bytes, exponent: int) -> bytes:
    """The exponent is not reduced, so this is right for a residue outside the group too."""
    from gmpy2 import mpz, powmod

    return powmod(mpz.from_bytes(base), exponent, mpz(P)).to_bytes(ELEMENT_BYTES)


def product(factors: Iterable[bytes]) -> bytes:
    from gmpy2 import mpz

    numbers, modulus = map(mpz.from_bytes, factors), mpz(P)
    result = next(numbers, mpz(1))
    for number in numbers:
        result = result * number % modulus
    return result.to_bytes(ELEMENT_BYTES)
