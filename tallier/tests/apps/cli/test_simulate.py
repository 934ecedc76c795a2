import json
import shlex
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from helpers.elections import command
from helpers.host_boards import wait_until

from ballotmesh.apps.rehearsal import HostMesh
from ballotmesh.apps.rehearsal.controls import run_control
from ballotmesh.support.errors import InputError


@contextmanager
def simulating(folder, *arguments):
    words = [sys.executable, "-m", "ballotmesh", "simulate", folder, "--guardians", "1", *arguments]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(words, text=True, bufsize=1, **pipes) as process:
        yield process


def test_ports_outlast_bad_lines_a_power_cut_and_a_second_start(tmp_path):
    folder, mesh = tmp_path / "my boards", ("--mesh", tmp_path / "mesh.json")
    with simulating(folder, "--loss", "0.1") as process:
        root, guardian = ports = shlex.split(process.stdout.readline())
        command("enroll", "--root", *mesh, "--port", root)
        enrolled = command("enroll", "--guardian", "Ann", *mesh, "--port", guardian, "--json").json

        process.stdin.write("of 1\n\noff 1\n")
        assert "'of 1' is no command" in process.stderr.readline()
        wait_until(lambda: not Path(guardian).exists())
        process.stdin.write("on 1\n")
        wait_until(Path(guardian).exists)
        assert "already running" in command("simulate", folder, "--guardians", 1, status=1).err
        command("doctor", "--port", root, "--expect", 1)
    assert process.returncode == 0
    assert not Path(root).exists()

    with simulating(folder, "--json") as process:
        assert json.loads(process.stdout.readline()) == {"ports": ports}
        assert command("guardian", "--port", guardian, "--json").json == enrolled
        assert process.communicate("press 1\nloss 0.2\n") == ("", "")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("off", "is no command"),
        ("off 0 1", "is no command"),
        ("off 2", "numbered 0 to 1"),
        ("on -1", "numbered 0 to 1"),
        ("press Ann", "numbered 0 to 1"),
        ("press 1", "board 1 is off"),
        ("loss 20", "from 0 to 1"),
        ("loss nan", "from 0 to 1"),
        ("loss 0,2", "such as 0.2"),
    ],
)
def test_a_line_that_cannot_be_obeyed_says_why(tmp_path, line, cause):
    with pytest.raises(InputError, match=cause):
        run_control(HostMesh(tmp_path, 1), line)
