"""`ballotmesh booth`: a kiosk in which voters mark, encrypt, and cast or challenge."""

import argparse
import os
import sys

from ballotmesh.apps.cli.arguments import Commands, add_command, add_expect, add_poll
from ballotmesh.apps.cli.output import Output
from ballotmesh.support import system
from ballotmesh.support.errors import BallotmeshError, InputError
from ballotmesh.support.fingerprints import fingerprint_text

_COLUMNS, _ROWS = 80, 24


def register(commands: Commands) -> None:
    parser = add_command(commands, "booth", "run a voting booth on this terminal", run)
    parser.add_path(
        "source",
        "ELECTION",
        "the election's folder or, on another computer, its public-election.json",
    )
    parser.add_argument("--name", default="booth", help="what the public record calls this booth")
    parser.add_argument(
        "--language", help="what each voter starts in, such as es (default: the ballot's main one)"
    )
    parser.add_path(
        "--ballots",
        "FILE",
        "on another computer, where to keep the ballots (default: beside the public file)",
    )
    add_expect(parser, "refuse")
    add_poll(parser)
    parser.add_path(
        "--registrar",
        "FOLDER",
        "where there is a roll: the registrar's folder, to check members in",
    )


def run(arguments: argparse.Namespace, output: Output) -> None:
    from ballotmesh.apps.kiosk.app import Kiosk
    from ballotmesh.roles.booth import FileStore, open_store
    from ballotmesh.roles.booth.check_in import checking_in
    from ballotmesh.support.schema import check_id

    check_id(arguments.name, "--name")
    # Textual draws on standard error, which leaves standard output to --json.
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        raise InputError("a booth needs a terminal")
    columns, rows = os.get_terminal_size(sys.stderr.fileno())
    # A serial terminal may give no size at all.
    if 0 < columns < _COLUMNS or 0 < rows < _ROWS:
        raise InputError(f"a booth needs {_COLUMNS} columns and {_ROWS} rows; enlarge the window")
    # A core dump would put a voter's marks on the disk.
    system.forbid_crash_dumps()
    source = arguments.source, arguments.name, arguments.ballots
    with open_store(*source, arguments.expect, arguments.poll) as store:
        with checking_in(store, arguments.registrar) as kiosk_store:
            kiosk = Kiosk(kiosk_store, arguments.language)
            kiosk.run(mouse=False)
        if kiosk.return_code:
            raise BallotmeshError("every ballot that was shown as cast is safe. Start it again.")
        contents = store.contents()
        fields: dict[str, object] = {"cast": contents.cast, "challenged": contents.challenged}
        output.say(
            f"The booth is closed: {contents.cast:,} cast, {contents.challenged:,} challenged."
        )
        if isinstance(store, FileStore):
            fingerprint = fingerprint_text(store.fingerprint())
            fields |= {"file": str(store.path), "fingerprint": fingerprint}
            output.say(f"These ballots are NOT in the ballot box yet. They are in {store.path}")
            output.say("Take a copy to the officer, for `ballotmesh cast`, BEFORE the poll closes.")
            output.say(f"Write down the number cast and this fingerprint: {fingerprint}")
    if arguments.registrar:
        output.say(f"The officer must first take the roll in {arguments.registrar}, as it is now.")
    output.result(fields)
