"""`ballotmesh receipt`: checks a voter's receipt against a record."""

import argparse

from ballotmesh.apps.cli.arguments import Commands, add_command
from ballotmesh.apps.cli.output import Output


def register(commands: Commands) -> None:
    summary = "verify a record, and say what became of the ballot that a receipt names"
    parser = add_command(commands, "receipt", summary, run)
    parser.add_path("receipt", "RECEIPT", "saved from the voting page")
    parser.add_path("record", "RECORD", "a folder or a zip file")
    parser.add_switch("--closed-box", "check a ballot box that is not yet counted")


def run(arguments: argparse.Namespace, output: Output) -> int:
    from ballotmesh.record.receipts import Fate, fate_of, read_receipt

    receipt = read_receipt(arguments.receipt)
    fate = fate_of(receipt, arguments.record, arguments.closed_box, output.progress)
    output.say(fate.value)
    output.result({"fate": fate.name.lower()})
    return 1 if fate is Fate.BROKEN else 0
