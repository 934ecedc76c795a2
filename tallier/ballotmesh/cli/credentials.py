"""`ballotmesh credentials`: a code and a letter for each member, and the signed roll."""

import argparse
from pathlib import Path

from ballotmesh.cli.arguments import Commands, add_command
from ballotmesh.cli.output import Output
from ballotmesh.cli.registrar import add_registrar_folder, hand_over_roll


def register(commands: Commands) -> None:
    summary = "as the registrar: give each member a code and a letter, and sign the roll"
    parser = add_command(commands, "credentials", summary, run)
    add_registrar_folder(parser)
    add = parser.add_argument
    add("election", type=Path, metavar="ELECTION", help="the officer's public-election.json")
    add("members", type=Path, metavar="MEMBERS", help="CSV or .xlsx, with a row for each member")
    add("--url", required=True, help="where members will find the voting page")
    add("--expect", metavar="FINGERPRINT", help="refuse unless the election's key is this one")


def run(arguments: argparse.Namespace, output: Output) -> int:
    from ballotmesh.election.handouts import read_public_file
    from ballotmesh.errors import InputError
    from ballotmesh.fingerprints import fingerprint_matches, fingerprint_text
    from ballotmesh.registrar import Registrar
    from ballotmesh.registrar.office import LETTERS_NAME

    key = read_public_file(arguments.election)[1].key_fingerprint
    if arguments.expect is not None and not fingerprint_matches(arguments.expect, key):
        cause = f"is another election, whose key is {fingerprint_text(key)}"
        raise InputError(cause, arguments.election)
    notices: list[str] = []
    with Registrar(arguments.folder) as registrar:
        members = registrar.issue(
            arguments.election, arguments.members, arguments.url, output.progress, notices.append
        )
        letters = registrar.folder / LETTERS_NAME
        for notice in notices:
            output.say(notice)
        output.say(f"Letters for {members:,} members, and a table for a mail merge: {letters}")
        output.say(f"Send them only if the signed minutes show this key: {fingerprint_text(key)}")
        output.say("They hold the only copies of the codes. Delete them once they are sent.")
        fields = {"members": members, "letters": str(letters), "notices": notices}
        return hand_over_roll(registrar, output, fields)
