"""`enroll` and `wipe`, and how every command shows a board."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from ballotmesh.apps.cli.arguments import Commands, add_command, add_port
from ballotmesh.apps.cli.asking import add_confirm, require_typed
from ballotmesh.apps.cli.output import Output
from ballotmesh.support.fingerprints import fingerprint_text

if TYPE_CHECKING:
    from ballotmesh.boards import LastStatus


def register(commands: Commands) -> None:
    parser = add_command(commands, "enroll", "make a board a guardian or a root", enroll)
    role = parser.add_mutually_exclusive_group(required=True)
    role.add_argument("--guardian", metavar="NAME", help="a guardian, with its holder's name")
    role.add_argument("--root", action="store_true", help="the board on the officer's computer")
    parser.add_path(
        "--mesh",
        "FILE",
        "the mesh's credentials, which the first root makes (default: mesh.json)",
        default=Path("mesh.json"),
    )
    parser.add_number("--channel", "CHANNEL", 1, 11, "a new mesh's Wi-Fi channel (default: 6)")
    add_port(parser, "the board")

    parser = add_command(commands, "wipe", "end the election on a board, destroying its key", wipe)
    parser.add_switch("--everything", "also forget its name, its identity and its mesh")
    add_port(parser, "the board")
    add_confirm(parser)


def enroll(arguments: argparse.Namespace, output: Output) -> None:
    from ballotmesh.boards import Board, only_port
    from ballotmesh.boards.enrolment import enrol
    from ballotmesh.boards.usb import check_name

    if not arguments.root:
        check_name(arguments.guardian)
    with Board(only_port(arguments.port)) as board:
        board.status()
        is_new_mesh = not arguments.mesh.exists()
        seen = enrol(board, arguments.guardian, arguments.mesh, arguments.channel)
    if is_new_mesh:
        output.say(
            f"A new mesh is in {arguments.mesh}. Keep it, and give a copy only to the holders."
        )
    show_board(seen, output)
    if not arguments.root:
        output.say("Write the fingerprint down: the charter must show the same one.")
    output.result(board_as_json(seen))


def wipe(arguments: argparse.Namespace, output: Output) -> None:
    from ballotmesh.boards import Board, only_port
    from ballotmesh.boards.health import danger_of_wiping

    with Board(only_port(arguments.port)) as board:
        seen = board.status()
        if danger := danger_of_wiping(seen, everything=arguments.everything):
            require_typed(output, *danger, arguments.confirm)
        seen = board.wipe(seen, everything=arguments.everything)
    show_board(seen, output)
    output.result(board_as_json(seen))


def show_board(seen: "LastStatus", output: Output) -> None:
    from ballotmesh.boards.health import fault_of, holding, role_of

    output.say(f"{seen.status.name or 'This board'} ({role_of(seen)}) {holding(seen)}.")
    if fault := fault_of(seen):
        output.say(f"  It {fault}")
    if seen.fingerprint:
        output.say(f"  Board fingerprint: {seen.fingerprint}")
    if seen.holds_key:
        output.say(f"  Key fingerprint:   {fingerprint_text(seen.status.key_fingerprint)}")


def board_as_json(seen: "LastStatus") -> dict[str, object]:
    from ballotmesh.boards.health import fault_of, role_of, stage_of

    status = seen.status
    return {
        "name": status.name,
        "role": role_of(seen),
        "address": status.address,
        "fingerprint": seen.fingerprint or None,
        "stage": stage_of(seen),
        "election": status.title or None,
        "key_fingerprint": fingerprint_text(status.key_fingerprint) if seen.holds_key else None,
        "fault": fault_of(seen) or None,
    }
