"""How every group's values are passed around."""

from typing import NamedTuple, TypeAlias

SCALAR_BYTES = 32

# An element is its fixed-width encoding on the wire, so equal elements are equal bytes.
Element: TypeAlias = bytes


class Ciphertext(NamedTuple):
    """(g^r, g^count * key^r)."""

    pad: Element
    data: Element


def split(data: bytes, width: int) -> list[bytes]:
    return [data[start : start + width] for start in range(0, len(data), width)]
