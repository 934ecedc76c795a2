"""The registrar moves a vote to a proxy and back, and hands out paper ballots."""

import argparse

from ballotmesh.apps.cli.arguments import Commands
from ballotmesh.apps.cli.asking import add_confirm, require_typed
from ballotmesh.apps.cli.output import Output
from ballotmesh.apps.cli.registrar.common import WHO, add_cap, add_step, chosen_roll, hand_over_roll
from ballotmesh.support import limits
from ballotmesh.support.errors import InputError


def register(steps: Commands) -> None:
    step = add_step(steps, "proxy", "move a member's vote to another member", give)
    step.add_argument("member", metavar="MEMBER", help=f"who gives their vote: {WHO}")
    step.add_argument("holder", metavar="PROXY", help="who casts it from now on")
    add_cap(step)
    step = add_step(steps, "take-back", "move a vote back from its proxy", take_back)
    step.add_argument("member", metavar="MEMBER", help=f"whose vote it is: {WHO}")
    step = add_step(steps, "paper", "check members in, each for one paper ballot", paper)
    step.add_argument("members", metavar="MEMBER", nargs="+", help=f"whose vote it is: {WHO}")
    step.add_number("--poll", "N", 1, limits.MAX_POLLS, "which poll of a meeting", default=0)
    add_confirm(step)


def give(arguments: argparse.Namespace, output: Output) -> int:
    with chosen_roll(arguments) as registrar:
        giver, holder = (registrar.find(one).member for one in (arguments.member, arguments.holder))
        slip = registrar.give_proxy(arguments.member, arguments.holder, arguments.most_proxies)
        output.say(f'Slip for {holder}: "Proxy {slip}" on your page is the vote of {giver}.')
        output.say("A ballot that is already cast for that vote stands until the proxy casts one.")
        return hand_over_roll(registrar, output, {"proxy": slip})


def take_back(arguments: argparse.Namespace, output: Output) -> int:
    with chosen_roll(arguments) as registrar:
        registrar.return_proxy(arguments.member)
        output.say(f"{registrar.find(arguments.member).member} has their own vote again.")
        output.say("A ballot that their proxy has cast stands until they cast one.")
        return hand_over_roll(registrar, output, {})


def paper(arguments: argparse.Namespace, output: Output) -> int:
    with chosen_roll(arguments) as registrar:
        if registrar.public.panel and not arguments.poll:
            raise InputError("say which poll the papers are for: give --poll and its number")
        if arguments.poll and not registrar.public.panel:
            raise InputError("this roll is of a lone election, so leave out --poll")
        lines = []
        for found in map(registrar.find, arguments.members):
            group, proxy = found.member.group, registrar.proxy_of(found)
            ballot = f", the ballot for {group}" if registrar.public.groups else ""
            lines.append(f"  {found.member}{ballot}{f', ONLY to proxy {proxy}' if proxy else ''}")
        question = "One paper ballot for each. It is final, and replaces any other of theirs:"
        require_typed(output, question, "paper", arguments.confirm, lines)
        registrar.check_in_on_paper(arguments.members, arguments.poll)
        output.say(f"Paper ballots to hand out: {len(lines):,}.")
        return hand_over_roll(registrar, output, {"checked_in": len(lines)})
