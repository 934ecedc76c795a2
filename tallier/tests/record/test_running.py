"""The command, and the ways of spreading and resuming its work."""

import json
import logging
import os
import signal
import socket
import sqlite3
from contextlib import closing

import pytest
from helpers.known_records import editing, motion_election, motion_votes

from ballotmesh.apps.cli import main
from ballotmesh.record.verifier import verify_record
from ballotmesh.suites.standard.ballots.scheme import StandardScheme
from ballotmesh.support import runners, workers
from ballotmesh.support.errors import InputError

BALLOTS = 24


@pytest.fixture
def many_batches(tmp_path, monkeypatch):
    """A record of about eight batches."""
    monkeypatch.setattr(workers, "BATCH_BYTES", 80_000)
    monkeypatch.setattr(workers, "_LEAST_BATCH_BYTES", 1)
    ballots = motion_election().encrypt(motion_votes(BALLOTS))
    motion_election().write_record(tmp_path / "record", ballots[1:], ballots[:1])
    return tmp_path / "record"


def falsify(record, number):
    with editing(record / f"submitted_ballots/submitted_ballot_ballot-{number}.json") as ballot:
        ballot["contests"][0]["proof"]["response"] = "05"


def outcome(report):
    return report.problems, report.totals, report.facts


def test_the_command_on_a_valid_record(record, capsys):
    assert main(["verify", str(record), "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert (answer["valid"], answer["problems"]) == (True, [])
    assert answer["totals"] == {"motion": {"yes": 2, "no": 1}}
    assert answer["outcomes"] == {
        "motion": {"elected": ["yes"], "tied": [], "vacant": 0, "carried": True}
    }

    assert main(["verify", str(record)]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert "Ballots: 3 cast, 1 challenged, 1 withheld." in lines
    assert "  Carried: 2 for, 1 against." in lines
    assert lines[-1] == "The record is valid."


def test_the_command_on_a_forged_record(record, capsys):
    falsify(record, 1)
    assert main(["verify", str(record), "--json"]) == 1
    answer = json.loads(capsys.readouterr().out)
    [problem] = answer["problems"]
    assert (answer["valid"], answer["totals"], answer["outcomes"]) == (False, {}, {})
    assert problem["check"] == "limit-proof"
    assert problem["where"] == "ballot 'ballot-1', contest 'motion'"

    assert main(["verify", str(record)]) == 1
    assert capsys.readouterr().out.endswith("[limit-proof]\nThe record is NOT valid.\n")


def test_an_expected_fingerprint_fails_without_signatures(record):
    assert main(["verify", str(record), "--expect", "00" * 32]) == 1


def test_the_command_on_no_record(tmp_path, capsys):
    assert main(["verify", str(tmp_path)]) == 2
    assert "is not an election record" in capsys.readouterr().err


def test_two_jobs_find_what_one_does(many_batches):
    alone = verify_record(many_batches, jobs=1)
    assert alone.valid
    assert outcome(verify_record(many_batches, jobs=2)) == outcome(alone)


def test_an_interrupted_run_resumes_and_still_sees_changed_files(
    many_batches, tmp_path, monkeypatch
):
    checkpoint, checked, seen = tmp_path / "progress", [], [0]
    check = StandardScheme.check
    monkeypatch.setattr(
        StandardScheme, "check", lambda self, batch: checked.extend(batch) or check(self, batch)
    )

    def interrupt(_task, done, _total):
        seen[0] = done
        if done >= BALLOTS // 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        verify_record(many_batches, jobs=1, checkpoint=checkpoint, progress=interrupt)
    checked.clear()
    resumed = verify_record(many_batches, jobs=1, checkpoint=checkpoint)
    assert len(checked) == BALLOTS - seen[0] > 0
    assert outcome(resumed) == outcome(verify_record(many_batches, jobs=1))

    falsify(many_batches, 1)
    for _ in range(2):
        [problem] = verify_record(many_batches, jobs=1, checkpoint=checkpoint).problems
        assert problem.check == "limit-proof"


def test_another_file_is_not_taken_for_a_checkpoint(record, tmp_path):
    with closing(sqlite3.connect(tmp_path / "election.db")) as database:
        database.execute("CREATE TABLE ballots (id)")
    for path in (tmp_path / "election.db", record / "tally.json"):
        before = path.read_bytes()
        with pytest.raises(InputError, match="checkpoint"):
            verify_record(record, checkpoint=path)
        assert path.read_bytes() == before


def test_a_cluster_finds_the_same_even_when_a_worker_is_killed(many_batches):
    from distributed import LocalCluster

    killed = []

    def kill_a_busy_worker(task, done, _total):
        if task == "Checking the ballots" and done and not killed:
            # The next batch has been submitted, and its result has not been collected.
            holders = cluster.scheduler.workers.values()
            busy = max(holders, key=lambda worker: len(worker.processing) + len(worker.has_what))
            killed.append(cluster.workers[busy.name].pid)
            os.kill(killed[0], signal.SIGKILL)

    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        silence_logs=logging.CRITICAL,
    ) as cluster:
        address = cluster.scheduler_address
        report = verify_record(many_batches, cluster=address, progress=kill_a_busy_worker)
        assert killed
        assert report.valid
        assert outcome(report) == outcome(verify_record(many_batches, jobs=1))

        falsify(many_batches, 5)
        report = verify_record(many_batches, cluster=address)
        assert not report.valid
        assert outcome(report) == outcome(verify_record(many_batches, jobs=1))


def test_a_cluster_that_does_not_answer(record, monkeypatch):
    monkeypatch.setattr(runners, "CONNECT_TIMEOUT_S", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="no Dask scheduler answers"):
            verify_record(record, cluster=f"tcp://127.0.0.1:{silent.getsockname()[1]}")
