"""Tells a motion's answers, abstentions and write-in lines from candidates, by their wording.

A role that the manifest states comes first. Changing these lists changes the outcome of records
that are already published.
"""

import re
from collections.abc import Iterator, Sequence
from string import ascii_lowercase
from typing import NamedTuple, Protocol

from ballotmesh.model.manifest.model import Role
from ballotmesh.support.spelling import fold, quote

_FOR = (
    "yes|for|aye|yea|in favou?r|approved?|accept|adopt|agree|support|retain"
    "|ja|dafür|voor|oui|pour|s[iíì]|sim|a favor"
)
_AGAINST = (
    "no|against|nay|opposed?|reject(ed)?|disapprove|disagree|(do )?not (approve|retain|in favou?r)"
    "|nein|dagegen|nee|tegen|nej|nei|non|contre|não|(en )?contra"
)
_ABSTAIN = (
    "((wish|want|choose|prefer|would like) to )?"
    r"(abstain(s|ed|ing)?|abstentions?)( vote| (from|on) (voting|this|(the|this) \w+))?"
    "|(prefer|choose|wish|(would )?rather) not( to)? (vote|say|answer)"
    "|(do not|don't) (know|(wish|want) to vote)|not voting|undecided"
    "|no (vote|opinion|preference|answer)|blank (vote|ballot)|(leave|left) blank"
    "|(stimm)?enthaltung(en)?|enthalten|ich enthalte mich|onthouding|vote blanc|je m'abstiens"
    "|abstención|(voto )?en blanco|abstenção|astensione|astenuto|scheda bianca"
)
_WRITE_IN = r"(other\W+)?write[ -]?ins?( candidate)?( #?\d+)?|others?( candidate)?|someone else"
# Each group has the name of a Role.
_WORDINGS = re.compile(
    f"(?P<WRITE_IN>{_WRITE_IN})|(?P<ABSTAIN>{_ABSTAIN})|(?P<FOR>{_FOR})|(?P<AGAINST>{_AGAINST})"
)
# Each could be a name or a real answer, so it is an abstention only beside a For and an Against.
_NEITHER = re.compile("blank|blanco?|present|neutral|withh[eo]ld")
# A choice with one of these is no plain candidate, even where the lists above do not know it.
_STEM = re.compile(r"\b(abstain|absten[tcç]|enthalt|write[ -]?ins?\b)|^blanco?$")
_NUMBER = re.compile(r"^\W*(?:(?:option )?(?:\d{1,3}|[a-z]|[ivx]{2,4})(?:[.):\]]| -) ?)?\W*")
# "I agree", "For the motion" and "Yes, repair it" are each the bare answer.
_ANSWER = re.compile(
    r"(?:i )?(?:vote (?!blanc))?(.*?)"
    r"(?: (?:of )?(?:the|this) (?:motion|resolution|proposal|amendment))?(?: ?[,:;.!(/].*| - .*)?"
)
# Rules out most names, much faster than _ANSWER can.
_ANSWER_START = re.compile(f"(?:i )?(?:vote )?(?:{_WORDINGS.pattern}|{_NEITHER.pattern})")
_REOPEN = re.compile(r"\bre[ -]?open (the )?nominations?\b")
_LONGEST_ANSWER = 200
# How ElectionGuard's own manifests mark a referendum's answers.
_ID_ENDINGS = {"-affirmative": Role.FOR, "-negative": Role.AGAINST}


class Choice(NamedTuple):
    name: str
    is_write_in: bool = False
    stated: Role | None = None
    candidate_id: str = ""


class Rules(Protocol):
    """A contest, or a draft of one."""

    @property
    def seats(self) -> int: ...
    @property
    def limit(self) -> int: ...
    @property
    def needs_share(self) -> bool: ...
    @property
    def is_ranked(self) -> bool: ...
    @property
    def is_mixed(self) -> bool: ...


def roles_of(choices: Sequence[Choice], seats: int, is_ranked: bool = False) -> list[Role]:
    if is_ranked:
        return [Role.REOPEN if one.stated is Role.REOPEN else Role.CANDIDATE for one in choices]
    roles = _own_roles(choices)
    sides = sorted(role for role in roles if role is not Role.ABSTAIN)
    if seats == 1 and sides == [Role.AGAINST, Role.FOR]:
        return roles
    return [Role.CANDIDATE if role in (Role.FOR, Role.AGAINST) else role for role in roles]


def doubts_about(
    choices: Sequence[Choice], rules: Rules, example: str
) -> Iterator[tuple[int, str]]:
    """What a new election may not leave open, by the choice's index. `example` states a role."""
    for index in [at for at, one in enumerate(choices) if one.stated is Role.REOPEN][1:]:
        yield index, "only one choice can re-open nominations"
    if rules.is_mixed:
        yield from _mixed_doubts(choices, rules.is_ranked, example)
    if not rules.is_ranked:
        yield from _role_doubts(choices, rules.seats, rules.limit, rules.needs_share, example)


def _role_doubts(
    choices: Sequence[Choice], seats: int, marks: int, needs_share: bool, example: str
) -> Iterator[tuple[int, str]]:
    own, roles = _own_roles(choices), roles_of(choices, seats)
    has_sides = Role.FOR in own and Role.AGAINST in own
    for index, (choice, role) in enumerate(zip(choices, own, strict=True)):
        name = quote(choice.name)
        if choice.stated not in (None, roles[index]):
            cause = "a motion has one seat, one 'for', one 'against' and otherwise only 'abstain'"
            yield index, f"{name} cannot be '{choice.stated}': {cause}"
        elif role is Role.ABSTAIN and needs_share and marks > 1:
            cause = "totals cannot show how many ballots were valid, which a winner's share needs"
            remedy = "Allow one mark, or let the most votes win"
            yield index, f"with {name} among several marks, {cause}. {remedy}"
        elif role is Role.CANDIDATE and not choice.stated:
            if has_sides or _STEM.search(_bare(choice.name)):
                remedy = f"Call it Abstain or Write-in, or state its role, like {example}"
                yield index, f"it is not clear whether {name} can win. {remedy}"


def _mixed_doubts(
    choices: Sequence[Choice], is_ranked: bool, example: str
) -> Iterator[tuple[int, str]]:
    for index, (choice, role) in enumerate(zip(choices, _own_roles(choices), strict=True)):
        remedy = f"Leave it out or, if it can win, state its role, like {example}"
        if role is Role.WRITE_IN and not choice.is_write_in:
            cause = "would pool write-ins, which this contest can only take as names"
            yield index, f"{quote(choice.name)} {cause}. {remedy}"
        elif is_ranked and role is Role.ABSTAIN:
            cause = "cannot be ranked: a voter abstains by ranking nobody"
            yield index, f"{quote(choice.name)} {cause}. {remedy}"
        elif is_ranked and choice.stated in (Role.FOR, Role.AGAINST):
            yield index, f"{quote(choice.name)} cannot be '{role}': a motion is not ranked"


def reads_as_reopening(name: str) -> bool:
    """For a new manifest, which then states the role. In small letters, "Ron" is a person."""
    return name.strip() in ("RON", "R.O.N.", "R.O.N") or bool(_REOPEN.search(fold(name)))


def role_of_answer(text: str) -> Role | None:
    """What a bare answer such as "Yes" or "In favour" says in a motion."""
    wording = _WORDINGS.fullmatch(fold(text[:_LONGEST_ANSWER]))
    return Role[str(wording.lastgroup)] if wording else None


def _own_roles(choices: Sequence[Choice]) -> list[Role]:
    """As each choice reads, whether or not they make a motion together."""
    starts = [fold(choice.name[:2]) for choice in choices]
    is_lettered = starts == [f"{letter}." for letter in ascii_lowercase[: len(choices)]]
    roles = [choice.stated or role_by_wording(choice, is_lettered) for choice in choices]
    if Role.FOR not in roles or Role.AGAINST not in roles:
        return roles
    return [
        Role.ABSTAIN if not choice.stated and _NEITHER.fullmatch(_answer(choice.name)) else role
        for role, choice in zip(roles, choices, strict=True)
    ]


def _bare(name: str) -> str:
    """Without a number or a letter before it, brackets around it or a footnote's mark after."""
    return _NUMBER.sub("", fold(name[:_LONGEST_ANSWER])).rstrip(' *†‡)]-_."')


def _answer(name: str) -> str:
    bare = _bare(name)
    parts = _ANSWER_START.match(bare) and _ANSWER.fullmatch(bare)
    return parts[1] if parts else ""


def role_by_wording(choice: Choice, is_lettered: bool = False) -> Role:
    if choice.is_write_in:
        return Role.WRITE_IN
    if wording := _WORDINGS.fullmatch(_answer(choice.name)):
        return Role[str(wording.lastgroup)]
    # "J. Blank" is a person, unless the choices are lettered in order.
    if _bare(choice.name) == "blank" and (is_lettered or not re.match(r"[^\W\d]\.", choice.name)):
        return Role.ABSTAIN
    _, hyphen, ending = choice.candidate_id.rpartition("-")
    return _ID_ENDINGS.get(hyphen + ending, Role.CANDIDATE)
