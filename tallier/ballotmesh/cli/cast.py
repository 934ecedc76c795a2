"""`ballotmesh cast`: puts the ballots of some files into the box."""

import argparse
from pathlib import Path

from ballotmesh.cli.arguments import Commands, add_command, add_folder
from ballotmesh.cli.output import Output


def register(commands: Commands) -> None:
    parser = add_command(commands, "cast", "put the ballots of some files into the box", run)
    add_folder(parser)
    parser.add_argument(
        "files", type=Path, nargs="+", metavar="FILE", help="plaintext ballots: CSV, .xlsx or JSON"
    )


def run(arguments: argparse.Namespace, output: Output) -> int:
    from ballotmesh.election import BallotBox, Election, cast_file

    added = repeated = 0
    notices: list[str] = []
    with Election(arguments.folder) as election:
        for path in arguments.files:
            report = cast_file(election, path, output.progress, notices.append)
            notices += report.over_vote_notices(election.manifest)
            added, repeated = added + report.added, repeated + report.repeated
        cast = BallotBox(election).turnout().cast
    for notice in notices:
        output.say(notice)
    output.say(
        f"Ballots added: {added:,}. Already in the box: {repeated:,}. Cast so far: {cast:,}."
    )
    output.result({"added": added, "repeated": repeated, "cast": cast, "notices": notices})
    return 0
