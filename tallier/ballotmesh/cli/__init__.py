"""The `ballotmesh` command.

Each module in COMMAND_MODULES has `register(commands)`, and imports its heavy libraries only when
its command runs, so that `--help` answers at once.
"""

import argparse
import importlib
import os
import sys
from collections.abc import Sequence

from ballotmesh.cli.output import Output
from ballotmesh.errors import BallotmeshError

COMMAND_MODULES: tuple[str, ...] = (
    "demo",
    "console",
    "flash",
    "boards",
    "doctor",
    "setting_up",
    "guardian",
    "minutes",
    "credentials",
    "registrar",
    "roll",
    "serve",
    "polling",
    "booth",
    "cast",
    "results",
    "publish",
    "verify",
    "receipt",
    "status",
    "safekeeping",
    "drop_test",
)
INTERRUPTED = 130


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="ballotmesh",
        description="Verifiable elections whose keys live on a mesh of ESP32 boards.",
        epilog="Exit status: 0 done, 1 a check failed or the election could not finish, "
        "2 unusable input.",
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in COMMAND_MODULES:
        importlib.import_module(f"{__name__}.{name}").register(commands)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = build_parser().parse_args(argv)
    with Output(as_json=arguments.json) as output:
        try:
            status: int = arguments.run(arguments, output)
        except BallotmeshError as error:
            output.fail(str(error))
            return error.exit_status
        except BrokenPipeError:
            # Python would complain again when it flushes standard output on the way out.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 1
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            output.fail(f"{place}{error.strerror or error}")
            return 1
        except KeyboardInterrupt:
            output.fail("interrupted")
            return INTERRUPTED
    return status
