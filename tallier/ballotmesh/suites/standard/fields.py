"""Reads the members of ElectionGuard's JSON objects, and names the place of any that is wrong."""

from collections.abc import Iterator
from typing import Any

from ballotmesh.groups.elements import SCALAR_BYTES, Ciphertext
from ballotmesh.groups.modp import group
from ballotmesh.groups.modp.constants import Q
from ballotmesh.suites.base.suite import Proof
from ballotmesh.support.errors import InputError
from ballotmesh.support.spelling import quote

_KINDS = {
    str: "text",
    int: "a whole number",
    bool: "true or false",
    list: "a list",
    dict: "an object",
}
_ORDER = Q.to_bytes(SCALAR_BYTES)


class Fields:
    """One JSON object. Every method raises InputError rather than return something else."""

    __slots__ = ("_members", "place")

    def __init__(self, value: Any, place: str = "") -> None:
        if type(value) is not dict:
            raise InputError("expected an object", place=place)
        self._members: dict[str, Any] = value
        self.place = place

    def has(self, key: str) -> bool:
        return self._members.get(key) is not None

    def raw(self, key: str) -> object:
        return self._members.get(key)

    def error(self, key: str, cause: str) -> InputError:
        return InputError(cause, place=self._place_of(key))

    def text(self, key: str) -> str:
        text: str = self._get(key, str)
        return text

    def flag(self, key: str) -> bool:
        flag: bool = self._get(key, bool)
        return flag

    def whole(self, key: str, least: int = 0, most: int = 2**64 - 1) -> int:
        number: int = self._get(key, int)
        if not least <= number <= most:
            raise self.error(key, f"must be from {least:,} to {most:,}")
        return number

    def number(self, key: str, width_bytes: int) -> bytes:
        """Hexadecimal of either case and with any leading zeros, brought to a fixed width."""
        text = self._get(key, str)
        if len(text) != 2 * width_bytes:
            if not text or (len(text) % 2 and text[0] != "0"):
                raise self.error(key, "is not a whole number of bytes in hexadecimal")
            text = text.lstrip("0").zfill(2 * width_bytes)
        try:
            number = bytes.fromhex(text)
        except ValueError:
            raise self.error(key, "is not hexadecimal") from None
        # fromhex skips white space.
        if 2 * len(number) != len(text):
            raise self.error(key, "is not hexadecimal")
        if len(number) != width_bytes:
            raise self.error(key, f"is longer than {width_bytes} bytes")
        return number

    def residue(self, key: str) -> bytes:
        """A number from 1 to p - 1, not yet known to be in the group."""
        number = self.number(key, group.ELEMENT_BYTES)
        if not group.is_residue(number):
            raise self.error(key, "is not a number from 1 to p - 1")
        return number

    def digest(self, key: str) -> bytes:
        number = self.number(key, SCALAR_BYTES)
        if number >= _ORDER:
            raise self.error(key, "is not less than q")
        return number

    def scalar(self, key: str) -> int:
        return int.from_bytes(self.digest(key))

    def pair(self, prefix: str = "") -> Ciphertext:
        return Ciphertext(self.residue(f"{prefix}pad"), self.residue(f"{prefix}data"))

    def proof(self, prefix: str = "") -> Proof:
        return Proof(self.scalar(f"{prefix}challenge"), self.scalar(f"{prefix}response"))

    def child(self, key: str) -> "Fields":
        return Fields(self._get(key, dict), self._place_of(key))

    def children(self, key: str) -> list["Fields"]:
        place = self._place_of(key)
        return [Fields(item, f"{place}[{at}]") for at, item in enumerate(self._get(key, list))]

    def as_object(self, key: str) -> "Fields":
        """The list at `key`, with each item under its index."""
        items = {str(index): item for index, item in enumerate(self._get(key, list))}
        return Fields(items, self._place_of(key))

    def __iter__(self) -> Iterator[str]:
        return iter(self._members)

    def _get(self, key: str, kind: type) -> Any:
        value = self._members.get(key)
        if type(value) is kind:
            return value
        if value is None:
            raise InputError(f"{quote(key)} is missing", place=self.place)
        raise self.error(key, f"expected {_KINDS[kind]}")

    def _place_of(self, key: str) -> str:
        return f"{self.place}.{key[:80]}" if self.place else key[:80]
