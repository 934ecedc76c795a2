"""`drill`, `backup` and `restore`: making sure that neither a key nor a ballot is lost."""

import argparse
from datetime import UTC, datetime

from ballotmesh.apps.cli.arguments import Commands, add_command, add_folder
from ballotmesh.apps.cli.output import Output
from ballotmesh.apps.cli.status import show_status
from ballotmesh.apps.cli.waiting import add_waiting, root_mesh, wait_options


def register(commands: Commands) -> None:
    parser = add_command(commands, "drill", "have each board prove that it has its keys", drill)
    add_folder(parser)
    add_waiting(parser)

    parser = add_command(commands, "backup", "save a running election in one file", backup)
    add_folder(parser)
    parser.add_path("file", "FILE", "the new file to write")

    parser = add_command(commands, "restore", "make an election's folder from a backup", restore)
    parser.add_path("file", "FILE", "what `backup` wrote")
    add_folder(parser)


def drill(arguments: argparse.Namespace, output: Output) -> int:
    """Exits with 1 unless every board is sound."""
    from ballotmesh.roles.officer.election import KEYED, Election
    from ballotmesh.roles.officer.key.drill import run_drill

    with Election(arguments.folder) as election:
        election.require("hold a drill", *KEYED)
        with root_mesh(arguments.port) as mesh:
            report = run_drill(election, mesh, wait_options(arguments, output, "Proving the keys"))
    for view in report.guardians:
        if not view.trouble:
            output.say(f"Guardian {view.number} ({view.name}) {view.activity}.")
    output.say(report.summary)
    troubles = {view.number: view.trouble for view in report.guardians if view.trouble}
    output.result({"sound": report.sound, "spare": report.spare, "troubles": troubles})
    return 1 if troubles else 0


def backup(arguments: argparse.Namespace, output: Output) -> int:
    from ballotmesh.roles.officer.backup import back_up
    from ballotmesh.roles.officer.election import Election

    with Election(arguments.folder) as election:
        back_up(election, arguments.file)
        output.say(f"Saved in {arguments.file}. Whoever has that file can act as this computer.")
        return show_status(election, output, {"backup": str(arguments.file)})


def restore(arguments: argparse.Namespace, output: Output) -> int:
    from ballotmesh.roles.officer.backup import restore as restore_backup
    from ballotmesh.roles.officer.election import Election

    made_at = datetime.fromtimestamp(restore_backup(arguments.file, arguments.folder), UTC)
    with Election(arguments.folder) as election:
        output.say(
            f"Restored as of {made_at.astimezone():%Y-%m-%d %H:%M %Z}. Ballots cast after that are "
            "not in it, and batches withdrawn after that count again. Stop using the old folder."
        )
        return show_status(election, output, {"backed_up_at": made_at.isoformat()})
