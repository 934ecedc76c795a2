import random
import shutil

import pytest
from boards.flashing.firmware_files import application, real_partitions, write_build

from ballotmesh.boards.flashing import partitions
from ballotmesh.boards.flashing.images import load_images
from ballotmesh.support.errors import InputError


def refusal(path):
    with pytest.raises(InputError) as caught:
        load_images(path)
    return str(caught.value)


def test_the_layout_is_the_one_that_the_firmware_is_built_with():
    found = real_partitions()
    assert {name: found[name] for name in partitions.KEPT} == partitions.KEPT
    assert (
        sum(size for _, size in partitions.KEPT.values())
        == partitions.FLASH_BYTES - partitions.KEPT_FROM
    )


def test_a_build_gives_its_chip_version_and_parts(tmp_path):
    image = load_images(write_build(tmp_path, "esp32"))["esp32"]
    assert image.version == "1.2.3"
    assert [(part.name, part.offset) for part in image.parts] == [
        ("bootloader", 0x1000),
        ("partition table", 0x10000),
        ("app", 0x20000),
    ]


def test_a_release_reads_the_same_as_a_folder_and_as_a_zip(tmp_path):
    release = tmp_path / "release"
    for chip in ("esp32", "esp32s3", "esp32c3"):
        write_build(release / chip, chip)
    shutil.make_archive(release, "zip", release)
    assert set(load_images(release)) == {"esp32", "esp32s3", "esp32c3"}
    assert load_images(tmp_path / "release.zip") == load_images(release)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"keys1": (0x370000, 0x4000)}, "does not have keys1 at 0x37c000"),
        ({"journal": (0x380000, 0x40000)}, "does not have journal"),
        ({"factory": (0x20000, 0x358000)}, "lets the partition 'factory' reach into the key store"),
        ({"factory": (0x20000, 0x1000)}, "ballotmesh.bin: is larger than the 4,096 bytes"),
    ],
)
def test_a_layout_that_endangers_the_keys_is_refused(tmp_path, change, cause):
    assert cause in refusal(write_build(tmp_path, partitions=real_partitions() | change))


@pytest.mark.parametrize(
    ("role", "change", "cause"),
    [
        ("app", {"offset": "0x378000"}, "is to go at 0x378000, but belongs at 0x20000"),
        ("bootloader", {"offset": "0x37c000"}, "is to go at 0x37c000, but belongs at 0x0"),
        ("partition-table", {"offset": "0x380000"}, "is to go at 0x380000"),
        ("app", {"offset": "high"}, "flasher_args.json: app.offset: is not a number"),
        ("app", {"file": "../elsewhere.bin"}, "app.file: is not a file of this image"),
        ("app", {"file": "a\0b"}, "app.file: is not a file of this image"),
        ("app", {"file": "gone.bin"}, "gone.bin: cannot be read"),
        ("extra_esptool_args", {"chip": "esp8266"}, "extra_esptool_args.chip"),
    ],
)
def test_a_wrong_index_is_refused(tmp_path, role, change, cause):
    build = write_build(tmp_path, edit_index=lambda index: index[role].update(change))
    assert cause in refusal(build)


def test_a_hardened_build_is_refused(tmp_path):
    build = write_build(tmp_path, edit_index=lambda index: index.pop("bootloader"))
    assert "is a hardened build" in refusal(build)


def test_other_programs_are_refused(tmp_path):
    other_project = write_build(tmp_path / "a", app=application("esp32c3", project="blink"))
    other_chip = write_build(tmp_path / "b", app=application("esp32s3"))
    assert "is not Ballotmesh firmware" in refusal(other_project)
    assert "was not built for the esp32c3" in refusal(other_chip)


@pytest.mark.parametrize(
    "name", ["ballotmesh.bin", "bootloader/bootloader.bin", "partition_table/partition-table.bin"]
)
def test_any_flipped_bit_or_cut_is_noticed(tmp_path, name):
    path = write_build(tmp_path, app=application("esp32c3", size=16)) / name
    whole = path.read_bytes()
    for at in range(len(whole.rstrip(b"\xff"))):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]):
            path.write_bytes(damaged)
            assert name in refusal(tmp_path)


def test_a_damaged_zip_is_refused_or_still_right(tmp_path):
    build = write_build(tmp_path / "release" / "esp32c3", app=application("esp32c3", size=16))
    shutil.make_archive(build.parent, "zip", build.parent)
    path = tmp_path / "release.zip"
    whole, right = path.read_bytes(), load_images(build)
    chance = random.Random(1)
    refused = 0
    for _ in range(400):
        damaged = bytearray(whole)
        damaged[chance.randrange(len(whole))] = chance.randrange(256)
        path.write_bytes(damaged)
        try:
            assert load_images(path) == right
        except InputError:
            refused += 1
    assert refused > 100


def test_what_is_no_image_says_so(tmp_path):
    assert "is not there" in refusal(tmp_path / "absent")
    assert "neither a finished build nor a release" in refusal(tmp_path)
    assert "neither a build folder nor" in refusal(write_build(tmp_path) / "ballotmesh.bin")
