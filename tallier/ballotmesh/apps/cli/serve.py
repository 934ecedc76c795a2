"""`ballotmesh serve`: serves the voting page, and accepts its ballots."""

import argparse
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from ballotmesh.apps.cli.arguments import Commands, add_command, add_folder
from ballotmesh.apps.cli.output import Output
from ballotmesh.support.errors import BallotmeshError, InputError

if TYPE_CHECKING:
    from ballotmesh.apps.server import Server

_POLL_S = 1
_TOO_LATE = "The closing time has passed. To move it, serve with --closes and the new time."


def register(commands: Commands) -> None:
    parser = add_command(commands, "serve", "let members vote from their own phones", run)
    add_folder(parser)
    parser.add_argument(
        "--host", default="127.0.0.1", help="the address to listen on (default: 127.0.0.1)"
    )
    parser.add_number("--port", "PORT", 0, 65_535, "default: 8440", default=8440)
    parser.add_path("--certificate", "FILE", "for HTTPS: the PEM chain")
    parser.add_path("--private-key", "FILE", "for HTTPS: the certificate's key")
    parser.add_switch("--scheduled", "open the poll at the ballot's own start")
    parser.add_argument(
        "--opens", default="", metavar="TIME", help="open the poll then: 2031-05-24 09:00+02:00"
    )
    parser.add_argument(
        "--closes", default="", metavar="TIME", help="move the closing time, which is then stored"
    )
    meaning = "from one address; a vote takes three (default: 600)"
    parser.add_number("--requests-each-minute", "N", 1, 100_000_000, meaning, default=600)


def run(arguments: argparse.Namespace, output: Output) -> None:
    from ballotmesh.apps.server import Server, Settings
    from ballotmesh.roles.officer.election import Election
    from ballotmesh.roles.officer.polling import schedule

    if arguments.private_key and not arguments.certificate:
        raise InputError("--private-key needs --certificate")
    times = arguments.scheduled, arguments.opens, arguments.closes
    with Election(arguments.folder) as election:
        settings = Settings(
            arguments.host,
            arguments.port,
            arguments.certificate,
            arguments.private_key,
            schedule.choose_hours(election.manifest, *times),
            arguments.requests_each_minute,
        )
        with Server(election, settings, output.warn) as server, suppress(KeyboardInterrupt):
            output.say(f"The voting page is at {server.url}")
            output.say_all(schedule.describe_hours(hours := server.box.hours))
            output.warn_all(schedule.letter_warnings(server.box, hours.closes_at))
            if schedule.has_passed(server.box, hours.closes_at):
                output.warn(_TOO_LATE)
            if not (server.is_loopback or settings.certificate):
                output.warn("Without HTTPS, here or at a proxy, no browser will run the page.")
            output.say("Ctrl-C stops the server. It does not close the poll.")
            output.result({"url": server.url, **hours._asdict()})
            _watch(server, output)


def _watch(server: "Server", output: Output) -> None:
    said = ""
    while server.is_running:
        shut = server.box.why_shut(server.box.clock())
        if (news := str(shut or "Voting is open.")) != said:
            output.say(said := news)
        time.sleep(_POLL_S)
    raise BallotmeshError("the server stopped. Every receipt holds; start it again.")
