"""`ballotmesh flash`: puts the firmware on a board."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from ballotmesh.apps.cli.arguments import Commands, add_command, add_port
from ballotmesh.apps.cli.asking import add_confirm, require_typed
from ballotmesh.apps.cli.boards import show_board
from ballotmesh.apps.cli.output import Output
from ballotmesh.support.errors import BallotmeshError

if TYPE_CHECKING:
    from ballotmesh.boards import LastStatus

LOCAL_BUILD = Path("firmware", "build")


def register(commands: Commands) -> None:
    parser = add_command(commands, "flash", "put the firmware on a board, keeping its keys", run)
    parser.add_argument(
        "firmware",
        type=Path,
        nargs="?",
        default=LOCAL_BUILD,
        help="a folder that idf.py built, or a release's folder or zip (default: %(default)s)",
    )
    add_port(parser, "the board")
    add_confirm(parser)


def run(arguments: argparse.Namespace, output: Output) -> None:
    from ballotmesh.boards import only_port
    from ballotmesh.boards.flashing.chip import write_image
    from ballotmesh.boards.flashing.images import load_images
    from ballotmesh.boards.health import danger_of_flashing, require_key_kept

    images = load_images(arguments.firmware)
    port = only_port(arguments.port)

    output.progress("Asking the board what it holds", 0, 0)
    before = _ask_board(port)
    if before and (danger := danger_of_flashing(before)):
        require_typed(output, *danger, arguments.confirm)

    image = write_image(port, images, output.progress)
    output.say(f"Wrote Ballotmesh {image.version} to the {image.chip} on {port}, and verified it.")

    output.progress("Waiting for the board to start", 0, 0)
    after = _ask_board(port)
    if after is None:
        output.warn("The board has not answered yet. Press RESET, then run `ballotmesh doctor`.")
    else:
        show_board(after, output)
        if before:
            require_key_kept(before, after)
    output.result(
        {"port": port, "chip": image.chip, "version": image.version, "started": after is not None}
    )


def _ask_board(port: str) -> "LastStatus | None":
    """None for a board that is new, broken, of another version or waiting in its loader."""
    from ballotmesh.boards import Board

    try:
        with Board(port) as board:
            return board.status()
    except BallotmeshError:
        return None
