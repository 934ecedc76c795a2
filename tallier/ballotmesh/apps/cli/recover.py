"""`ballotmesh recover`: goes on from a holder's copy, when the officer's folder is lost or old."""

import argparse

from ballotmesh.apps.cli.arguments import Commands, add_command, add_expect, add_folder
from ballotmesh.apps.cli.output import Output
from ballotmesh.apps.cli.replace import await_holders
from ballotmesh.apps.cli.status import show_folder
from ballotmesh.apps.cli.waiting import add_waiting, root_mesh, wait_options


def register(commands: Commands) -> None:
    summary = "make a folder, or bring an old one up to date, from a holder's copy of the box"
    parser = add_command(commands, "recover", summary, run)
    parser.add_path(
        "copies",
        "COPY",
        "a closed box, a record, successions.json, or a holder's whole folder",
        nargs="+",
    )
    add_folder(parser)
    add_expect(parser, "refuse it")
    add_waiting(parser)


def run(arguments: argparse.Namespace, output: Output) -> int:
    from ballotmesh.roles.officer.meeting import open_folder
    from ballotmesh.roles.officer.recovery.recovering import require_guardians, take_copies
    from ballotmesh.roles.officer.succession import replacing
    from ballotmesh.roles.officer.succession.keeping import needs_holders

    added = 0
    for taken in take_copies(arguments.folder, arguments.copies, arguments.expect, output.progress):
        what = f"poll {taken.poll}" if taken.poll else "the election"
        kind = "record" if taken.is_counted else "closed box"
        if taken.is_abandoned:
            output.say(f"The {kind} of {what} is left out, since that poll was abandoned.")
        else:
            output.say(f"The folder has the {kind} of {what}. Ballots added: {taken.added:,}.")
        output.caution([taken.caution] if taken.caution else [])
        added += taken.added
    with open_folder(arguments.folder) as held:
        if needs_holders(held):
            replacing.propose_officer(held)
            with root_mesh(arguments.port, held.folder) as mesh:
                watch = wait_options(arguments, output, "Telling the boards")
                require_guardians(held, mesh, watch)
                await_holders(held, mesh, arguments, output)
                replacing.tell_boards(held, mesh, watch)
            output.say("The boards obey this folder now, and no older one. Make a backup of it.")
    return show_folder(arguments.folder, output, {"added": added})
