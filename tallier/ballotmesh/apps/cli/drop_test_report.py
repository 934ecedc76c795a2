"""Runs what `drop-test` was asked for, and prints how it went."""

import argparse
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path

from ballotmesh.apps.cli.output import Output
from ballotmesh.apps.drop_tests import campaign
from ballotmesh.apps.drop_tests.curve import curve_as_svg, curve_as_text, measure_curve
from ballotmesh.apps.drop_tests.simulator import Batch, Run, Scenario, list_scenarios, run_batch
from ballotmesh.support.errors import InputError

_MOST_FAILURES_SHOWN = 20
_CURVE_RUNS = 10


def run_drop_tests(arguments: argparse.Namespace, output: Output) -> int:
    known = list_scenarios()
    if arguments.curve is not None:
        return _draw_curve(known, arguments, output)
    name = "all" if arguments.scenario is None else arguments.scenario
    scenarios = campaign.choose_scenarios(known, name)
    if arguments.list:
        return _list(scenarios, output)
    if arguments.trace is not None:
        return _trace(scenarios, arguments, output)
    total = arguments.runs or campaign.usual_runs(scenarios)
    batches = campaign.plan_batches(
        scenarios, arguments.seed, total, arguments.loss_percent, arguments.lasting
    )
    return _report(campaign.run_batches(batches, arguments.jobs), total, arguments, output)


def _list(scenarios: Sequence[Scenario], output: Output) -> int:
    width = max(len(scenario.name) for scenario in scenarios)
    for scenario in scenarios:
        length = f" ({scenario.sweep} runs)" if scenario.sweep else ""
        output.say(f"{scenario.name:{width}}  {scenario.summary}{length}")
    output.result({"scenarios": [asdict(scenario) for scenario in scenarios]})
    return 0


def _trace(scenarios: Sequence[Scenario], arguments: argparse.Namespace, output: Output) -> int:
    if len(scenarios) != 1 or arguments.runs not in (None, 1):
        raise InputError("--trace follows one run: name one scenario, and no more runs than one")
    seeds = range(arguments.seed, arguments.seed + 1)
    with arguments.trace.open("wb") as trace:
        runs = run_batch(
            Batch(scenarios[0].name, seeds, arguments.loss_percent, arguments.lasting), trace
        )
    output.say(f"The trace is in {arguments.trace}")
    return _report(runs, 1, arguments, output)


def _report(runs: Iterable[Run], total: int, arguments: argparse.Namespace, output: Output) -> int:
    failures = []
    done = datagrams = faults = 0
    for run in runs:
        done += 1
        datagrams += run.datagrams
        faults += run.faults
        output.progress("Simulating", done, total)
        if run.why:
            failures.append(run)
            if len(failures) <= _MOST_FAILURES_SHOWN:
                _show_failure(run, arguments.loss_percent, output, arguments.lasting)
    output.say(
        f"Runs: {done:,}. Failed: {len(failures):,}. "
        f"Datagrams sent: {datagrams:,}. Faults caused: {faults:,}."
    )
    output.result({"runs": done, "failures": [_describe(run) for run in failures]})
    return 1 if failures else 0


def _draw_curve(known: Sequence[Scenario], arguments: argparse.Namespace, output: Output) -> int:
    if arguments.scenario is not None or arguments.loss_percent is not None:
        raise InputError("--curve chooses its own scenario and loss")
    runs_each = arguments.runs or _CURVE_RUNS
    curve = measure_curve(known, arguments.seed, runs_each, arguments.jobs, output.progress)
    output.say_all(curve_as_text(curve))
    failures = [(run, point.loss_percent) for point in curve.points for run in point.failures]
    for run, loss_percent in failures[:_MOST_FAILURES_SHOWN]:
        _show_failure(run, loss_percent, output)
    if arguments.curve:
        Path(arguments.curve).write_text(curve_as_svg(curve), encoding="utf-8")
    fields = "loss_percent", "median_s", "slowest_s"
    points = [{name: getattr(point, name) for name in fields} for point in curve.points]
    described = [_describe(run) | {"loss_percent": loss} for run, loss in failures]
    output.result({"runs": runs_each * len(points), "failures": described, "curve": points})
    return 1 if failures else 0


def _describe(run: Run) -> dict[str, object]:
    return {"scenario": run.scenario, "seed": run.seed, "why": run.why}


def _show_failure(
    run: Run, loss_percent: int | None, output: Output, lasting: bool = False
) -> None:
    loss = "" if loss_percent is None else f" --loss-percent {loss_percent}"
    loss += " --lasting" if lasting else ""
    output.say(f"FAILED {run.scenario}, seed {run.seed}: {run.why}")
    output.say(
        f"  ballotmesh drop-test --scenario {run.scenario} --seed {run.seed} --runs 1{loss}"
        " --trace trace.txt"
    )
