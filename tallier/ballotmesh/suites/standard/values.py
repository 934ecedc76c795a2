"""The numbers, ciphertexts and proofs in ElectionGuard's JSON, as types for `validate`."""

from binascii import unhexlify
from typing import ClassVar, Self

from msgspec import Struct

from ballotmesh.groups.elements import SCALAR_BYTES, Ciphertext
from ballotmesh.groups.modp.constants import P, Q
from ballotmesh.groups.modp.group import ELEMENT_BYTES
from ballotmesh.suites.base.suite import Proof


class Hex(bytes):
    """Hexadecimal of either case and with any leading zeros, brought to a fixed width."""

    width_bytes: ClassVar[int] = SCALAR_BYTES
    # The least and the greatest value, and the cause to give for any other.
    bounds: ClassVar[tuple[bytes, bytes, str] | None] = None

    @classmethod
    def parse(cls, text: object) -> Self:
        if type(text) is not str:
            raise ValueError("expected hexadecimal text")
        if len(text) != 2 * cls.width_bytes:
            if not text or (len(text) % 2 and text[0] != "0"):
                raise ValueError("is not a whole number of bytes in hexadecimal")
            text = text.lstrip("0").zfill(2 * cls.width_bytes)
        try:
            number = unhexlify(text)
        except ValueError:
            raise ValueError("is not hexadecimal") from None
        if len(number) != cls.width_bytes:
            raise ValueError(f"is longer than {cls.width_bytes} bytes")
        if cls.bounds and not cls.bounds[0] <= number <= cls.bounds[1]:
            raise ValueError(cls.bounds[2])
        return cls(number)

    def __int__(self) -> int:
        return int.from_bytes(self)


class WideHex(Hex):
    width_bytes = ELEMENT_BYTES


class Residue(WideHex):
    """It is not yet known to be in the group."""

    bounds = (
        (1).to_bytes(ELEMENT_BYTES),
        (P - 1).to_bytes(ELEMENT_BYTES),
        "is not a number from 1 to p - 1",
    )


class Scalar(Hex):
    """An exponent or a hash."""

    bounds = bytes(SCALAR_BYTES), (Q - 1).to_bytes(SCALAR_BYTES), "is not less than q"


class Named(Struct):
    object_id: str


class Described(Named):
    description_hash: Scalar


class Pair(Struct):
    pad: Residue
    data: Residue

    @property
    def pair(self) -> Ciphertext:
        return Ciphertext(bytes(self.pad), bytes(self.data))


class PairProof(Pair):
    """A Chaum-Pedersen proof. The pair is its commitments."""

    challenge: Scalar
    response: Scalar

    @property
    def proof(self) -> Proof:
        return Proof(int.from_bytes(self.challenge), int.from_bytes(self.response))
