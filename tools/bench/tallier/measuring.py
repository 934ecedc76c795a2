"""Clocks."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

_ROUNDS = 5
# The library's cost for each ballot is constant, so a quick run may give it only every nth one.
LIBRARY_STRIDE = int(os.environ.get("LIBRARY_STRIDE", "1"))

_Item = TypeVar("_Item")


class Usage(NamedTuple):
    cpu_s: float
    wall_s: float
    # Of the largest one process.
    peak_mb: float


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def run_python(*arguments: object) -> Usage:
    """What a new interpreter uses, with every process that it waits for."""
    start = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL
    ) as child:
        _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        raise SystemExit(f"failed: {' '.join(map(str, arguments))}")
    wall_s = time.perf_counter() - start
    return Usage(usage.ru_utime + usage.ru_stime, wall_s, usage.ru_maxrss * 1024 / 1e6)


def run_verify(folder: Path, *options: object) -> Usage:
    return run_python("-m", "ballotmesh", "verify", folder, "--closed-box", "--json", *options)


def side_by_side(
    ours: Callable[[], object], theirs: Callable[[_Item], object], ballots: Sequence[_Item]
) -> dict[str, float]:
    """We do all the ballots in each round and the library a part, so both meet the same load."""

    sample = ballots[::LIBRARY_STRIDE]

    def do_each(some: Sequence[_Item]) -> None:
        for ballot in some:
            theirs(ballot)

    our_times_s, their_time_s = [], 0.0
    for start in range(_ROUNDS):
        our_times_s.append(cpu_seconds(ours))
        their_time_s += cpu_seconds(partial(do_each, sample[start::_ROUNDS]))
    our_each_s, their_each_s = (
        statistics.mean(our_times_s) / len(ballots),
        their_time_s / len(sample),
    )
    return {
        "ratio": their_each_s / our_each_s,
        "ballots": len(ballots),
        "our_ms_each": 1000 * our_each_s,
        "library_ms_each": 1000 * their_each_s,
        "library_ballots": len(sample),
    }
