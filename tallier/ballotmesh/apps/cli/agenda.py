"""`ballotmesh agenda`, and the ways of giving a meeting a ballot, which `poll` has too."""

import argparse
from typing import TYPE_CHECKING

from ballotmesh.apps.cli.arguments import Commands, Parser, add_command, add_folder
from ballotmesh.apps.cli.meeting_status import show_meeting
from ballotmesh.apps.cli.output import Output
from ballotmesh.apps.cli.status import show_ballot
from ballotmesh.support import limits
from ballotmesh.support.errors import InputError

if TYPE_CHECKING:
    from ballotmesh.roles.officer.meeting.items import Ballot

_MOTION_OPTIONS = ("name", "threshold", "turnout", "group")
MAX_ITEM = 1_000_000


def register(commands: Commands) -> None:
    parser = add_command(commands, "agenda", "list or change what a meeting will vote on", run)
    add_folder(parser)
    add_ballot_sources(parser, "an agenda or one ballot in TOML, or an ElectionGuard manifest")
    parser.add_number("--remove", "ITEM", 1, MAX_ITEM, "take this item off the agenda")


def add_ballot_sources(parser: Parser, file_meaning: str) -> None:
    parser.add_path("--file", "FILE", file_meaning)
    parser.add_argument("--motion", metavar="TEXT", help="a motion: For, Against or Abstain")
    parser.add_argument("--name", help="the motion's heading (default: Motion)")
    meaning = "the share of For plus Against that it needs, such as 2/3 (default: more For)"
    parser.add_argument("--threshold", metavar="SHARE", help=meaning)
    meaning = "the share of the roll, such as 25%%, or the number of ballots, that it needs"
    parser.add_argument("--turnout", help=meaning)
    parser.add_repeated("--group", "NAME", "only these groups of members vote on the motion")
    parser.add_number(
        "--run-off", "POLL", 1, limits.MAX_POLLS, "the seats that this poll left open"
    )
    parser.add_switch("--again", "for a second vote on a ballot that has had its poll")


def given_ballots(arguments: argparse.Namespace) -> tuple[str, list["Ballot"]]:
    """The meeting's title if a file gives one, and the ballots. There may be none."""
    from ballotmesh.roles.officer.meeting import Meeting, floor, items

    if sum(getattr(arguments, name) is not None for name in ("file", "motion", "run_off")) > 1:
        raise InputError("give only one of --file, --motion and --run-off")
    if arguments.motion is not None:
        options = {name: getattr(arguments, name) for name in _MOTION_OPTIONS}
        motion = items.typed_motion(arguments.motion, **options)
        if Meeting.exists(arguments.folder):
            with Meeting(arguments.folder) as meeting:
                motion = floor.in_agendas_languages(motion, meeting.agenda.items())
        return "", [motion]
    for name in _MOTION_OPTIONS:
        if getattr(arguments, name):
            raise InputError(
                f"--{name} goes with --motion. In a file, each contest states its own."
            )
    if arguments.run_off:
        with Meeting(arguments.folder) as meeting:
            return "", [items.run_off_of(meeting.election(arguments.run_off))]
    return items.read_items(arguments.file) if arguments.file else ("", [])


def run(arguments: argparse.Namespace, output: Output) -> int:
    from ballotmesh.roles.officer.meeting import Meeting
    from ballotmesh.roles.officer.meeting.items import add_items

    title, ballots = given_ballots(arguments)
    if ballots and arguments.remove:
        raise InputError("either add to the agenda or --remove an item, and then do the other")
    if ballots and not Meeting.exists(arguments.folder):
        Meeting.create(arguments.folder, title).close()
    with Meeting(arguments.folder) as meeting:
        if arguments.remove:
            meeting.agenda.remove(arguments.remove)
        added, warnings = add_items(meeting, ballots, again=arguments.again), []
        for number in added:
            output.say(f"Item {number}:")
            warnings += show_ballot(meeting.agenda.item(number).manifest, output)
        return show_meeting(meeting, output, {"added": added, "warnings": warnings})
