import errno
import fcntl
import os
import struct
import termios
from types import SimpleNamespace

import pytest
from helpers.serial_cable import Cable, welcome
from serial.tools import list_ports

from ballotmesh.boards.link import USB_BOARD, Link, connection, find_ports
from ballotmesh.boards.link.ports import close_port, open_port
from ballotmesh.support.errors import BallotmeshError


@pytest.fixture
def cable(tmp_path):
    with Cable(tmp_path / "cable") as cable:
        yield cable


@pytest.fixture(autouse=True)
def attached_devices(monkeypatch):
    vendors = {"/dev/ttyUSB0": 0x10C4, "/dev/ttyS0": None, "/dev/ttyACM0": 0x303A, "/dev/x": 0x1199}
    ports = [SimpleNamespace(device=device, vid=vid) for device, vid in vendors.items()]
    monkeypatch.setattr(list_ports, "comports", lambda: ports)


def refusal(path):
    with pytest.raises(BallotmeshError) as caught, Link(str(path)):
        pass
    assert str(path) in str(caught.value)
    return str(caught.value)


def test_only_likely_boards_are_listed():
    assert find_ports() == ["/dev/ttyACM0", "/dev/ttyUSB0"]


def test_an_absent_port_names_the_ones_that_are_there(tmp_path):
    assert "Plug the board in" in refusal(tmp_path / "absent")
    assert "/dev/ttyACM0, /dev/ttyUSB0" in refusal(tmp_path / "absent")


def test_a_busy_port(cable):
    with open_port(cable.path):
        assert "Close the serial monitor" in refusal(cable.path)


def test_a_descriptor_that_a_worker_inherited_does_not_keep_the_port_busy(cable):
    port = open_port(cable.path)
    inherited = os.dup(port.fileno())
    close_port(port)
    with open_port(cable.path) as again:
        assert again.is_open
    os.close(inherited)


def test_a_forbidden_port(tmp_path, monkeypatch):
    def forbid(*_):
        raise PermissionError(errno.EACCES, "Permission denied")

    # File modes forbid nothing when the tests run as root.
    with monkeypatch.context() as patch:
        patch.setattr(os, "open", forbid)
        assert "sudo usermod -aG dialout $USER" in refusal(tmp_path / "port")


def test_a_file_is_no_port_and_is_left_alone(tmp_path):
    path = tmp_path / "ballots.csv"
    path.write_text("precious")
    assert "does not work as a serial port" in refusal(path)
    assert path.read_text() == "precious"
    assert "does not work as a serial port" in refusal(tmp_path)


def test_dtr_and_rts_never_differ(cable, monkeypatch):
    """Either one alone would reset a board or press its button."""
    both = termios.TIOCM_DTR | termios.TIOCM_RTS
    states = [both]  # as the kernel leaves them on opening

    def modem_lines(_, request, argument):
        (bits,) = struct.unpack("I", argument)
        raised = {termios.TIOCMBIS: states[-1] | bits, termios.TIOCMBIC: states[-1] & ~bits}
        states.append(raised[request])

    monkeypatch.setattr(fcntl, "ioctl", modem_lines)
    open_port(cable.path).close()
    assert set(states) == {both, 0}
    assert states[-1] == 0


def test_a_silent_board_is_no_error(cable, monkeypatch):
    monkeypatch.setattr(connection, "FIRST_ANSWER_S", 0.1)
    with Link(cable.path) as link:
        assert not link.connected
        assert not link.send(USB_BOARD, b"anyone?")
        assert link.receive(0.01) is None
        assert link.quality(USB_BOARD) is None


def test_another_version_of_the_firmware_is_named_and_the_port_freed(cable, monkeypatch):
    monkeypatch.setattr(connection, "FIRST_ANSWER_S", 120)
    cable.to_board = lambda _: cable.say(welcome(version=2))
    assert "another version of the firmware" in refusal(cable.path)
    open_port(cable.path).close()
