"""What is particular to Windows in single commands."""

import json
import shutil

from boards.flashing.firmware_files import write_build
from boards.flashing.model_loader import ModelLoader
from tools.windows.tests.wine import BALLOTMESH, PROJECT, PYTHON, plug_in

from ballotmesh.boards.flashing.images import load_images


def test_the_portable_tests_of_the_system_module(computer):
    # From where it lies, pytest would look at all that is in the folders above it.
    shutil.copy(PROJECT / "tallier/tests/support/test_system.py", computer.folder)
    options = "-c", "NUL", "--rootdir", ".", "--noconftest", "-p", "no:cacheprovider"
    computer.run(PYTHON, "-m", "pytest", "--quiet", *options, "test_system.py")


def test_a_meeting_on_simulated_boards(computer):
    computer.say("demo", "--polls", 2, "--guardians", 3, "--voters", 6, "--out", "record")
    assert computer.ask("verify", "record")["valid"]


def test_a_simulated_board_is_reached_by_its_file(computer):
    with computer.started(BALLOTMESH, "simulate", "b", "--guardians", 1, "--json") as boards:
        port, _ = json.loads(boards.stdout.readline())["ports"]
        computer.say("enroll", "--root", "--port", port)
        assert "already running" in computer.say("simulate", "b", "--guardians", 1, status=1)
        boards.communicate()
    assert boards.returncode == 0
    assert "is not there" in computer.say("guardian", "--port", port, status=1)


def test_remedies_for_ports(computer):
    assert "Device Manager" in computer.say("guardian", "--port", "COM99", status=1)
    (computer.folder / "votes.csv").write_text("precious")
    assert "does not work as a serial" in computer.say("guardian", "--port", "votes.csv", status=1)
    assert (computer.folder / "votes.csv").read_text() == "precious"


def test_flashing_a_model_of_the_chip(computer):
    write_build(computer.folder / "firmware")
    with ModelLoader() as board:
        printed = computer.say("flash", "firmware", "--port", plug_in(board.port, 72))
    assert "has not answered yet" in printed
    for part in load_images(computer.folder / "firmware")["esp32c3"].parts:
        assert board.flash[part.offset : part.offset + len(part.data)] == part.data


def test_the_console_starts_a_rehearsal(computer):
    with computer.at_console("console", "practice", "--rehearse") as console:
        console.await_text("meeting")
        console.type("\r")
        console.await_text("REHEARSAL")
        console.type("\x11")
        console.await_exit()


def test_ctrl_c_stops_a_command_tidily(computer):
    with computer.at_console("demo", "--voters", 5000, "--out", "record") as console:
        console.await_text("Encrypting")
        console.type("\x03")
        console.await_text("interrupted")
        console.await_exit(1)


def test_drop_tests_say_where_they_run(computer):
    assert "only on Linux" in computer.say("drop-test", status=1)
