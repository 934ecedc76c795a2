"""`ballotmesh roll`: the officer takes the registrar's roll."""

import argparse

from ballotmesh.apps.cli.arguments import Commands, add_command, add_folder
from ballotmesh.apps.cli.output import Output
from ballotmesh.apps.cli.status import show_status


def register(commands: Commands) -> None:
    parser = add_command(commands, "roll", "take the registrar's roll, or its amendments", run)
    add_folder(parser)
    parser.add_path("file", "FILE", "the registrar's roll.jsonl")


def run(arguments: argparse.Namespace, output: Output) -> int:
    from ballotmesh.roles.officer.election import Election
    from ballotmesh.roles.officer.polling.roll_import import take_roll_file

    with Election(arguments.folder) as election:
        amendments = take_roll_file(election, arguments.file)
        output.say(f"The roll is taken. New amendments: {amendments:,}.")
        return show_status(election, output, {"new_amendments": amendments})
