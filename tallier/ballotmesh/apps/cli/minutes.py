"""`ballotmesh minutes`: the pages that the holders sign."""

import argparse

from ballotmesh.apps.cli.arguments import Commands, add_command, add_folder
from ballotmesh.apps.cli.output import Output
from ballotmesh.support.fingerprints import fingerprint_text


def register(commands: Commands) -> None:
    add_folder(add_command(commands, "minutes", "write the minutes, to print and sign", run))


def run(arguments: argparse.Namespace, output: Output) -> None:
    from ballotmesh.roles.officer.key.minutes import write_minutes
    from ballotmesh.roles.officer.meeting import Meeting, open_folder

    with open_folder(arguments.folder) as source:
        path = write_minutes(source)
        if isinstance(source, Meeting):
            key, digest = "panel_fingerprint", source.require_panel("write the minutes").digest
        else:
            key, digest = "key_fingerprint", source.certificate.key_fingerprint
    output.say(f"Open {path} in a browser, print it, and have the holders sign it.")
    output.result({"minutes": str(path), key: fingerprint_text(digest)})
