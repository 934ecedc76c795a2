import json
import shlex
from collections import Counter
from xml.etree import ElementTree

import pytest

from ballotmesh.apps.cli import main
from ballotmesh.apps.drop_tests import simulator
from ballotmesh.apps.drop_tests.campaign import plan_batches
from ballotmesh.apps.drop_tests.simulator import Batch, list_scenarios, run_batch

HOPELESS = ["--scenario", "election-three-lossy-hops", "--loss-percent", "100", "--runs", "1"]


def drop_test(capsys, *arguments):
    status = main(["drop-test", *map(str, arguments)])
    return status, capsys.readouterr()


def test_json_holds_the_runs_and_the_failures_and_no_more(capsys):
    status, printed = drop_test(capsys, "--scenario", "transport", "--runs", 30, "--json")
    assert (status, json.loads(printed.out)) == (0, {"runs": 30, "failures": []})


def test_a_hang_is_a_failure(capsys):
    status, printed = drop_test(capsys, *HOPELESS, "--seed", 9, "--json")
    why = "hang: still waiting for the key to go live"
    failure = {"scenario": "election-three-lossy-hops", "seed": 9, "why": why}
    assert (status, json.loads(printed.out)) == (1, {"runs": 1, "failures": [failure]})


def test_the_printed_command_replays_a_failure(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    failure, command, _ = drop_test(capsys, *HOPELESS, "--seed", 4)[1].out.splitlines()
    status, printed = drop_test(capsys, *shlex.split(command)[2:])
    assert status == 1
    assert failure in printed.out
    assert "FAILED: hang" in (tmp_path / "trace.txt").read_text().splitlines()[-1]


def test_loss_ends_with_the_other_faults_unless_it_is_lasting(capsys):
    deaf = ["--scenario", "election-power-cuts", "--loss-percent", 100, "--runs", 1]
    assert drop_test(capsys, *deaf)[0] == 0
    status, printed = drop_test(capsys, *deaf, "--lasting")
    assert status == 1
    assert "--loss-percent 100 --lasting" in printed.out


@pytest.mark.parametrize("name", ["everything", "election-everything"])
def test_a_seed_replays_every_event(capsys, tmp_path, name):
    def trace(seed):
        drop_test(capsys, "--scenario", name, "--seed", seed, "--trace", tmp_path / "trace")
        return (tmp_path / "trace").read_text()

    first = trace(1)
    assert "fault: " in first
    assert first == trace(1)
    assert first != trace(2)


def test_the_list_names_every_scenario(capsys):
    _, printed = drop_test(capsys, "--list")
    names = [line.split()[0] for line in printed.out.splitlines()]
    assert names == [scenario.name for scenario in list_scenarios()]
    assert len(set(names)) == len(names) > 0


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--scenario", "partitions"], "did you mean partition?"),
        (["--scenario", ""], "--list shows them"),
        (["--trace", "trace.txt"], "--trace follows one run"),
        (["--scenario", "loss", "--trace", "absent/trace.txt"], "absent/trace.txt"),
        (["--curve", "--scenario", "loss"], "--curve chooses its own"),
    ],
)
def test_unusable_arguments_are_explained(capsys, tmp_path, monkeypatch, arguments, complaint):
    monkeypatch.chdir(tmp_path)
    status, printed = drop_test(capsys, *arguments)
    assert status != 0
    assert complaint in printed.err
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("runs", [1, 55, 3001])
def test_a_plan_has_exactly_the_runs_asked_for_and_none_twice(runs):
    scenarios = list_scenarios()
    planned = Counter(
        (batch.scenario, seed) for batch in plan_batches(scenarios, 7, runs) for seed in batch.seeds
    )
    assert len(planned) == planned.total() == runs
    assert len({name for name, _ in planned}) == min(runs, len(scenarios))


def test_a_crash_fails_one_run_and_the_rest_go_on(tmp_path, monkeypatch):
    program = tmp_path / "simulator"
    program.write_text(
        """#!/bin/sh
        for seed in $(seq $3 $(($3 + $4 - 1))); do
            [ $seed = 2 ] && kill -KILL $$
            echo '{"scenario": "loss", "why": "", "seed":' $seed '}'
        done"""
    )
    program.chmod(0o755)
    monkeypatch.setattr(simulator, "native_path", lambda _: program)
    outcomes = [(run.seed, run.why) for run in run_batch(Batch("loss", range(1, 4)))]
    assert outcomes == [(1, ""), (2, "the simulator crashed (Killed)"), (3, "")]


def test_the_curve_rises_with_loss_and_is_drawn(capsys, tmp_path):
    status, printed = drop_test(capsys, "--curve", tmp_path / "curve.svg", "--runs", 1)
    bars = [line.count("#") for line in printed.out.splitlines()[2:]]
    assert status == 0
    assert bars[0] < bars[2] < bars[-1]
    lines = ElementTree.parse(tmp_path / "curve.svg").findall("{*}polyline")
    assert [len(line.get("points").split()) for line in lines] == [len(bars)] * 2
