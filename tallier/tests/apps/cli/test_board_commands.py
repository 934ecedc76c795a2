"""`enroll`, `doctor`, `wipe` and `rehearse-loss`, against host nodes over the serial protocol."""

import json

import pytest
from helpers.elections import Trial, command

from ballotmesh.apps.rehearsal import HostMesh
from ballotmesh.boards import Board, RefusedError
from ballotmesh.boards.credentials import MeshCredentials
from ballotmesh.boards.health import cautions, fault_of
from ballotmesh.protocol.wire import pb


@pytest.fixture
def blank(tmp_path):
    with HostMesh(tmp_path / "boards", 1) as boards:
        yield boards


def test_only_a_root_starts_a_mesh_and_the_secret_is_never_shown(blank, tmp_path):
    mesh_file = tmp_path / "mesh.json"
    guardian = "enroll", "--guardian", "Zoë", "--mesh", mesh_file, "--port", blank.port(1)
    assert "Enrol the root first" in command(*guardian, status=2).err
    shown = command("enroll", "--root", "--mesh", mesh_file, "--port", blank.port(0)).out
    shown += command(*guardian).out + command(*guardian, "--json").out
    assert "Zoë (guardian) has no election" in shown
    assert json.loads(mesh_file.read_text())["secret"] not in shown
    assert mesh_file.stat().st_mode & 0o077 == 0
    assert "on channel 6" in command(*guardian, "--channel", 11, status=2).err


def test_a_refused_root_leaves_no_mesh_file(tmp_path):
    with Trial(tmp_path, guardians=1, quorum=1) as trial:
        words = "--mesh", tmp_path / "mesh.json", "--port", trial.open().boards.port(1)
        assert "holds the key" in command("enroll", "--root", *words, status=1).err
    assert not (tmp_path / "mesh.json").exists()


@pytest.mark.parametrize("name", ["", " ", "é" * 17, "two\nlines"])
def test_a_name_that_a_board_cannot_keep_is_refused(name):
    assert "1 to 32 bytes" in command("enroll", "--guardian", name, "--port", "x", status=2).err


def test_doctor_says_what_to_do_with_a_blank_board_or_a_missing_port(blank):
    assert "not enrolled" in command("doctor", "--port", blank.port(1), status=1).out
    blank.switch_off(1)
    assert "Plug the board in" in command("doctor", "--port", blank.port(1), status=1).err


def test_doctor_notices_two_guardians_of_one_name(tmp_path):
    with Trial(tmp_path, guardians=2) as trial:
        mesh = "--mesh", trial.boards.folder / "mesh.json"
        command("enroll", "--guardian", "BOARD 01", *mesh, "--port", trial.boards.port(2))
        shown = command("doctor", "--port", trial.boards.port(0), "--expect", 2, status=1).out
    assert "2 guardians are called 'board 01'" in shown


def test_doctor_reports_every_board_and_its_place(tmp_path):
    with Trial(tmp_path) as trial:
        root = "--port", trial.boards.port(0), "--expect", 3
        rehearsed = command("rehearse-loss", 10, *root, "--json").json
        report = command("doctor", *root, "--json").json
        text = command("doctor", *root).out
        not_root = command("rehearse-loss", 0, "--port", trial.boards.port(1), status=1)
    boards = {board["name"]: board for board in report["boards"]}
    assert report["healthy"]
    assert sorted(boards) == rehearsed["boards"] == ["Board 01", "Board 02", "Board 03", "Root"]
    assert boards["Board 02"]["parent"] == boards["Board 01"]["address"]
    assert all(b["self_test_passed"] and b["rehearsal_loss_percent"] == 10 for b in boards.values())
    assert "below Board 01" in text
    assert "is not a root" in not_root.err


def test_a_live_key_goes_only_for_the_name_of_its_election(tmp_path):
    with Trial(tmp_path, 1, 1) as trial:
        trial.open()
        port, mesh = ("--port", trial.boards.port(1)), ("--mesh", trial.boards.folder / "mesh.json")
        before = trial.status(1)
        for typed in ("", "yes\n", "wipe\n"):
            assert "Village Hall" in command("wipe", *port, typed=typed, status=1).err
        assert "holds the key" in command("enroll", "--root", *port, *mesh, status=1).err
        command("enroll", "--guardian", "Renamed", *port, *mesh)
        kept = trial.status(1)
        assert (kept.name, kept.stage) == ("Renamed", pb.STAGE_LIVE)
        assert kept.key_fingerprint == before.key_fingerprint

        command("wipe", *port, typed="village hall\n")
        trial.boards.switch_off(1)
        trial.boards.switch_on(1)
        wiped = trial.status(1)
        assert (wiped.stage, wiped.identity_key) == (pb.STAGE_IDLE, before.identity_key)
        everything = "wipe", "--everything", *port, "--json"
        assert command(*everything, "--confirm", "wipe").json["role"] == "blank"


def test_a_wipe_meant_for_one_board_is_refused_by_the_next(tmp_path):
    with Trial(tmp_path, 2, 2) as trial, trial.open().board(1) as first, trial.board(2) as second:
        with pytest.raises(RefusedError, match="another board"):
            second.wipe(first.status())
        assert second.status().holds_key


def test_a_damaged_store_is_reported_and_never_replaced(tmp_path):
    with Trial(tmp_path, 1, 1) as trial:
        trial.boards.switch_off(1)
        copies = sorted(trial.boards.board_folder(1).glob("key-*"))
        for copy in copies:
            copy.write_bytes(copy.read_bytes()[:-1])
        damaged = [copy.read_bytes() for copy in copies]
        trial.boards.switch_on(1)
        port, mesh = ("--port", trial.boards.port(1)), ("--mesh", trial.boards.folder / "mesh.json")
        assert "damaged key store" in command("doctor", *port, status=1).out
        assert "damaged" in command("enroll", "--guardian", "A", *port, *mesh, status=1).err
        assert "wiped whole" in command("wipe", *port, status=1).err
        command("wipe", "--everything", *port, status=1)
        assert [copy.read_bytes() for copy in copies] == damaged
        command("wipe", "--everything", *port, typed="wipe")
        command("enroll", "--guardian", "A", *port, *mesh)


@pytest.mark.parametrize(
    "words", [("--led", "8"), ("--led", "rgb:8"), ("--led", "plain:"), ("--power", 21)]
)
def test_fittings_that_no_board_has_are_refused(words):
    assert words[0] in command("enroll", "--root", *words, "--port", "x", status=2).err


def test_the_button_cannot_be_moved_while_the_board_holds_a_key(tmp_path):
    with Trial(tmp_path, guardians=1, quorum=1) as trial:
        mesh = "--mesh", trial.boards.folder / "mesh.json", "--port", trial.boards.port(1)
        enroll = "enroll", "--guardian", "Board 01", *mesh
        command(*enroll, "--button", 4)
        trial.open()
        assert "the button stays put" in command(*enroll, "--button", 9, status=1).err
        command(*enroll, "--led", "WS2812:38", "--power", 11)
        # Leaving it out has not forgotten it.
        assert command(*enroll, "--button", 4, "--json").json["stage"] == "live"


@pytest.mark.parametrize(
    "fittings",
    [{"led": {"pin": 49}}, {"led": {"kind": 3}}, {"button": {"pin": 260}}, {"transmit_dbm": 1}],
)
def test_a_board_refuses_fittings_out_of_range(blank, fittings):
    with Board(blank.port(0)) as board, pytest.raises(RefusedError, match="no such pin"):
        board.enroll(pb.ROLE_ROOT, "Root", MeshCredentials.generate(6), pb.Fittings(**fittings))


def test_a_failed_radio_is_a_fault_and_a_brownout_a_caution(blank):
    with Board(blank.port(0)) as board:
        seen = board.status()
    assert (fault_of(seen), cautions(seen)) == ("", [])
    seen.status.health.radio_error = "ESP_ERR_NO_MEM"
    seen.status.health.last_reset = pb.RESET_BROWNOUT
    assert "radio (ESP_ERR_NO_MEM)" in fault_of(seen)
    assert "power sagged" in cautions(seen)[0]
