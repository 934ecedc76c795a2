"""`ballotmesh-node` as a program: how it starts, refuses and ends."""

import socket
import subprocess
import sys

import pytest
from helpers.host_boards import wait_until

from ballotmesh.support.native import native_path


@pytest.fixture
def radio():
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as radio:
        radio.bind(("127.0.0.1", 0))
        yield radio


def command(folder, radio, mtu="1400"):
    return [native_path("ballotmesh-node"), folder, str(radio.fileno()), mtu, "1"]


def run(folder, radio, commands="", **options):
    arguments = command(folder, radio, **options)
    return subprocess.run(
        arguments, input=commands, pass_fds=[radio.fileno()], capture_output=True, text=True
    )


def test_it_ends_with_its_input_and_takes_its_port_away(tmp_path, radio):
    ended = run(tmp_path / "board", radio, "parent 0\nloss 1000000\npress\n")
    assert (ended.returncode, ended.stderr) == (0, "")
    assert "ready" in ended.stdout.splitlines()
    assert [path.name for path in (tmp_path / "board").iterdir()] == ["flash"]
    assert (tmp_path / "board").stat().st_mode & 0o077 == 0


def test_it_ends_when_its_parent_dies_though_its_input_stays_open(tmp_path, radio):
    starter = (
        "import subprocess, sys\n"
        "node = subprocess.Popen(sys.argv[1:], close_fds=False, stdout=subprocess.PIPE)\n"
        "assert b'ready\\n' in node.stdout\n"
    )
    arguments = [sys.executable, "-c", starter, *command(tmp_path, radio)]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, pass_fds=[radio.fileno()]) as parent:
        assert parent.wait() == 0
        wait_until(lambda: not (tmp_path / "usb").is_symlink())


@pytest.mark.parametrize("line", ["dance", "loss 1000001", "parent -1", "parent 65536", "x" * 99])
def test_a_line_that_is_no_command_is_refused(tmp_path, radio, line):
    ended = run(tmp_path, radio, line + "\n")
    assert ended.returncode == 2
    assert "no command" in ended.stderr


@pytest.mark.parametrize("mtu", ["249", "1401", "", "1e3"])
def test_a_bad_mtu_gets_the_usage(tmp_path, radio, mtu):
    ended = run(tmp_path, radio, mtu=mtu)
    assert ended.returncode == 2
    assert ended.stderr.startswith("usage:")


def test_a_socket_that_is_not_bound_to_loopback_is_refused(tmp_path):
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as unbound:
        ended = run(tmp_path, unbound)
    assert ended.returncode == 2
    assert "127.0.0.1" in ended.stderr
