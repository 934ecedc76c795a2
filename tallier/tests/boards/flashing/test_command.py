import io
import json

import pytest
from boards.flashing.firmware_files import write_build
from boards.flashing.model_loader import ModelLoader

from ballotmesh.apps.cli import flash, main
from ballotmesh.apps.rehearsal import HostMesh
from ballotmesh.boards import LastStatus
from ballotmesh.boards.flashing import chip
from ballotmesh.protocol.wire import pb


def holding(stage=pb.STAGE_LIVE):
    status = pb.Status(
        stage=stage,
        title="Town poll",
        key_fingerprint=b"k" * 32,
        health=pb.Health(firmware="1.0.0"),
    )
    return LastStatus(status, bytes(32), 0.0)


@pytest.fixture
def run_flash(tmp_path, monkeypatch):
    """Gives the exit status, and whether anything was written."""

    def run(before, after, typed=""):
        statuses = iter((before, after))
        monkeypatch.setattr(flash, "_ask_board", lambda _port: next(statuses))
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        with ModelLoader() as board:
            untouched = bytes(board.flash)
            status = main(["flash", str(write_build(tmp_path)), "--port", board.port, "--json"])
        return status, board.flash != untouched

    return run


@pytest.mark.parametrize("stage", [pb.STAGE_CONFIRMED, pb.STAGE_LIVE, pb.STAGE_LOCKED])
@pytest.mark.parametrize("typed", ["", "\n", "yes\n", "Town\n"])
def test_a_board_with_a_key_is_not_flashed_without_the_elections_name(run_flash, stage, typed):
    assert run_flash(holding(stage), holding(stage), typed) == (1, False)


def test_the_elections_name_lets_it_go_on(run_flash):
    assert run_flash(holding(), holding(), " Town poll\n") == (0, True)


def test_firmware_that_loses_sight_of_the_key_is_reported(run_flash, capsys):
    assert run_flash(holding(), holding(pb.STAGE_DAMAGED), "Town poll\n") == (1, True)
    assert "Do not wipe or enrol the board: flash version 1.0.0" in capsys.readouterr().err


def test_a_silent_board_is_flashed_and_not_called_started(run_flash, capsys):
    assert run_flash(None, None) == (0, True)
    printed = capsys.readouterr()
    assert json.loads(printed.out)["started"] is False
    assert "Press RESET" in printed.err


def test_a_running_node_is_asked_over_its_port_and_the_port_is_then_free(
    tmp_path, monkeypatch, capsys
):
    def write_image(port, images, _progress):
        chip.open_port(port).close()
        return images["esp32c3"]

    monkeypatch.setattr(chip, "write_image", write_image)
    build = write_build(tmp_path / "build")
    with HostMesh(tmp_path / "mesh", 0) as mesh:
        port = str(mesh.port(0))
        assert main(["flash", str(build), "--port", port, "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result == {"port": port, "chip": "esp32c3", "version": "1.2.3", "started": True}


def test_an_absent_port_gets_the_remedy(tmp_path, capsys):
    assert main(["flash", str(write_build(tmp_path)), "--port", str(tmp_path / "ttyUSB9")]) == 1
    assert "is not there. Plug the board in" in capsys.readouterr().err
