"""`ballotmesh drop-test`: the boards' own code in a simulator, under faults that a seed replays."""

import argparse
from pathlib import Path

from ballotmesh.apps.cli.arguments import Commands, add_command
from ballotmesh.apps.cli.output import Output

_MOST_RUNS = 10_000_000
_MOST_SEED = 2**63


def register(commands: Commands) -> None:
    summary = "test the boards' code against lost datagrams, reboots and power cuts, in simulation"
    parser = add_command(commands, "drop-test", summary, _run)
    parser.add_argument(
        "--scenario", metavar="NAME", help="a scenario, or transport, elections or all (default)"
    )
    parser.add_number("--seed", "S", 0, _MOST_SEED, "the first seed", default=1)
    parser.add_number("--runs", "N", 1, _MOST_RUNS, "how many runs in all")
    parser.add_number("--jobs", "N", 1, 1024, "cores to use (default: all)")
    parser.add_number("--loss-percent", "P", 0, 100, "in place of the scenario's")
    parser.add_argument(
        "--lasting", action="store_true", help="keep all of the loss up from start to finish"
    )
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--list", action="store_true", help="list the scenarios")
    mode.add_argument("--trace", metavar="FILE", type=Path, help="write one run's events here")
    mode.add_argument(
        "--curve",
        metavar="SVG",
        nargs="?",
        const="",
        help="draw completion time against loss, from N runs a point; also into a file if given",
    )


def _run(arguments: argparse.Namespace, output: Output) -> int:
    from ballotmesh.apps.cli.drop_test_report import run_drop_tests

    return run_drop_tests(arguments, output)
