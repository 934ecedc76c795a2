"""Tells a motion's answers, abstentions and write-in lines from candidates, by their wording.

ElectionGuard's manifest has no field for the first two. Changing these lists changes the outcome
of records that are already published.
"""

import re
from collections.abc import Sequence

from ballotmesh.model.manifest.model import Role
from ballotmesh.support.spelling import fold

_FOR = (
    "yes|for|aye|yea|in favou?r|approved?|accept|adopt|agree|support|retain"
    "|ja|dafür|voor|oui|pour|s[iíì]|sim|a favor"
)
_AGAINST = (
    "no|against|nay|opposed?|reject(ed)?|disapprove|disagree|(do )?not (approve|retain|in favou?r)"
    "|nein|dagegen|nee|tegen|nej|nei|non|contre|não|(en )?contra"
)
_ABSTAIN = (
    r"(abstain(s|ed|ing)?|abstentions?)( vote| (from|on) (voting|this|(the|this) \w+))?"
    "|blank (vote|ballot)|(stimm)?enthaltung|onthouding"
    "|vote blanc|abstención|voto en blanco|abstenção|astensione|astenuto"
)
_WRITE_IN = r"write[ -]?ins?( candidate)?( #?\d+)?"
# Each group has the name of a Role.
_WORDINGS = re.compile(
    f"(?P<WRITE_IN>{_WRITE_IN})|(?P<ABSTAIN>{_ABSTAIN})|(?P<FOR>{_FOR})|(?P<AGAINST>{_AGAINST})"
)
# Each could be a name or a real answer, so it is an abstention only beside a For and an Against.
_NEITHER = re.compile(
    "blank|blanco?|present|neutral|no (vote|opinion)|withh[eo]ld|don't know|undecided"
)
# "I agree", "For the motion" and "Yes, repair it" are each the bare answer.
_ANSWER = re.compile(
    r"(?:i )?(?:vote (?!blanc))?(.*?)"
    r"(?: (?:of )?(?:the|this) (?:motion|resolution|proposal|amendment))?(?: ?[,:;.!(/].*| - .*)?"
)
# Rules out most names, much faster than _ANSWER can.
_ANSWER_START = re.compile(f"(?:i )?(?:vote )?(?:{_WORDINGS.pattern}|{_NEITHER.pattern})")
_LONGEST_ANSWER = 200
# How ElectionGuard's own manifests mark a referendum's answers.
_ID_ENDINGS = {"-affirmative": Role.FOR, "-negative": Role.AGAINST}


def roles_of(choices: Sequence[tuple[str, str, bool]], seats: int) -> list[Role]:
    """The role of each of a contest's choices, given as (candidate id, name, is a write-in)."""
    roles = [_role(*choice) for choice in choices]
    if Role.FOR not in roles and Role.AGAINST not in roles:
        return roles
    as_motion = [
        Role.ABSTAIN if _NEITHER.fullmatch(_answer(name)) else role
        for role, (_, name, _) in zip(roles, choices, strict=True)
    ]
    sides = sorted(role for role in as_motion if role is not Role.ABSTAIN)
    if seats == 1 and sides == [Role.AGAINST, Role.FOR]:
        return as_motion
    return [Role.CANDIDATE if role in (Role.FOR, Role.AGAINST) else role for role in roles]


def _answer(name: str) -> str:
    folded = fold(name[:_LONGEST_ANSWER])
    parts = _ANSWER_START.match(folded) and _ANSWER.fullmatch(folded)
    return parts[1] if parts else ""


def _role(candidate_id: str, name: str, is_write_in: bool) -> Role:
    if is_write_in:
        return Role.WRITE_IN
    if wording := _WORDINGS.fullmatch(_answer(name)):
        return Role[str(wording.lastgroup)]
    _, hyphen, ending = candidate_id.rpartition("-")
    return _ID_ENDINGS.get(hyphen + ending, Role.CANDIDATE)
