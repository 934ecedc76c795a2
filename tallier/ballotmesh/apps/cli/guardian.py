"""`ballotmesh guardian`: a holder's steps, on files that were carried."""

import argparse

from ballotmesh.apps.cli.arguments import Commands, add_command, add_port
from ballotmesh.apps.cli.asking import add_confirm, require_number, require_typed
from ballotmesh.apps.cli.boards import board_as_json, show_board
from ballotmesh.apps.cli.output import Output


def register(commands: Commands) -> None:
    summary = "as a holder: check a panel, a charter or a ballot box, and approve it on your board"
    parser = add_command(commands, "guardian", summary, run)
    parser.add_path(
        "file",
        "FILE",
        "panel.json, charter.json or ballot-box.zip; without one, shows what the board holds",
        nargs="?",
    )
    add_port(parser, "your board")
    add_confirm(parser)


def run(arguments: argparse.Namespace, output: Output) -> None:
    from ballotmesh.boards import Board, only_port
    from ballotmesh.roles.holder import approving, audit_box, describe_audit
    from ballotmesh.roles.holder.audit import is_ballot_box
    from ballotmesh.roles.holder.proposals import read_proposal

    def ask(question: str, consent: approving.Consent | int) -> None:
        if isinstance(consent, int):
            require_number(output, question, consent, arguments.confirm)
        else:
            require_typed(output, question, consent, arguments.confirm)

    # On standard error, so that a holder sees what is asked even under --json.
    def show(lines: list[str]) -> None:
        output.warn_all([*lines, ""])

    path = arguments.file
    proposal = None if path is None or is_ballot_box(path) else read_proposal(path)
    with Board(only_port(arguments.port)) as board:
        if proposal:
            show([*proposal.describe()])
            seen = proposal.approve(board, ask)
        elif path:
            audit = audit_box(path, approving.expected_fingerprint(board), output.progress)
            show(describe_audit(audit, approving.other_polls(board, audit)))
            seen = approving.approve_count(board, audit, ask)
        else:
            seen = board.status()
    show_board(seen, output)
    if path:
        output.say("Approved. You may unplug the board, and power it within reach of the others.")
    output.result(board_as_json(seen))
