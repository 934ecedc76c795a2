"""The slice of the soak that `make test` runs. ctest runs another under the sanitizers."""

import pytest

from ballotmesh.drop_tests import Batch, list_scenarios, run_batch


@pytest.fixture(scope="module")
def scenarios():
    return {scenario.name: scenario for scenario in list_scenarios()}


def passing_runs(name, seeds):
    runs = run_batch(Batch(name, seeds))
    assert [run.seed for run in runs] == list(seeds)
    assert [run for run in runs if run.why] == []
    return runs


def test_every_transport_scenario_causes_faults_and_survives_them(scenarios):
    for scenario in scenarios.values():
        if not scenario.election:
            runs = passing_runs(scenario.name, range(100, 150))
            assert sum(run.faults > 0 for run in runs) > len(runs) / 2, scenario.name


def test_every_election_scenario_causes_faults_and_survives_them(scenarios):
    for scenario in scenarios.values():
        if scenario.election:
            runs = passing_runs(scenario.name, range(100, 101 if scenario.slow else 104))
            assert any(run.faults > 0 for run in runs), scenario.name


@pytest.mark.parametrize("name", ["election-each-datagram-dropped", "election-each-write-cut"])
def test_a_whole_sweep_strikes_once_in_each_run(scenarios, name):
    assert scenarios[name].sweep > 300
    runs = passing_runs(name, range(scenarios[name].sweep))
    assert {run.faults for run in runs} == {1}


@pytest.mark.parametrize("name", ["everything", "election-everything"])
def test_a_run_does_not_depend_on_the_runs_before_it(name):
    assert run_batch(Batch(name, range(5, 8)))[-1:] == run_batch(Batch(name, range(7, 8)))
