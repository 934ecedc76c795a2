"""`ballotmesh withdraw` takes a batch of plaintext ballots out of the count."""

import argparse

from ballotmesh.apps.cli.arguments import Commands, add_command, add_folder, add_poll, chosen_poll
from ballotmesh.apps.cli.asking import add_confirm, require_typed
from ballotmesh.apps.cli.output import Output
from ballotmesh.apps.cli.status import show_status


def register(commands: Commands) -> None:
    summary = "take the ballots of a plaintext file out of the count, before the close"
    parser = add_command(commands, "withdraw", summary, run)
    add_folder(parser)
    parser.add_argument(
        "batch", metavar="BATCH", help="its number, as `status` lists it, or its file's name"
    )
    add_poll(parser)
    add_confirm(parser)


def run(arguments: argparse.Namespace, output: Output) -> int:
    from ballotmesh.roles.officer.election import Phase
    from ballotmesh.roles.officer.intake.batches import WITHDRAWING, Batches

    with chosen_poll(arguments, Phase.VOTING) as election:
        election.require("withdraw a batch", Phase.VOTING)
        batch = Batches(election).named(arguments.batch)
        if not batch.withdrawn:
            question = f"This withdraws {batch}. {WITHDRAWING}"
            require_typed(output, question, "withdraw", arguments.confirm)
            Batches(election).withdraw(batch)
        output.say(f"Batch {batch.number} is withdrawn. Cast the mended file, if there is one.")
        return show_status(election, output, {"batch": batch.number})
