"""`ballotmesh registrar`: the registrar's key, and changes to a roll that is signed."""

from ballotmesh.apps.cli.arguments import Commands
from ballotmesh.apps.cli.registrar import language, mail, meeting, members, votes


def register(commands: Commands) -> None:
    summary = "as the registrar: make your key, or amend the roll"
    parser = commands.add_parser("registrar", help=summary, description=summary)
    steps = parser.add_subparsers(title="steps", metavar="STEP", required=True)
    for module in (members, language, votes, meeting, mail):
        module.register(steps)
