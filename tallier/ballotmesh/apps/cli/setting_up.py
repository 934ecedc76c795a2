"""`init`, `charter`, `ceremony` and `restart`: from a ballot to a live key."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from ballotmesh.apps.cli.arguments import (
    Commands,
    add_command,
    add_folder,
    add_port,
)
from ballotmesh.apps.cli.output import Output
from ballotmesh.apps.cli.status import show_ballot, show_status
from ballotmesh.apps.cli.terms import add_terms, chosen_terms, terms_for, with_suite_for
from ballotmesh.apps.cli.waiting import add_waiting, root_mesh, wait_options
from ballotmesh.support import limits

if TYPE_CHECKING:
    from ballotmesh.roles.officer.election import Election


def register(commands: Commands) -> None:
    parser = add_command(commands, "init", "start an election's folder from its ballot", init)
    add_folder(parser)
    parser.add_path("ballot", "FILE", "TOML, or an ElectionGuard manifest")

    parser = add_command(commands, "charter", "choose the guardians and the terms", charter)
    add_folder(parser)
    add_port(parser, "the root")
    add_terms(parser)

    parser = add_command(commands, "ceremony", "watch the boards make the key", ceremony)
    add_folder(parser)
    add_waiting(parser)

    parser = add_command(commands, "restart", "begin a failed ceremony again", restart)
    add_folder(parser)
    parser.add_argument(
        "--without",
        action="append",
        metavar="2,5",
        help="whom to leave out, by number or name (default: one that was proven to cheat)",
    )
    parser.add_number("--quorum", "K", 1, limits.MAX_GUARDIANS, "default: as it was")


def init(arguments: argparse.Namespace, output: Output) -> int:
    from ballotmesh.model.manifest import load_manifest
    from ballotmesh.roles.officer.election import Election

    manifest = load_manifest(arguments.ballot)
    with Election.create(arguments.folder, manifest) as election:
        warnings = show_ballot(election.manifest, output)
        output.say("Proofread this now: once there is a charter, it cannot change.")
        return show_status(election, output, {"warnings": warnings})


def charter(arguments: argparse.Namespace, output: Output) -> int:
    from ballotmesh.roles.officer.election import UNKEYED, Election
    from ballotmesh.roles.officer.key.chartering import propose, search_roster

    chosen = chosen_terms(arguments)
    with Election(arguments.folder) as election:
        election.require("draw up a charter", *UNKEYED)
        output.progress("Looking for guardians", 0, 0)
        with root_mesh(arguments.port) as mesh:
            roster = search_roster(election, mesh, arguments.guardian)
        terms = terms_for(roster, with_suite_for([election.manifest], chosen, output))
        return _show_charter(election, propose(election, terms, mesh.guardians()), output)


def restart(arguments: argparse.Namespace, output: Output) -> int:
    from ballotmesh.roles.officer.election import Election
    from ballotmesh.roles.officer.file_names import CHARTER_NAME
    from ballotmesh.roles.officer.key.restarting import restart_once

    with Election(arguments.folder) as election:
        output.warn_all(restart_once(election, arguments.without, arguments.quorum))
        return _show_charter(election, election.files / CHARTER_NAME, output)


def ceremony(arguments: argparse.Namespace, output: Output) -> int:
    from ballotmesh.roles.officer.election import KEYED, Election, Phase
    from ballotmesh.roles.officer.exports import write_charter_file, write_public_file
    from ballotmesh.roles.officer.key.restarting import try_ceremony

    with Election(arguments.folder) as election:
        election.require("hold the ceremony", Phase.CEREMONY, Phase.VOID, *KEYED)
        if election.phase in KEYED:
            write_public_file(election)
        else:
            write_charter_file(election)
            with root_mesh(arguments.port, election.folder) as mesh:
                try_ceremony(election, mesh, wait_options(arguments, output, "Making the key"))
        output.say("The key is made, and every board has stored its part.")
        return show_status(election, output)


def _show_charter(election: "Election", path: Path, output: Output) -> int:
    from ballotmesh.protocol.wording import describe_terms

    warnings = show_ballot(election.manifest, output)
    output.say_all(describe_terms(election.charter))
    return show_status(election, output, {"charter": str(path), "warnings": warnings})
