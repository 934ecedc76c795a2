"""Where things are in a board's flash. firmware/partitions.csv says the same to ESP-IDF."""

import hashlib
import struct
from typing import NamedTuple

from ballotmesh.support.errors import InputError

FLASH_BYTES = 4 * 1024 * 1024
TABLE_OFFSET = 0x10000
TABLE_BYTES = 0x1000


class Partition(NamedTuple):
    offset: int
    size: int


# These outlive every update. They fill the top of the flash.
KEPT = {
    "polls": Partition(0x361000, 0x16000),
    "nvs_keys": Partition(0x377000, 0x1000),
    "keys0": Partition(0x378000, 0x4000),
    "keys1": Partition(0x37C000, 0x4000),
    "journal": Partition(0x380000, 0x80000),
}
KEPT_FROM = min(partition.offset for partition in KEPT.values())

# Magic, type, subtype, offset, size, name, flags.
_ENTRY = struct.Struct("<2sBBII16sI")
_PARTITION_MAGIC = b"\xaa\x50"
_CHECKSUM_HEADER = b"\xeb\xeb" + b"\xff" * 14


def read_table(table: bytes) -> dict[str, Partition]:
    """The partitions of a table in ESP-IDF's binary form, which ends with its own MD5."""
    partitions = {}
    end = 0
    while table.startswith(_PARTITION_MAGIC, end) and end + _ENTRY.size <= len(table):
        _, _, _, offset, size, name, _ = _ENTRY.unpack_from(table, end)
        partitions[name.rstrip(b"\0").decode(errors="replace")] = Partition(offset, size)
        end += _ENTRY.size
    checksum = hashlib.md5(table[:end], usedforsecurity=False).digest()
    if not table.startswith(_CHECKSUM_HEADER + checksum, end):
        raise InputError("is not a partition table, or is damaged")
    return partitions


def require_keys_in_place(partitions: dict[str, Partition]) -> None:
    """Firmware with any other layout would not find a board's key, or would write over it."""
    for name, place in KEPT.items():
        if partitions.get(name) != place:
            raise InputError(
                f"does not have {name} at {place.offset:#x}, {place.size:#x} bytes long, "
                "so a key on the board would be lost"
            )
    for name, partition in partitions.items():
        if name not in KEPT and partition.offset + partition.size > KEPT_FROM:
            raise InputError(f"lets the partition {name!r} reach into the key store")
