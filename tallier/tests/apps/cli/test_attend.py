"""A holder's commands for a board that serves a panel."""

import json
import os
import select
import subprocess
import sys
from contextlib import suppress

import pytest
from helpers.elections import command
from helpers.host_boards import wait_until
from helpers.sittings import Sitting

from ballotmesh.protocol.spoken import Compared, spoken
from ballotmesh.roles.officer.file_names import PANEL_NAME
from ballotmesh.support.fingerprints import fingerprint_text


@pytest.fixture
def sitting(tmp_path):
    with Sitting(tmp_path, approved=[2, 3]) as sitting:
        sitting.port = "--port", sitting.boards.port(1)
        yield sitting


def attend(sitting, *words, **streams):
    words = sys.executable, "-m", "ballotmesh", "attend", *sitting.port, *words
    process = subprocess.Popen(words, cwd=sitting.folder, **streams)
    sitting.enter_context(process)
    sitting.callback(process.kill)
    return process


class Terminal:
    def __init__(self, sitting):
        self._near, far = os.openpty()
        sitting.callback(os.close, self._near)
        self.process = attend(sitting, stdin=far, stdout=far, stderr=far)
        os.close(far)
        self.screen = ""

    def type(self, text):
        os.write(self._near, text.encode())

    def until(self, words):
        def has_come():
            with suppress(OSError):
                if select.select([self._near], [], [], 0)[0]:
                    self.screen += os.read(self._near, 65536).decode(errors="replace")
            return words in self.screen

        wait_until(has_come)
        shown, _, self.screen = self.screen.partition(words)
        return shown


def test_at_a_terminal_nothing_typed_ahead_is_an_answer(sitting):
    sitting.stop_officer()
    terminal = Terminal(sitting)
    terminal.until("Waiting for the officer's computer")
    terminal.type("approve\n")
    terminal.until("Nothing is being asked")
    terminal.type("appro")
    sitting.restart_officer()
    assert "AGM" in terminal.until('type "approve":')
    terminal.until("\a")
    terminal.type("ve\n")
    terminal.until("Nothing was approved")
    terminal.type("\n")
    terminal.until("\a")
    terminal.type(" Approve\n")
    terminal.until("Waiting for a poll to close")

    election = sitting.close_poll(0, 1)
    last_screen = terminal.until("\a").split("\r\n")[-24:]
    assert "Poll 1: Village Hall" in last_screen
    assert max(map(len, last_screen)) <= 80
    terminal.type("1\n")
    sitting.attend(2)
    sitting.count(election)
    terminal.until("Not carried: 1 for, 1 against.")
    terminal.type("\x04")
    terminal.until('type "destroy":')
    terminal.until("\a")
    terminal.type("destroy\n")
    terminal.until("serves a panel, and holds no key")
    assert terminal.process.wait() == 0


def test_a_script_s_answers_wait_their_turn_and_only_the_expected_panel_is_shown(sitting):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | {"text": True}
    wrong = attend(sitting, "kept", "--json", "--expect", "0" * 40, **pipes)
    assert "is not what you expect" in next(line for line in wrong.stderr if "STOP" in line)
    assert json.loads(wrong.communicate()[0])["panel_fingerprint"] is None
    assert wrong.returncode == 1

    fingerprint = fingerprint_text(sitting.panel.digest)
    process = attend(sitting, "kept", "--json", "--expect", fingerprint, **pipes)
    print("approve\r\n1", file=process.stdin, flush=True)
    next(line for line in process.stderr if "Approved." in line)
    sitting.close_poll(0, 1)
    answer = json.loads(process.communicate()[0])
    assert (process.returncode, answer["approved"], answer["problems"]) == (0, [1], [])
    assert answer["panel_fingerprint"] == fingerprint
    assert [(poll["poll"], poll["approved"]) for poll in answer["polls"]] == [(1, True)]


def test_a_panel_by_file_and_the_ways_out_of_it(sitting):
    port, panel_file = sitting.port, sitting.meeting.folder / PANEL_NAME
    refused = command("guardian", panel_file, *port, typed="yes\n", status=1)
    assert spoken(Compared.PANEL, sitting.panel.digest) in refused.err
    assert spoken(Compared.BOARD, sitting.roster[1].fingerprint) in refused.err
    assert command("guardian", *port, "--json").json["panel_fingerprint"] is None
    command("guardian", panel_file, *port, typed="approve\n")
    for _ in range(3):
        sitting.open()
    shown = command("doctor", *port).out
    assert "serves a panel, and holds the keys of polls 1, 2 and 3" in shown
    assert "Room for the keys of 7 more polls" in shown

    assert "has no poll 4" in command("wipe", "--poll", 4, *port, status=2).err
    command("wipe", "--poll", 3, *port, typed="destroy 2\n", status=1)
    assert list(sitting.held(1)) == [1, 2, 3]
    command("wipe", "--poll", 3, *port, typed="destroy 3\n")
    # The newest poll is gone, and the older keys still need the holder's word.
    command("wipe", *port, typed="wipe\n", status=1)
    assert list(sitting.held(1)) == [1, 2]
    wiped = command("wipe", *port, "--json", typed="wipe polls 1 and 2\n").json
    assert (wiped["polls"], wiped["panel_fingerprint"]) == ([], None)


def test_attend_refuses_at_once_what_cannot_work(sitting):
    sitting.stop_officer()
    root = "--port", sitting.boards.port(0)
    for words, status, cause in (
        (root, 1, "this board is no guardian"),
        ((*sitting.port, "--expect", "apple"), 2, "a fingerprint is ten groups"),
        ((*sitting.port, sitting.meeting.folder / PANEL_NAME), 2, "is not a folder"),
    ):
        process = attend(sitting, *words, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE)
        assert cause in process.communicate()[1].decode()
        assert process.returncode == status
