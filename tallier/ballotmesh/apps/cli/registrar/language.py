"""`ballotmesh registrar language`: which language members are written to in from now on."""

import argparse

from ballotmesh.apps.cli.arguments import Commands
from ballotmesh.apps.cli.output import Output
from ballotmesh.apps.cli.registrar.common import WHO, add_step, chosen_roll


def register(steps: Commands) -> None:
    step = add_step(steps, "language", "change the language of letters, cards and e-mail", run)
    meaning = 'such as es or Spanish, or "" to go back to the default'
    step.add_argument("language", metavar="LANGUAGE", help=meaning)
    step.add_repeated("--member", "MEMBER", f"{WHO} (default: all with none of their own)")


def run(arguments: argparse.Namespace, output: Output) -> None:
    from ballotmesh.roles.registrar.languages import describe_language, typed_language

    with chosen_roll(arguments) as registrar:
        of_ballot = registrar.public.languages
        tag = typed_language(arguments.language, of_ballot)
        members = registrar.set_language(tag, arguments.member)
        stationery = registrar.stationery()
    wanted = stationery.languages_of(members[0]) if members else stationery.fallbacks
    who = ", ".join(map(str, members)) or "Members with no language of their own"
    output.say(f"{who}: from now on, {describe_language(wanted, of_ballot)}.")
    output.say(
        "The roll is unchanged, and what was sent still holds. For a letter in this language, use "
        "`ballotmesh registrar mail letters --member`, or `ballotmesh registrar reissue` to print."
    )
    output.result({"language": wanted[0], "members": [member.label for member in members]})
