"""Small images with the structure of ESP-IDF's, and the partition table of the real one."""

import csv
import hashlib
import json
import random
import struct

from esptool.bin_image import ESP32C3FirmwareImage, ImageSegment
from esptool.targets import CHIP_DEFS
from helpers.paths import PROJECT

PARTITIONS_CSV = PROJECT / "firmware" / "partitions.csv"


def real_partitions():
    lines = [line for line in PARTITIONS_CSV.read_text().splitlines() if not line.startswith("#")]
    rows = csv.reader(lines, skipinitialspace=True)
    return {row[0]: (int(row[3], 0), int(row[4], 0)) for row in rows}


def partition_table(partitions):
    entries = b"".join(
        struct.pack("<2sBBII16sI", b"\xaa\x50", 1, 0, offset, size, name.encode(), 0)
        for name, (offset, size) in partitions.items()
    )
    return (entries + b"\xeb\xeb" + b"\xff" * 14 + hashlib.md5(entries).digest()).ljust(
        0xC00, b"\xff"
    )


def program(chip, first_segment):
    class Program(ESP32C3FirmwareImage):
        ROM_LOADER = CHIP_DEFS[chip]

    image = Program()
    image.max_rev_full = 0xFFFF
    segment = ImageSegment(0x3FC80000, first_segment)
    segment.name = ".data"
    image.segments.append(segment)
    return image.save(None)


def application(chip, project="ballotmesh", version="1.2.3", size=40_000):
    description = struct.pack("<I12x32s32s", 0xABCD5432, version.encode(), project.encode())
    return program(chip, description + random.Random(chip).randbytes(size))


def write_build(folder, chip="esp32c3", *, app=None, partitions=None, edit_index=lambda _: None):
    index = {
        "bootloader": {
            "offset": hex(CHIP_DEFS[chip].BOOTLOADER_FLASH_OFFSET),
            "file": "bootloader/bootloader.bin",
        },
        "partition-table": {"offset": "0x10000", "file": "partition_table/partition-table.bin"},
        "app": {"offset": "0x20000", "file": "ballotmesh.bin"},
        "extra_esptool_args": {"chip": chip, "stub": True},
    }
    contents = {
        "bootloader": program(chip, b"a bootloader"),
        "partition-table": partition_table(partitions or real_partitions()),
        "app": app or application(chip),
    }
    for role, data in contents.items():
        path = folder / index[role]["file"]
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    edit_index(index)
    (folder / "flasher_args.json").write_text(json.dumps(index))
    return folder
