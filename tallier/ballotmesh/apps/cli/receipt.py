"""`ballotmesh receipt`: checks a voter's receipt against a record."""

import argparse
from pathlib import Path

from ballotmesh.apps.cli.arguments import Commands, add_command
from ballotmesh.apps.cli.output import Output


def register(commands: Commands) -> None:
    summary = "verify a record, and say what became of the ballot that a receipt names"
    parser = add_command(commands, "receipt", summary, run)
    parser.add_argument("receipt", type=Path, metavar="RECEIPT", help="saved from the voting page")
    parser.add_argument("record", type=Path, metavar="RECORD", help="a folder or a zip file")
    parser.add_argument(
        "--closed-box", action="store_true", help="check a ballot box that is not yet counted"
    )


def run(arguments: argparse.Namespace, output: Output) -> int:
    from ballotmesh.record.receipts import Fate, fate_of, read_receipt

    receipt = read_receipt(arguments.receipt)
    fate = fate_of(receipt, arguments.record, arguments.closed_box, output.progress)
    output.say(fate.value)
    output.result({"fate": fate.name.lower()})
    return 1 if fate is Fate.BROKEN else 0
