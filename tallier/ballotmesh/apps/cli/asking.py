"""Asks before a step that cannot be undone."""

import sys
from collections.abc import Sequence

from ballotmesh.apps.cli.arguments import Parser
from ballotmesh.apps.cli.output import Output
from ballotmesh.support.errors import BallotmeshError
from ballotmesh.support.spelling import fold


def add_confirm(parser: Parser) -> None:
    parser.add_repeated("--confirm", "WORDS", "what you would type when asked; may be repeated")


def require_typed(
    output: Output, question: str, words: str, confirmed: Sequence[str], listed: Sequence[str] = ()
) -> None:
    if fold(words) in map(fold, confirmed):
        return
    output.warn_all([question, *listed, f'To go on, type "{words}":'])
    if fold(sys.stdin.readline()) != fold(words):
        raise BallotmeshError(f'nothing was done, because "{words}" was not typed')


def require_number(output: Output, question: str, poll: int, confirmed: Sequence[str]) -> None:
    from ballotmesh.roles.holder.approving import prompt_for, wrong_number

    if str(poll) in map(fold, confirmed):
        return
    output.warn_all([question, prompt_for(poll)])
    if (typed := fold(sys.stdin.readline())) != str(poll):
        silence = "nothing was done, because no poll's number was typed"
        raise BallotmeshError(wrong_number(poll, typed) if typed.isdecimal() else silence)
