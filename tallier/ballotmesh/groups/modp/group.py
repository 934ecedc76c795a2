"""Arithmetic modulo p, one operation at a time, on 512-byte elements."""

from collections.abc import Iterable

from gmpy2 import jacobi, mpz, powmod

from ballotmesh.groups.elements import Element
from ballotmesh.groups.modp.constants import G, P, Q

ELEMENT_BYTES = 512
ONE: Element = (1).to_bytes(ELEMENT_BYTES)
GENERATOR: Element = G.to_bytes(ELEMENT_BYTES)
MODULUS = P.to_bytes(ELEMENT_BYTES)

_ZERO = bytes(ELEMENT_BYTES)
_P = mpz(P)


def is_residue(data: bytes) -> bool:
    """Whether `data` is a number from 1 to p - 1. At one width, bytes compare as numbers do."""
    return len(data) == ELEMENT_BYTES and _ZERO < data < MODULUS


def is_square(residue: bytes) -> bool:
    return jacobi(mpz.from_bytes(residue), _P) == 1


def is_member(data: bytes) -> bool:
    return is_residue(data) and power(data, Q) == ONE


def power(base: bytes, exponent: int) -> bytes:
    """The exponent is not reduced, so this is right for a residue outside the group too."""
    return powmod(mpz.from_bytes(base), exponent, _P).to_bytes(ELEMENT_BYTES)


def product(factors: Iterable[bytes]) -> bytes:
    numbers = map(mpz.from_bytes, factors)
    result = next(numbers, mpz(1))
    for number in numbers:
        result = result * number % _P
    return result.to_bytes(ELEMENT_BYTES)
