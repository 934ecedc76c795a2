import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from helpers.elections import PATIENT, Trial

from ballotmesh.roles.officer.election import Phase
from ballotmesh.roles.officer.key.ceremony import run_ceremony
from ballotmesh.roles.officer.root_connection import RootConnection
from ballotmesh.roles.officer.session import CancelledError, WaitOptions
from ballotmesh.support.errors import BallotmeshError


def wait_until(holds):
    while not holds():
        time.sleep(0.05)


@pytest.fixture
def plugged_in(monkeypatch):
    ports = []
    monkeypatch.setattr("ballotmesh.boards.usb.find_ports", lambda: list(ports))
    return ports


def test_a_step_follows_the_root_to_another_port(tmp_path, plugged_in):
    with (
        ThreadPoolExecutor() as threads,
        Trial(tmp_path, 2, 2) as trial,
        RootConnection(None) as root,
    ):
        first, second = tmp_path / "ttyUSB0", tmp_path / "ttyUSB1"
        first.symlink_to(trial.boards.port(0))
        trial.approve_charter([1])
        shown = threading.Event()
        watch = WaitOptions(PATIENT.patience_s, PATIENT.absent_after_s, lambda _views: shown.set())
        ceremony = threads.submit(root.run, partial(run_ceremony, trial.election), watch)
        wait_until(lambda: "no board is plugged in" in root.problem)
        plugged_in[:] = [str(first)]
        shown.wait()
        with pytest.raises(BallotmeshError, match="busy with another step"):
            root.run(partial(run_ceremony, trial.election), PATIENT)

        trial.boards.switch_off(0)
        first.rename(second)
        plugged_in[:] = [str(second)]
        trial.boards.switch_on(0)
        trial.approve_charter([2])
        ceremony.result()
        assert trial.election.phase is Phase.READY
        assert root.mesh.link.port == str(second)


def test_a_guardian_is_not_taken_for_the_root(tmp_path):
    with Trial(tmp_path, 1, 1) as trial, RootConnection(trial.boards.port(1)) as root:
        wait_until(lambda: "is not a root" in root.problem)


def test_the_wait_for_a_root_can_be_cancelled(plugged_in):
    watch = WaitOptions()
    threading.Timer(0.1, watch.cancel.set).start()
    with RootConnection(None) as root, pytest.raises(CancelledError):
        root.run(lambda _mesh, _watch: pytest.fail("there is no mesh to run on"), watch)
