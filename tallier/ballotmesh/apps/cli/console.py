"""`ballotmesh console`: a whole election or meeting on one screen."""

import argparse
import sys

from ballotmesh.apps.cli.arguments import Commands, add_command, add_folder, add_port
from ballotmesh.apps.cli.output import Output
from ballotmesh.support import limits
from ballotmesh.support.errors import InputError


def register(commands: Commands) -> None:
    parser = add_command(commands, "console", "run an election or a meeting, step by step", run)
    add_folder(parser)
    add_port(parser, "the root")
    parser.add_switch("--rehearse", "use simulated boards, kept in FOLDER/boards")
    parser.add_number(
        "--guardians", "N", 1, limits.MAX_GUARDIANS, "how many guardians to simulate (default: 5)"
    )


def run(arguments: argparse.Namespace, output: Output) -> int:
    if arguments.rehearse and arguments.port:
        raise InputError("a rehearsal has boards of its own: give --rehearse or --port, not both")
    if arguments.guardians and not arguments.rehearse:
        raise InputError("--guardians is for --rehearse. Real guardians are chosen on the screen.")
    if output.as_json or not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise InputError("the console needs a terminal. For scripts, see `ballotmesh status`.")

    from ballotmesh.apps.console import run_console
    from ballotmesh.apps.rehearsal.interactive import Rehearsal

    rehearsal = Rehearsal(arguments.folder, arguments.guardians) if arguments.rehearse else None
    return run_console(arguments.folder, arguments.port, rehearsal)
