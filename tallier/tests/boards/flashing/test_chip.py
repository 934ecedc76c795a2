"""The real esptool, against a model of the chip's loader."""

import os

import pytest
from boards.flashing.firmware_files import write_build
from boards.flashing.model_loader import ModelLoader

from ballotmesh.boards.flashing import chip, partitions
from ballotmesh.boards.flashing.chip import write_image
from ballotmesh.boards.flashing.images import load_images
from ballotmesh.support.errors import BallotmeshError


@pytest.fixture
def release(tmp_path):
    for name in ("esp32c3", "esp32s3"):
        write_build(tmp_path / name, name)
    return load_images(tmp_path)


@pytest.mark.parametrize("name", ["esp32c3", "esp32s3"])
def test_the_chips_own_image_is_written_and_the_keys_are_left(release, name, capsys):
    reports = {}

    def progress(task, done, total):
        reports[task] = (done, total)

    with ModelLoader(name) as board:
        kept = bytes(board.flash[partitions.KEPT_FROM :])
        assert write_image(board.port, release, progress) == release[name]
    for part in release[name].parts:
        assert board.flash[part.offset : part.offset + len(part.data)] == part.data
        done, total = reports[f"Writing the {part.name}"]
        assert done == total > 0
    assert board.flash[partitions.KEPT_FROM :] == kept
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        ({"chip": "esp32c6"}, "This is an esp32c6. Ballotmesh runs on"),
        ({"chip": "esp32s3"}, "idf.py -C firmware set-target esp32s3 build"),
        ({"flash_bytes": 2 << 20}, "has 2MB of flash"),
        ({"secure_boot": True}, "secure boot or flash encryption on"),
    ],
)
def test_an_unfit_board_is_left_as_it_was(release, model, cause):
    with ModelLoader(**model) as board:
        before = bytes(board.flash)
        with pytest.raises(BallotmeshError, match=cause):
            write_image(board.port, {"esp32c3": release["esp32c3"]})
    assert board.flash == before


def test_flash_that_does_not_take_the_image_is_reported(release):
    cause = r"\(MD5 of file does not match data in flash!\)"
    with ModelLoader(stuck_at=0x21000) as board, pytest.raises(BallotmeshError, match=cause):
        write_image(board.port, release)


def test_silence_gets_the_remedy(release, monkeypatch):
    monkeypatch.setattr(chip, "CONNECT_ATTEMPTS", 1)
    near_end, far_end = os.openpty()
    try:
        with pytest.raises(BallotmeshError, match="Hold the board's BOOT button"):
            write_image(os.ttyname(far_end), release)
    finally:
        os.close(near_end)
        os.close(far_end)
