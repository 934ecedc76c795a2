"""`ballotmesh minutes`: the pages that the holders sign."""

import argparse

from ballotmesh.apps.cli.arguments import Commands, add_command, add_folder
from ballotmesh.apps.cli.output import Output
from ballotmesh.support.fingerprints import fingerprint_text


def register(commands: Commands) -> None:
    add_folder(add_command(commands, "minutes", "write the ceremony's minutes, to print", run))


def run(arguments: argparse.Namespace, output: Output) -> None:
    from ballotmesh.roles.officer.election import Election
    from ballotmesh.roles.officer.key.minutes import write_minutes

    with Election(arguments.folder) as election:
        path = write_minutes(election)
        fingerprint = fingerprint_text(election.certificate.key_fingerprint)
    output.say(f"Open {path} in a browser, print it, and have the holders sign it.")
    output.result({"minutes": str(path), "key_fingerprint": fingerprint})
