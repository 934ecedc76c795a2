"""How long one election takes as the loss on each hop grows."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from ballotmesh.apps.drop_tests.campaign import choose_scenarios, plan_batches, run_batches
from ballotmesh.apps.drop_tests.simulator import Run, Scenario
from ballotmesh.support.progress import Progress, unwatched

SCENARIO = "election-three-lossy-hops"
LOSS_PERCENTS = (0, 10, 20, 30, 40)


@dataclass(frozen=True)
class Point:
    """Virtual time from blank boards to totals. A failed run counts for as long as it lasted."""

    loss_percent: int
    median_s: float
    slowest_s: float
    failures: tuple[Run, ...]


@dataclass(frozen=True)
class Curve:
    runs_each: int
    points: tuple[Point, ...]


def measure_curve(
    known: Sequence[Scenario],
    first_seed: int,
    runs_each: int,
    jobs: int | None = None,
    progress: Progress = unwatched,
) -> Curve:
    scenarios = choose_scenarios(known, SCENARIO)
    batches = (
        batch
        for loss_percent in LOSS_PERCENTS
        for batch in plan_batches(scenarios, first_seed, runs_each, loss_percent)
    )
    runs: list[Run] = []
    for run in run_batches(batches, jobs):
        runs.append(run)
        progress("Timing elections", len(runs), runs_each * len(LOSS_PERCENTS))
    points = (
        _summarise(loss_percent, runs[index * runs_each : (index + 1) * runs_each])
        for index, loss_percent in enumerate(LOSS_PERCENTS)
    )
    return Curve(runs_each, tuple(points))


def _summarise(loss_percent: int, runs: list[Run]) -> Point:
    seconds = [run.virtual_ms / 1000 for run in runs]
    failures = tuple(run for run in runs if run.why)
    return Point(loss_percent, statistics.median(seconds), max(seconds), failures)
