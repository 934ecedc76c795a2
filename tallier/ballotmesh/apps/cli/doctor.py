"""`doctor` and `rehearse-loss`: how the boards of a mesh are doing."""

import argparse
from typing import TYPE_CHECKING

from ballotmesh.apps.cli.arguments import Commands, Parser, add_command, add_port
from ballotmesh.apps.cli.boards import board_as_json, show_board
from ballotmesh.apps.cli.output import Output
from ballotmesh.apps.cli.waiting import root_mesh

if TYPE_CHECKING:
    from ballotmesh.boards import LastStatus

# What the boards allow.
_MOST_LOSS_PERCENT = 50
_MOST_MINUTES = 60


def register(commands: Commands) -> None:
    parser = add_command(commands, "doctor", "check a board or, through a root, a mesh", doctor)
    _add_search(parser, "the board")

    summary = "have the boards drop some of their datagrams on purpose, to try a lossy mesh"
    parser = add_command(commands, "rehearse-loss", summary, rehearse_loss)
    parser.add_number("percent", "PERCENT", 0, _MOST_LOSS_PERCENT, "0 ends it")
    parser.add_number(
        "--minutes", "N", 1, _MOST_MINUTES, "how long it lasts (default: 15)", default=15
    )
    _add_search(parser, "the root")


def _add_search(parser: Parser, board: str) -> None:
    add_port(parser, board)
    parser.add_number(
        "--expect", "N", 1, 64, "wait up to a minute for this many guardians, and fail without them"
    )


def doctor(arguments: argparse.Namespace, output: Output) -> int:
    from ballotmesh.boards import Board, only_port
    from ballotmesh.boards.checkup import check_up

    output.progress("Calling the boards", 0, 0)
    with Board(only_port(arguments.port)) as board:
        checkup = check_up(board, arguments.expect)
    names = {seen.status.address: seen.status.name for seen in checkup.boards}
    for seen in checkup.boards:
        show_board(seen, output)
        _show_health(seen, names, output)
    output.say()
    output.say_all(f"Problem: {problem}" for problem in checkup.problems)
    output.say(f"Boards heard: {len(checkup.boards)}. {'' if checkup.problems else 'All is well.'}")
    boards = [board_as_json(seen) | _health_as_json(seen) for seen in checkup.boards]
    output.result({"healthy": not checkup.problems, "problems": checkup.problems, "boards": boards})
    return 1 if checkup.problems else 0


def rehearse_loss(arguments: argparse.Namespace, output: Output) -> None:
    from ballotmesh.boards.checkup import inject_loss

    with root_mesh(arguments.port) as mesh:
        names = inject_loss(mesh, arguments.percent, 60 * arguments.minutes, arguments.expect)
    until = f" for {arguments.minutes} minutes, or until they restart" if arguments.percent else ""
    output.say(f"Dropping {arguments.percent}% of what they receive{until}: {', '.join(names)}.")
    output.result({"loss_percent": arguments.percent, "boards": names})


def _show_health(seen: "LastStatus", names: dict[int, str], output: Output) -> None:
    from ballotmesh.boards.health import cautions, reset_name

    health = seen.status.health
    unit = "on the accelerator" if health.accelerated else "in software"
    hardened = ", hardened" if health.hardened else ""
    output.say(f"  Firmware {health.firmware} on {health.chip}{hardened}")
    output.say(
        f"  Self-test {'passed' if health.self_test_passed else 'FAILED'}; a multiplication takes "
        f"{health.multiplication_us:,} us {unit}"
    )
    if health.free_memory:
        output.say(
            f"  Free: {health.free_memory:,} bytes of memory, {health.free_stack:,} of stack"
        )
    if health.last_reset:
        output.say(f"  Last reset: {reset_name(health.last_reset)}")
    if health.parent:
        parent = names.get(health.parent, f"{health.parent:08x}")
        output.say(f"  In the tree: level {health.level}, below {parent}")
    else:
        output.say(f"  In the tree: {'the top' if health.level == 1 else 'not joined'}")
    output.say_all(f"  It {caution}" for caution in cautions(seen))


def _health_as_json(seen: "LastStatus") -> dict[str, object]:
    from ballotmesh.boards.health import cautions, reset_name

    health = seen.status.health
    plain = (
        "firmware chip hardened uptime_ms self_test_passed accelerated multiplication_us "
        "free_memory free_stack parent level rehearsal_loss_percent"
    )
    return {name: getattr(health, name) for name in plain.split()} | {
        "mesh": health.mesh_fingerprint.hex(),
        "radio_error": health.radio_error or None,
        "last_reset": reset_name(health.last_reset),
        "cautions": cautions(seen),
        "counters": {counter.name: counter.value for counter in health.counters},
    }
