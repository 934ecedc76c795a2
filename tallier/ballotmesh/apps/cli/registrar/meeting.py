"""The registrar at a meeting: attending it, or closing its polls' roll by file."""

import argparse
from contextlib import suppress

from ballotmesh.apps.cli.arguments import Commands
from ballotmesh.apps.cli.asking import add_confirm, require_typed
from ballotmesh.apps.cli.output import Output
from ballotmesh.apps.cli.registrar.common import add_step, chosen_roll, hand_over_roll
from ballotmesh.support import limits


def register(steps: Commands) -> None:
    summary = "stay with a meeting: send the roll's changes, and close each poll when asked"
    step = add_step(steps, "attend", summary, attend)
    step.add_argument("--url", default="", help="the voting page (default: as in the letters)")
    step.add_path("--ca-file", "FILE", "trust only this certificate, such as the officer's own")
    step = add_step(steps, "close", "end one poll's roll here, for the officer to take", close)
    step.add_number("--poll", "N", 1, limits.MAX_POLLS, "its number", required=True)
    add_confirm(step)
    summary = "end the roll for every poll to come, if you will not be at the meeting"
    add_confirm(add_step(steps, "seal", summary, seal))


def attend(arguments: argparse.Namespace, output: Output) -> None:
    from ballotmesh.roles.registrar.attending import attend

    with chosen_roll(arguments) as registrar:
        registrar.require_panel("attend")
        output.warn("Attending. Amend the roll in another terminal, and stop with Ctrl-C.")
        with suppress(KeyboardInterrupt):
            attend(registrar, arguments.url, output.warn, ca_file=arguments.ca_file)
        output.say("Stopped. No poll can close until you attend again, close it, or seal the roll.")
        output.result({"closed_polls": registrar.roll.closed_polls()})


def close(arguments: argparse.Namespace, output: Output) -> int:
    with chosen_roll(arguments) as registrar:
        registrar.require_panel("close a poll")
        question = (
            f"Go on only once you have heard the chair close poll {arguments.poll}. No later "
            "check-in, proxy or revocation will count in it."
        )
        require_typed(output, question, "close", arguments.confirm)
        registrar.close_poll(arguments.poll)
        return hand_over_roll(registrar, output, {})


def seal(arguments: argparse.Namespace, output: Output) -> int:
    with chosen_roll(arguments) as registrar:
        registrar.require_panel("seal the roll")
        question = (
            "Every poll of this meeting will close on the roll as it is now. After this, no code "
            "can be replaced, no proxy moved and nobody checked in. It cannot be undone."
        )
        require_typed(output, question, "seal", arguments.confirm)
        registrar.seal()
        return hand_over_roll(registrar, output, {})
