"""The ESP32's image, as it is shipped. It starts no radio while it is not enrolled."""

from pathlib import Path

from helpers.elections import command
from tools.chip.board import EmulatedBoard

from ballotmesh.boards.flashing.images import load_images


def test_the_self_test_passes_through_the_rsa_unit(tmp_path):
    with EmulatedBoard(tmp_path / "board", "esp32") as board:
        board.preload(load_images(Path("build/chip/esp32"))["esp32"])
        board.start()
        [seen] = command("doctor", "--port", board.port, "--json", status=1).json["boards"]
    assert (seen["chip"], seen["self_test_passed"], seen["accelerated"]) == ("esp32", True, True)
    assert (seen["fault"], seen["cautions"]) == (None, [])
