"""What a script can rely on, however a command is called and however it ends."""

import json
import multiprocessing
import os
import signal
import subprocess
import sys

import pytest
from helpers.elections import command

from ballotmesh.apps.cli import drop_test
from ballotmesh.support.workers import _Pool

PROGRAM = sys.executable, "-m", "ballotmesh"


@pytest.fixture
def ballot(tmp_path):
    path = tmp_path / "ballot.toml"
    path.write_text('title = "Club"\n[[contests]]\nname = "Chair"\ncandidates = ["李"]\n', "utf-8")
    return path


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["demo", "--voters", "x"], "'x' is not a whole number"),
        (["demo", "--out", ""], "--out: the name is empty"),
        (["demo", "--bogus"], "--bogus"),
        (["verify"], "RECORD"),
        (["frobnicate"], "invalid choice"),
    ],
)
def test_a_mistake_in_the_arguments_is_one_object(words, cause):
    assert cause in command(*words, "--json", status=2).json["error"]


def test_a_record_that_cannot_be_read_is_not_valid(tmp_path):
    (tmp_path / "record").mkdir()
    (tmp_path / "record" / "manifest.json").touch()
    answer = command("verify", tmp_path, "--json", status=2).json
    assert (answer["valid"], answer["totals"]) == (False, {})
    assert answer["problems"][0]["where"] == str(tmp_path)
    assert answer["error"].endswith(f"Try {tmp_path / 'record'}")


def test_a_path_that_cannot_serve_is_unusable_input(ballot):
    assert f"{ballot}: is there already" in command("init", ballot, ballot, status=2).err
    assert f"{ballot}: is a file" in command("status", ballot, status=2).err
    trace = "drop-test", "--scenario", "election-p256", "--trace", ballot.parent
    assert f"{ballot.parent}: is a folder" in command(*trace, status=2).err


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_a_command_with_one_object(monkeypatch, number):
    monkeypatch.setattr(drop_test, "_run", lambda *_: signal.raise_signal(number))
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        assert "interrupted" in command("drop-test", "--json", status=1).json["error"]
    finally:
        signal.signal(signal.SIGINT, previous)


def test_a_worker_cannot_be_interrupted_while_it_starts():
    with _Pool(1, multiprocessing.get_context("spawn")) as pool:
        assert signal.SIGINT in pool.submit(signal.pthread_sigmask, signal.SIG_BLOCK, []).result()
    assert signal.SIGINT not in signal.pthread_sigmask(signal.SIG_BLOCK, [])


def test_a_letter_that_the_terminal_lacks_is_spelled_out(ballot):
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    words = *PROGRAM, "init", ballot.with_name("election"), ballot
    assert rb"\u674e" in subprocess.check_output(words, env=environment)


@pytest.mark.parametrize("words", [["--help"], ["drop-test", "--list"]])
def test_a_reader_may_go_away(words):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as pipe:
        ended = subprocess.run([*PROGRAM, *words], stdout=pipe, stderr=subprocess.PIPE, check=False)
    assert (ended.returncode, ended.stderr) == (0, b"")


def test_with_no_standard_error_the_object_still_stands_alone():
    words = "sh", "-c", '"$@" 2>&- <&-', "sh", *PROGRAM, "verify", "--json"
    ended = subprocess.run(words, stdout=subprocess.PIPE, check=False)
    assert "RECORD" in json.loads(ended.stdout)["error"]


def test_an_answer_that_was_lost_is_a_failure():
    words = "sh", "-c", '"$@" >/dev/full', "sh", *PROGRAM, "drop-test", "--list", "--json"
    ended = subprocess.run(words, stderr=subprocess.PIPE, check=False)
    assert ended.returncode == 1
    assert ended.stderr.startswith(b"ballotmesh: standard output could not be written")
