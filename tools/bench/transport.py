"""Times our transport against ENet, KCP and kernel TCP on one seeded link.

Each peer runs under several settings, and every figure of a cell is that of its best setting.
"""

import argparse
import json
import math
import os
import platform
import statistics
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from itertools import product
from pathlib import Path

BITS_PER_SECOND = 2_000_000
ROUND_TRIP_MS = 45
QUEUE_BYTES = 16_384
WINDOW_BYTES = 65_536
SMALLER_WINDOWS = (12_288, 16_384, 24_576, 32_768)
CAP_MS = 60_000
BULK = 256_000
SIZES = (500, 3_000, 10_000, BULK)
LOSS_PERCENTS = (0, 5, 20, 40)
TRANSPORTS = ("ours", "enet", "kcp", "tcp")
# TCP's sessions run in real time and mostly sleep.
TCP_SESSIONS_AT_ONCE = 160

# What the sessions had to say, such as a TCP setting that this kernel lacks.
notes: set[str] = set()


@dataclass(frozen=True)
class Cell:
    size: int
    loss_percent: int

    @property
    def connections(self) -> int:
        return 10 if self.size == BULK else 20

    @property
    def messages_per_connection(self) -> int:
        return 2 if self.size == BULK else 50

    @property
    def fewest_bytes(self) -> float:
        """What must be sent for the payload alone to arrive, with no header or acknowledgement."""
        return self.size / (1 - self.loss_percent / 100)

    @property
    def limit_ms(self) -> float:
        return ROUND_TRIP_MS / 2 + self.fewest_bytes * 8000 / BITS_PER_SECOND


@dataclass(frozen=True)
class Setting:
    transport: str
    variant: str
    window_bytes: int = WINDOW_BYTES


@dataclass(frozen=True)
class Sample:
    delivery_ms: float
    wire_bytes: int
    link_lateness_ms: float


@dataclass(frozen=True)
class Figures:
    median_ms: float
    p99_ms: float
    wire_bytes: float
    capped: int
    link_lateness_ms: float


Results = dict[Cell, dict[Setting, Figures]]


def settings_for(transport: str, cell: Cell) -> list[Setting]:
    # A full window overflows the queue, so ENet and KCP may do better with less of it.
    windows = (*SMALLER_WINDOWS, WINDOW_BYTES) if cell.size == BULK else (WINDOW_BYTES,)
    return {
        "ours": [Setting("ours", "default")],
        "enet": [Setting("enet", *each) for each in product(("default", "unthrottled"), windows)],
        "kcp": [Setting("kcp", *each) for each in product(("fast", "eager"), windows)],
        "tcp": [Setting("tcp", "bbr"), Setting("tcp", "cubic")],
    }[transport]


def run_connection(program: Path, cell: Cell, setting: Setting, seed: int) -> list[Sample]:
    """A session ends at a message that hits the cap, and a fresh one sends the rest."""
    samples: list[Sample] = []
    while (left := cell.messages_per_connection - len(samples)) > 0:
        link = (BITS_PER_SECOND, ROUND_TRIP_MS * 1000, QUEUE_BYTES, cell.loss_percent, seed)
        arguments = (program, *asdict(setting).values(), *link, cell.size, left, CAP_MS * 1000)
        done = subprocess.run(list(map(str, arguments)), capture_output=True, text=True)
        if done.returncode != 0:
            sys.exit(f"{setting.transport} ({setting.variant}) failed: {done.stderr.strip()}")
        notes.update(done.stderr.splitlines())
        for line in done.stdout.splitlines():
            delivery_us, wire_bytes, lateness_us = map(int, line.split())
            samples.append(Sample(delivery_us / 1000, wire_bytes, lateness_us / 1000))
        seed += 1000
    return samples


def summarise(samples: list[Sample]) -> Figures:
    times = sorted(sample.delivery_ms for sample in samples)
    return Figures(
        median_ms=statistics.median(times),
        p99_ms=times[math.ceil(0.99 * len(times)) - 1],
        wire_bytes=statistics.mean(sample.wire_bytes for sample in samples),
        capped=sum(time >= CAP_MS for time in times),
        link_lateness_ms=statistics.mean(sample.link_lateness_ms for sample in samples),
    )


def measure(program: Path, transports: list[str], seed: int) -> Results:
    cells = [Cell(size, loss) for size in SIZES for loss in LOSS_PERCENTS]
    slowest_first = sorted(cells, key=lambda cell: (-cell.loss_percent, -cell.size))
    results: Results = {cell: {} for cell in cells}
    for transport in transports:
        print(f"Measuring {transport}", file=sys.stderr)
        workers = TCP_SESSIONS_AT_ONCE if transport == "tcp" else os.cpu_count()
        with ThreadPoolExecutor(workers) as pool:
            runs = {
                (cell, setting): [
                    pool.submit(run_connection, program, cell, setting, seed * 100 + connection)
                    for connection in range(cell.connections)
                ]
                for cell in slowest_first
                for setting in settings_for(transport, cell)
            }
            for (cell, setting), connections in runs.items():
                samples = [sample for each in connections for sample in each.result()]
                results[cell][setting] = summarise(samples)
    return results


def best(figures: dict[Setting, Figures], transports: tuple[str, ...], measure: str) -> float:
    values = [
        getattr(each, measure) for key, each in figures.items() if key.transport in transports
    ]
    return float(min(values, default=math.nan))


def ratios(results: Results) -> dict[str, float]:
    def lead(cell: Cell, peers: tuple[str, ...], measure: str) -> float:
        return best(results[cell], peers, measure) / best(results[cell], ("ours",), measure)

    def wire_bytes(cell: Cell) -> float:
        return best(results[cell], ("ours",), "wire_bytes")

    peers = TRANSPORTS[1:]
    headline = Cell(3_000, 20)
    found = {
        "p99_vs_best_peer": lead(headline, peers, "p99_ms"),
        "p99_vs_tcp": lead(headline, ("tcp",), "p99_ms"),
        "worst_cell_median_vs_best_peer": min(lead(cell, peers, "median_ms") for cell in results),
        "bulk_efficiency": min(c.fewest_bytes / wire_bytes(c) for c in results if c.size == BULK),
    }
    return {key: round(value, 3) for key, value in found.items() if not math.isnan(value)}


def describe(cell: Cell, figures: dict[Setting, Figures], transport: str) -> str:
    median, p99 = (best(figures, (transport,), each) for each in ("median_ms", "p99_ms"))
    # A message that was cut off has not yet sent all the bytes that it needs.
    finished = {setting: each for setting, each in figures.items() if each.capped == 0}
    wire = best(finished, (transport,), "wire_bytes") / cell.size
    return f"{median:,.0f} / {p99:,.0f} ({'capped' if math.isnan(wire) else f'{wire:.2f}'})"


def print_table(results: Results, transports: list[str]) -> None:
    print("Median / 99th percentile in ms, and bytes on the wire over the payload.\n")
    print("| Bytes | Loss | Limit |", " | ".join(transports), "|")
    print("| ---: " * (3 + len(transports)) + "|")
    for cell, figures in results.items():
        row = [f"{cell.size:,}", f"{cell.loss_percent}%"]
        row.append(f"{cell.limit_ms:,.0f} ({cell.fewest_bytes / cell.size:.2f})")
        row += [describe(cell, figures, transport) for transport in transports]
        print("|", " | ".join(row), "|")


def report(results: Results, seed: int) -> dict[str, object]:
    return {
        "ratios": ratios(results),
        "wire_over_payload_at_3_kB": {
            f"{cell.loss_percent}% loss": best(figures, ("ours",), "wire_bytes") / cell.size
            for cell, figures in results.items()
            if cell.size == 3_000
        },
        "seed": seed,
        "kernel": platform.release(),
        "notes": sorted(notes),
        "cells": [
            asdict(cell)
            | {"limit_ms": cell.limit_ms, "fewest_bytes": cell.fewest_bytes}
            | {"runs": [asdict(setting) | asdict(each) for setting, each in figures.items()]}
            for cell, figures in results.items()
        ],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the built transport_session")
    parser.add_argument("output", type=Path)
    parser.add_argument("--peers", nargs="*", choices=TRANSPORTS[1:], default=TRANSPORTS[1:])
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    transports = ["ours", *options.peers]
    results = measure(options.program, transports, options.seed)
    options.output.write_text(json.dumps(report(results, options.seed), indent=2) + "\n")
    print_table(results, transports)
    print("", *sorted(notes), sep="\n")
    if "tcp" in transports:
        print("TCP is the better of the congestion controls BBR and CUBIC.")
    for key, value in ratios(results).items():
        print(f"{key}: {value}")


if __name__ == "__main__":
    main()
