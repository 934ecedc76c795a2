"""`ballotmesh simulate`: boards that are processes of this computer, for the plain commands."""

import argparse
import shlex
import sys
from contextlib import suppress
from pathlib import Path

from ballotmesh.apps.cli.arguments import Commands, add_command, share, whole_number
from ballotmesh.apps.cli.output import Output
from ballotmesh.support import limits
from ballotmesh.support.errors import BallotmeshError

_SPARE_GUARDIANS = 3


def register(commands: Commands) -> None:
    summary = "switch on simulated boards, for a team to rehearse with the other commands"
    add = add_command(commands, "simulate", summary, run).add_argument
    add("folder", type=Path, metavar="FOLDER", help="where the boards keep what they store")
    add(
        "--guardians",
        type=whole_number(1, limits.MAX_GUARDIANS + _SPARE_GUARDIANS),
        required=True,
        metavar="N",
        help="how many boards besides the root",
    )
    add("--loss", type=share, default=0.0, help="the share of datagrams lost on each hop")


def run(arguments: argparse.Namespace, output: Output) -> int:
    from ballotmesh.apps.rehearsal import HostMesh
    from ballotmesh.apps.rehearsal.controls import USAGE, run_control

    with HostMesh(arguments.folder, arguments.guardians, loss=arguments.loss) as boards:
        ports = [boards.port(number) for number in range(boards.guardians + 1)]
        with suppress(KeyboardInterrupt):
            output.result({"ports": ports})
            output.say(shlex.join(ports))
            output.say("Give these as --port in other terminals. Board 0 is meant for the root.")
            output.say("Their keys are in plain files, so they keep no real election secret.")
            output.say(f"Type {USAGE}. Ctrl-D switches them all off.")
            for line in filter(str.strip, sys.stdin):
                # A mistyped line must not cut the power to everyone else's boards.
                try:
                    output.say(run_control(boards, line))
                except BallotmeshError as error:
                    output.warn(f"ballotmesh: {error}")
    return 0
