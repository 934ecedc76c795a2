"""How long one election takes as the loss on each hop grows: measured, and drawn."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from ballotmesh.apps.drop_tests.campaign import choose_scenarios, plan_batches, run_batches
from ballotmesh.apps.drop_tests.simulator import Run, Scenario
from ballotmesh.support.progress import Progress, unwatched

SCENARIO = "election-three-lossy-hops"
LOSS_PERCENTS = (0, 10, 20, 30, 40, 50)
_TITLE = "Simulated time for an election of 5 guardians on 3 hops"
_BAR_WIDTH = 48
_WIDTH, _HEIGHT = 640, 360
_LEFT, _RIGHT, _TOP, _BOTTOM = 70, 560, 50, 300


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


def curve_as_text(curve: Curve) -> list[str]:
    longest_s = max(point.slowest_s for point in curve.points) or 1
    lines = [f"{_TITLE} (# median, - slowest of {curve.runs_each})", " loss    median   slowest"]
    for point in curve.points:
        median = "#" * math.ceil(_BAR_WIDTH * point.median_s / longest_s)
        bar = median.ljust(math.ceil(_BAR_WIDTH * point.slowest_s / longest_s), "-")
        lines.append(
            f"{point.loss_percent:4}% {point.median_s:7.1f} s {point.slowest_s:7.1f} s  {bar}"
        )
    return lines


def curve_as_svg(curve: Curve) -> str:
    ticks_s = _ticks(max(point.slowest_s for point in curve.points))
    losses = [point.loss_percent for point in curve.points]
    columns = [_LEFT + (_RIGHT - _LEFT) * loss / losses[-1] for loss in losses]

    def row(seconds: float) -> float:
        return _BOTTOM - (_BOTTOM - _TOP) * seconds / ticks_s[-1]

    shapes = [
        f'<rect width="{_WIDTH}" height="{_HEIGHT}" fill="white"/>',
        _text(_WIDTH / 2, 26, "middle", f"{_TITLE}, {curve.runs_each} seeds a point"),
        _text((_LEFT + _RIGHT) / 2, _BOTTOM + 44, "middle", "Datagrams lost on each hop"),
    ]
    for tick_s in ticks_s:
        shapes.append(f'<path d="M{_LEFT} {row(tick_s):.0f}H{_RIGHT}" stroke="#ddd"/>')
        shapes.append(_text(_LEFT - 10, row(tick_s) + 4, "end", f"{tick_s} s"))
    for column, loss in zip(columns, losses, strict=True):
        shapes.append(_text(column, _BOTTOM + 22, "middle", f"{loss}%"))
    shapes += _line("slowest", "#999", columns, [row(point.slowest_s) for point in curve.points])
    shapes += _line("median", "#1659a6", columns, [row(point.median_s) for point in curve.points])
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}" '
        'font-family="sans-serif" font-size="13">'
    )
    return "\n".join([opening, *shapes, "</svg>", ""])


def _ticks(most_s: float) -> range:
    """From 0 to at least `most_s`, in a round step that takes no more than six."""
    most_s = max(most_s, 6)
    power = 10 ** math.floor(math.log10(most_s / 6))
    step = next(factor * power for factor in (1, 2, 5, 10) if 6 * factor * power >= most_s)
    return range(0, math.ceil(most_s) + step, step)


def _text(x: float, y: float, anchor: str, words: str, colour: str = "#222") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{colour}">{words}</text>'


def _line(label: str, colour: str, columns: Sequence[float], rows: Sequence[float]) -> list[str]:
    corners = " ".join(f"{x:.0f},{y:.0f}" for x, y in zip(columns, rows, strict=True))
    return [
        f'<polyline points="{corners}" fill="none" stroke="{colour}" stroke-width="2"/>',
        _text(columns[-1] + 8, rows[-1] + 4, "start", label, colour),
    ]
