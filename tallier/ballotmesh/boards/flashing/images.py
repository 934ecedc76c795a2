"""Reads and checks firmware images before any board is touched.

An image is what `idf.py build` leaves: flasher_args.json and the three files that it names. A
release is a folder or a zip file with one of those for each chip, in a folder named after it.
"""

import struct
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Literal, get_args

import msgspec
from esptool.bin_image import LoadFirmwareImage
from esptool.targets import CHIP_DEFS
from esptool.util import FatalError

from ballotmesh.boards.flashing import partitions
from ballotmesh.support import jsonfile, limits
from ballotmesh.support.errors import InputError, reading
from ballotmesh.support.files import read_bytes, require_size
from ballotmesh.support.schema import Text, validate

_Chip = Literal["esp32", "esp32s3", "esp32c3"]
CHIPS: tuple[str, ...] = get_args(_Chip)

_INDEX = "flasher_args.json"
# The start of esp_app_desc_t, which opens an application's first segment: magic, version, project.
_DESCRIPTION = struct.Struct("<I12x32s32s")
_DESCRIPTION_MAGIC = 0xABCD5432
_DAMAGED_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError)

_Read = Callable[[str], bytes]


class _File(msgspec.Struct):
    offset: Text
    file: Text


class _Arguments(msgspec.Struct):
    chip: _Chip


class _Index(msgspec.Struct, rename={"table": "partition-table"}):
    extra_esptool_args: _Arguments
    table: _File
    app: _File
    # ESP-IDF leaves it out when secure boot is on.
    bootloader: _File | None = None


@dataclass(frozen=True)
class Part:
    name: str
    offset: int
    data: bytes


@dataclass(frozen=True)
class Image:
    chip: str
    version: str
    parts: tuple[Part, ...]


def load_images(path: Path) -> dict[str, Image]:
    """The images in a build or a release, by chip."""
    if path.is_dir():
        images = _from_folder(path)
    elif not path.exists():
        raise InputError("is not there. docs/firmware.md says how to build the firmware.", path)
    elif zipfile.is_zipfile(path):
        images = _from_zip(path)
    else:
        raise InputError("is neither a build folder nor a release's zip file", path)
    if not images:
        raise InputError(f"has no {_INDEX}, so it is neither a finished build nor a release", path)
    return {image.chip: image for image in images}


def _from_folder(path: Path) -> list[Image]:
    def read(name: str) -> bytes:
        return read_bytes(path / name, limits.MAX_FIRMWARE_FILE_BYTES)

    return _find(path, read, lambda name: (path / name).is_file())


def _from_zip(path: Path) -> list[Image]:
    def read(name: str) -> bytes:
        if name not in names:
            raise InputError("is missing", path / name)
        with archive.open(name) as member:
            data = member.read(limits.MAX_FIRMWARE_FILE_BYTES + 1)
        require_size(len(data), limits.MAX_FIRMWARE_FILE_BYTES, path / name)
        return data

    try:
        with zipfile.ZipFile(path) as archive:
            names = set(archive.namelist())
            return _find(path, read, names.__contains__)
    except (*_DAMAGED_ZIP, OSError, ValueError) as error:
        raise InputError(f"cannot be unpacked: {error}", path) from None


def _find(source: Path, read: _Read, exists: Callable[[str], bool]) -> list[Image]:
    folders = [""] if exists(_INDEX) else [f"{chip}/" for chip in CHIPS]
    return [_load(source, folder, read) for folder in folders if exists(folder + _INDEX)]


def _load(source: Path, folder: str, read: _Read) -> Image:
    index_path = source / folder / _INDEX
    with reading(index_path):
        index = validate(jsonfile.parse_json(read(folder + _INDEX), index_path), _Index)
        if index.bootloader is None:
            raise InputError(
                "is a hardened build, which changes a board for good. "
                "docs/firmware.md says how to write one."
            )
        chip = index.extra_esptool_args.chip
        files = {"bootloader": index.bootloader, "partition-table": index.table, "app": index.app}
        names = {role: _name(file, role) for role, file in files.items()}
        bootloader, table, app = (
            Part(role.replace("-", " "), _offset(files[role], role), read(folder + name))
            for role, name in names.items()
        )
    with reading(source / folder / names["bootloader"]):
        _first_segment(bootloader.data, chip)
        _require_inside(
            bootloader, CHIP_DEFS[chip].BOOTLOADER_FLASH_OFFSET, partitions.TABLE_OFFSET
        )
    with reading(source / folder / names["partition-table"]):
        found = partitions.read_table(table.data)
        partitions.require_keys_in_place(found)
        _require_inside(
            table, partitions.TABLE_OFFSET, partitions.TABLE_OFFSET + partitions.TABLE_BYTES
        )
        if "factory" not in found:
            raise InputError("has no partition named factory")
    with reading(source / folder / names["app"]):
        start, size = found["factory"]
        _require_inside(app, start, start + size)
        version = _version(_first_segment(app.data, chip))
    return Image(chip, version, (bootloader, table, app))


def _name(entry: _File, role: str) -> str:
    name = PurePosixPath(entry.file)
    if name.is_absolute() or ".." in name.parts or not entry.file.isprintable():
        raise InputError("is not a file of this image", place=f"{role}.file")
    return str(name)


def _offset(entry: _File, role: str) -> int:
    try:
        return int(entry.offset, 0)
    except ValueError:
        raise InputError("is not a number", place=f"{role}.offset") from None


def _require_inside(part: Part, start: int, end: int) -> None:
    if part.offset != start:
        raise InputError(f"is to go at {part.offset:#x}, but belongs at {start:#x}")
    if start + len(part.data) > end:
        raise InputError(f"is larger than the {end - start:,} bytes that it has room for")


def _first_segment(program: bytes, chip: str) -> bytes:
    """Checks the program as the chip will, short of running it."""
    try:
        parsed = LoadFirmwareImage(chip, program)
    except (FatalError, struct.error, RuntimeError, TypeError):
        raise InputError("is not an ESP32 program, or is cut short") from None
    if not (
        parsed.segments and parsed.append_digest and parsed.stored_digest == parsed.calc_digest
    ):
        raise InputError("is damaged: it does not match its own SHA-256")
    if parsed.chip_id != CHIP_DEFS[chip].IMAGE_CHIP_ID:
        raise InputError(f"was not built for the {chip}")
    return bytes(parsed.segments[0].data)


def _version(segment: bytes) -> str:
    magic, version, project = _DESCRIPTION.unpack_from(segment.ljust(_DESCRIPTION.size))
    if magic != _DESCRIPTION_MAGIC or project.rstrip(b"\0") != b"ballotmesh":
        raise InputError("is not Ballotmesh firmware")
    return str(version.rstrip(b"\0").decode(errors="replace"))
