"""`cast` puts files of ballots into the box, and `handout` equips the devices that make them."""

import argparse
from pathlib import Path

from ballotmesh.apps.cli.arguments import (
    Commands,
    add_command,
    add_folder,
    add_ignore_extra_columns,
    add_poll,
    chosen_poll,
)
from ballotmesh.apps.cli.output import Output
from ballotmesh.apps.cli.status import say_which_poll


def register(commands: Commands) -> None:
    summary = "write the public files that booths and other devices need"
    parser = add_command(commands, "handout", summary, hand_out)
    add_folder(parser)
    add_poll(parser)
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="where to write (default: FOLDER/handout)"
    )

    parser = add_command(commands, "cast", "put the ballots of some files into the box", cast)
    add_folder(parser)
    parser.add_argument(
        "files",
        type=Path,
        nargs="+",
        metavar="FILE",
        help="plaintext ballots (CSV, .xlsx, JSON), a booth's file, or a device's folder or zip",
    )
    parser.add_argument("--dry-run", action="store_true", help="check the files, and cast nothing")
    parser.add_argument(
        "--salvage",
        action="store_true",
        help="leave out bad encrypted ballots, take the rest, and declare it in the record",
    )
    parser.add_argument(
        "--new-batch",
        action="store_true",
        help="no ballot of these plaintext files is in the box, however alike they look",
    )
    add_ignore_extra_columns(parser)
    add_poll(parser)


def hand_out(arguments: argparse.Namespace, output: Output) -> int:
    from ballotmesh.roles.officer.election import Phase
    from ballotmesh.roles.officer.exports import write_device_files
    from ballotmesh.support.fingerprints import fingerprint_text

    with chosen_poll(arguments, Phase.READY, Phase.VOTING) as election:
        say_which_poll(election, output)
        paths = write_device_files(election, arguments.out or election.files / "handout")
        key = fingerprint_text(election.certificate.key_fingerprint)
    output.say(f"For `ballotmesh booth` on another computer: {paths[0]}")
    output.say_all(f"For other ElectionGuard 1.x devices: {path}" for path in paths[1:])
    output.say(f"None of this is secret. The election's key is {key}.")
    output.say("Bring every device's ballots back to `ballotmesh cast` before you close the poll.")
    output.result({"files": list(map(str, paths)), "key_fingerprint": key})
    return 0


def cast(arguments: argparse.Namespace, output: Output) -> int:
    from ballotmesh.roles.officer.election import Phase
    from ballotmesh.roles.officer.intake.casting import Answers
    from ballotmesh.roles.officer.intake.files import take_files
    from ballotmesh.roles.officer.polling.box import BallotBox

    with chosen_poll(arguments, Phase.VOTING) as election:
        say_which_poll(election, output)
        report = take_files(
            election,
            arguments.files,
            output.progress,
            salvage=arguments.salvage,
            dry_run=arguments.dry_run,
            answers=Answers(arguments.new_batch, arguments.ignore_extra_columns),
        )
        turnout = BallotBox(election).turnout()
    output.say_all(report.notices)
    output.say_all(f"Left out: {fault}" for fault in report.refused)
    for fault in report.breaks:
        output.say(f"Taken, after a break that the record will declare: {fault}")
    added = "This was a dry run. Ballots to add" if arguments.dry_run else "Ballots added"
    output.say(f"{added}: {report.added:,}. Repeats, which count once: {report.repeated:,}.")
    if report.repeats_batch and not (report.added or arguments.new_batch):
        output.say("A different batch that happens to have the same rows needs --new-batch.")
    output.say(f"Cast ballots in the box: {turnout.cast:,}.")
    output.result(
        {
            "added": report.added,
            "repeated": report.repeated,
            "refused": [fault._asdict() for fault in report.refused],
            "breaks": [fault._asdict() for fault in report.breaks],
            "notices": report.notices,
            "cast": turnout.cast,
        }
    )
    return 0
