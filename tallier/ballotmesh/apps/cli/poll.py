"""`poll` puts a ballot to a meeting, and `abandon` gives up one that should not have been."""

import argparse
from contextlib import ExitStack
from typing import TYPE_CHECKING

from ballotmesh.apps.cli.agenda import MAX_ITEM, add_ballot_sources, given_ballots
from ballotmesh.apps.cli.arguments import Commands, add_command, add_folder, add_poll, chosen_poll
from ballotmesh.apps.cli.asking import add_confirm, require_typed
from ballotmesh.apps.cli.output import Output
from ballotmesh.apps.cli.status import show_ballot, show_status
from ballotmesh.apps.cli.waiting import add_waiting, root_mesh, wait_options
from ballotmesh.support.errors import InputError

if TYPE_CHECKING:
    from ballotmesh.roles.officer.meeting import Meeting


def register(commands: Commands) -> None:
    summary = "put a ballot to a meeting: the boards make its key, and voting opens"
    parser = add_command(commands, "poll", summary, put)
    add_folder(parser)
    parser.add_number("--item", "N", 1, MAX_ITEM, "an item of the agenda")
    add_ballot_sources(parser, "one ballot in TOML, or an ElectionGuard manifest")
    parser.add_switch("--no-open", "only make the key; `open` begins the voting")
    add_waiting(parser)

    summary = "give up a poll of a meeting, such as a misprinted one, without counting it"
    parser = add_command(commands, "abandon", summary, abandon_poll)
    add_folder(parser)
    add_poll(parser)
    add_confirm(parser)


def put(arguments: argparse.Namespace, output: Output) -> int:
    from ballotmesh.roles.officer.key.putting import keyed_poll, put_item
    from ballotmesh.roles.officer.meeting import Meeting
    from ballotmesh.roles.officer.polling.box import BallotBox

    with Meeting(arguments.folder) as meeting, ExitStack() as stack:
        meeting.require_panel("put a poll")
        item, notices = _item_to_put(meeting, arguments), []

        def notify(sentence: str) -> None:
            notices.append(sentence)
            output.warn(sentence)

        warnings = show_ballot(meeting.agenda.item(item).manifest, output)
        if (election := keyed_poll(meeting, item)) is None:
            mesh = stack.enter_context(root_mesh(arguments.port, meeting.folder))
            watch = wait_options(arguments, output, "Making the key")
            election = put_item(meeting, item, mesh, watch, notify)
        if not arguments.no_open:
            BallotBox(election).open()
            output.say(f"Voting is open. Announce that this is poll {election.number}.")
        more = {"item": item, "warnings": warnings, "notices": notices}
        return show_status(election, output, more, with_turnout=False)


def _item_to_put(meeting: "Meeting", arguments: argparse.Namespace) -> int:
    from ballotmesh.roles.officer.meeting.items import add_items

    _, ballots = given_ballots(arguments)
    if bool(ballots) == bool(arguments.item):
        raise InputError("say what to put, with one of --item, --motion, --file and --run-off")
    if len(ballots) > 1:
        cause = "has several items. Give it to `ballotmesh agenda`, and put each with --item."
        raise InputError(cause, arguments.file)
    if arguments.item and not arguments.again:
        return int(arguments.item)
    if arguments.item:
        earlier = meeting.agenda.item(arguments.item)
        ballots = [earlier.draft or earlier.manifest]
    return add_items(meeting, ballots, again=arguments.again)[0]


def abandon_poll(arguments: argparse.Namespace, output: Output) -> int:
    from ballotmesh.roles.officer.election import Phase
    from ballotmesh.roles.officer.meeting.abandoning import ABANDONING, abandon, require_abandonable
    from ballotmesh.roles.officer.polling.box import BallotBox
    from ballotmesh.roles.officer.states import GIVEN_UP

    with chosen_poll(arguments, Phase.VOTING, Phase.READY, Phase.CEREMONY) as election:
        require_abandonable(election)
        if election.phase not in GIVEN_UP:
            question = (
                f"This abandons poll {election.number} ({election.subject}), which has "
                f"{BallotBox(election).turnout().cast:,} cast ballots. {ABANDONING}"
            )
            # With its number, so that running the command again can never abandon the next poll.
            require_typed(output, question, f"abandon {election.number}", arguments.confirm)
        abandon(election)
        return show_status(election, output, with_turnout=False)
