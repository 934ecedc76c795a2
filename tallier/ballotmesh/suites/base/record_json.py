"""Reads a record's JSON files as typed values."""

from dataclasses import dataclass
from typing import Self, TypeVar

from ballotmesh.suites.base.ballot import Device
from ballotmesh.suites.base.problems import parsing
from ballotmesh.support.jsonfile import parse_json
from ballotmesh.support.schema import validate

_T = TypeVar("_T")


class Unsigned(int):
    """A number of 64 bits. The bounds that msgspec can check end at 63."""

    @classmethod
    def parse(cls, value: object) -> Self:
        if type(value) is not int or not 0 <= value < 2**64:
            raise ValueError(f"must be a whole number from 0 to {2**64 - 1:,}")
        return cls(value)


@dataclass
class _DeviceFile:
    device_id: Unsigned
    session_id: Unsigned
    launch_code: Unsigned
    location: str


def parse_file(name: str, data: bytes, kind: type[_T]) -> _T:
    """Raises CheckError."""
    with parsing(name):
        return validate(parse_json(data, name), kind)


def parse_device(name: str, data: bytes) -> Device:
    file = parse_file(name, data, _DeviceFile)
    return Device(int(file.device_id), int(file.session_id), int(file.launch_code), file.location)
