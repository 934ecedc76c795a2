"""The words that Ballotmesh itself puts on a ballot, in each of the ballot's languages."""

from collections.abc import Callable, Mapping, Sequence

from ballotmesh.model.manifest.model import Role
from ballotmesh.model.manifest.wordings import Member, Wording
from ballotmesh.support.catalogues import catalogue_tags
from ballotmesh.support.language import pgettext, speaking
from ballotmesh.support.language_tags import ENGLISH, best_match

# An officer's own words for these choices, by role and language.
Words = Mapping[tuple[Role, str], str]
WORDED_ROLES = (Role.FOR, Role.AGAINST, Role.ABSTAIN, Role.REOPEN)


def has_catalogue(language: str) -> bool:
    return best_match(language, catalogue_tags()) is not None


def in_each(
    languages: Sequence[str], member: Member, say: Callable[[str], str]
) -> tuple[str, tuple[Wording, ...]]:
    """A draft's text and its translations. `say` is given each language, and speaks it."""
    said = []
    for language in languages or (ENGLISH,):
        with speaking(language):
            said.append(Wording(member, language, say(language)))
    return said[0].text, tuple(one for one in said[1:] if has_catalogue(one.language))


def choice_names(role: Role, line: int, languages: Sequence[str], words: Words) -> dict[str, str]:
    """By language. English comes first where the main language has no word for it."""
    names = {}
    for language in languages:
        if given := words.get((role, language), "").strip():
            names[language] = given
        elif has_catalogue(language):
            names[language] = choice_name(role, line, language)
    return names if languages[0] in names else {ENGLISH: choice_name(role, line)} | names


def choice_name(role: Role, line: int = 0, language: str = ENGLISH) -> str:
    """`line` numbers a write-in that is one of several."""
    with speaking(language):
        if line:
            return pgettext("choice", "Write-in %(line)s", line=line)
        return {
            Role.FOR: pgettext("choice", "For"),
            Role.AGAINST: pgettext("choice", "Against"),
            Role.ABSTAIN: pgettext("choice", "Abstain"),
            # Translators: a choice that stands like a candidate. A seat that it wins stays empty.
            Role.REOPEN: pgettext("choice", "Re-open nominations"),
            Role.WRITE_IN: pgettext("choice", "Write-in"),
        }[role]


def run_off_name(contest: str) -> str:
    return pgettext("name", "%(contest)s: run-off", contest=contest)


def run_off_title(poll: int) -> str:
    return pgettext("name", "Run-off after poll %(poll)s", poll=poll)


def motion_name(letters: str) -> str:
    if letters:
        return pgettext("name", "Motion %(letters)s", letters=letters)
    return pgettext("name", "Motion")
