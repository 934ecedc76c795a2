"""What can be told of a translation without knowing its language. The rest needs a reader."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

from ballotmesh.model.manifest.model import Contest, Manifest, Role, Selection
from ballotmesh.model.manifest.own_words import WORDED_ROLES, choice_name, has_catalogue
from ballotmesh.model.manifest.selection_roles import (
    Choice,
    reads_as_reopening,
    role_by_wording,
    roles_of,
)
from ballotmesh.model.manifest.wordings import Member, Worded
from ballotmesh.support.language_tags import ENGLISH, name_of
from ballotmesh.support.spelling import fold, quote

_SIDES = (Role.FOR, Role.AGAINST)
# For, against and abstain. Unlike the lists in selection_roles.py, these decide no outcome.
_ANSWERS = {
    "ar": ("نعم|موافق|أوافق|مع", "لا|معارض|أعارض|غير موافق|لا أوافق|ضد", "ممتنع|امتناع|أمتنع"),
    "el": ("ναι|υπέρ", "όχι|κατά", "αποχή"),  # noqa: RUF001
    "fa": ("بله|آری|موافق", "خیر|نه|مخالف", "ممتنع"),
    "he": ("כן|בעד", "לא|נגד", "נמנע"),
    "hi": ("हाँ|पक्ष में", "नहीं|विपक्ष में", "तटस्थ"),
    "ja": ("はい|賛成", "いいえ|反対", "棄権"),
    "ko": ("예|찬성", "아니요|반대", "기권"),
    "pl": ("tak|za", "nie|przeciw", "wstrzymuję się"),
    "ru": ("да|за", "нет|против", "воздержался|воздерживаюсь"),
    "tr": ("evet|kabul", "hayır|ret", "çekimser"),  # noqa: RUF001
    "uk": ("так|за", "ні|проти", "утримався|утримуюсь"),
    "zh": ("是|赞成|贊成|同意", "否|反对|反對|不同意", "弃权|棄權"),
}
_ROLES = {
    (language, fold(word)): role
    for language, answers in _ANSWERS.items()
    for role, words in zip((*_SIDES, Role.ABSTAIN), answers, strict=True)
    for word in words.split("|")
}
# With any separators of thousands or decimals, which differ by language.
_FIGURE = re.compile(r"\d+(?:[.,'\u066b\u066c]\d+| \d{3}\b)*")
_NAMED_GAPS = 8


def role_in(name: str, language: str) -> Role:
    """As a choice reads. Words that are not known read as a candidate."""
    if reads_as_reopening(name):
        return Role.REOPEN
    return _ROLES.get((language.partition("-")[0], fold(name))) or role_by_wording(Choice(name))


def faults(manifest: Manifest) -> Iterator[str]:
    """Each could make a voter mark what they do not mean, so a new election may have none."""
    for language in manifest.languages[1:]:
        translated, within = manifest.in_language(language).contests, name_of(language, ENGLISH)
        for cause in _mix_ups(manifest.contests, translated, ("name", "title", "text")):
            yield f"in {within}, {cause}"
        for cause in _look_alikes(manifest.contests, translated):
            yield f"in {within}, {cause}"
        for main, contest in zip(manifest.contests, translated, strict=True):
            for cause in chain(
                _contradictions(main, contest),
                _mix_ups(main.selections, contest.selections, ("name", "party", "statement")),
                _look_alikes(main.selections, contest.selections),
            ):
                yield f"{quote(main.name)} in {within}: {cause}"


def fault_warnings(manifest: Manifest) -> Iterator[str]:
    """Holders and verifiers may be sent a manifest that `init` would have refused."""
    return (f"A translation misleads voters: {cause}" for cause in faults(manifest))


def doubts(manifest: Manifest) -> Iterator[str]:
    """Sentences on gaps, and on figures that differ."""
    main = name_of(manifest.language, ENGLISH)
    for language in manifest.languages[1:]:
        gaps, within = [], name_of(language, ENGLISH)
        for part, member, called in _texts(manifest, language):
            if (text := part.translation(member, language)) is None:
                gaps.append(called)
            elif _figures(text) != _figures(getattr(part, member)):
                yield f"In {within}, {called} has other figures than in {main}."
        if gaps:
            more = f"; and {len(gaps) - _NAMED_GAPS:,} more" if len(gaps) > _NAMED_GAPS else ""
            yield f"With no {within}, these are in {main}: {'; '.join(gaps[:_NAMED_GAPS])}{more}."
    for language in manifest.languages:
        if not has_catalogue(language) and _lacks_answers(manifest, language):
            keys = ", ".join(f"{role}_{language}" for role in WORDED_ROLES)
            within = name_of(language, ENGLISH)
            yield f"At the top of a short file, {keys} give Ballotmesh's own choices in {within}."


def _lacks_answers(manifest: Manifest, language: str) -> bool:
    choices = (one for contest in manifest.contests for one in contest.selections)
    answers = [one.in_language(language) for one in choices if one.role in WORDED_ROLES]
    return any(
        one.name == choice_name(one.role) or (one.wordings and one.language_of("name") != language)
        for one in answers
    )


def _texts(manifest: Manifest, language: str) -> Iterator[tuple[Worded, Member, str]]:
    """Those that need translating. Candidates do not, unless others beside them are translated."""
    yield manifest, "title", "the title"
    members: tuple[Member, ...] = ("name", "title", "text")
    for contest in manifest.contests:
        for member in members:
            if getattr(contest, member):
                yield contest, member, f"the {member} of {quote(contest.name)}"
        has_names = translates_candidates(contest, language)
        for one in contest.selections:
            if has_names or one.role is not Role.CANDIDATE:
                yield one, "name", f"{quote(one.name)} in {quote(contest.name)}"
            if one.statement:
                yield one, "statement", f"the statement of {quote(one.name)}"


def translates_candidates(contest: Contest, language: str) -> bool:
    return any(one.translation("name", language) for one in contest.with_role(Role.CANDIDATE))


def _figures(text: str) -> set[str]:
    return {
        "".join(str(int(digit)) for digit in figure if digit.isdecimal())
        for figure in _FIGURE.findall(fold(text))
    }


def _contradictions(main: Contest, contest: Contest) -> Iterator[str]:
    readings = [role_in(one.name, one.language_of("name")) for one in contest.selections]
    as_read = [Choice("", stated=reading) for reading in readings]
    # Among real candidates, a "Retain" or a "Support" means nothing.
    implied = roles_of(as_read, main.seats)
    for at, (original, one) in enumerate(zip(main.selections, contest.selections, strict=True)):
        if readings[at] in (Role.CANDIDATE, one.role) or fold(one.name) == fold(original.name):
            continue
        reads = f"{_pair(original.name, one.name)}, which reads as '{readings[at]}'"
        meant = role_in(original.name, main.language)
        if readings[at] is not meant and one.role is not Role.CANDIDATE:
            yield f"{reads}, but it counts as '{one.role}'"
        elif meant not in (Role.CANDIDATE, readings[at]):
            yield f"{reads} and not as '{meant}'"
        elif implied[at] is not Role.CANDIDATE and _is_taken_for_candidate(original):
            yield f"{reads}, but it counts as a candidate. Reword it, or state its role"


def _is_taken_for_candidate(selection: Selection) -> bool:
    """Only for want of known words, and not because the officer said so."""
    reading = role_by_wording(Choice(selection.name))
    return not selection.states_role and selection.role is reading is Role.CANDIDATE


def _mix_ups(
    originals: Sequence[Worded], translated: Sequence[Worded], members: Sequence[Member]
) -> Iterator[str]:
    for member in members:
        mains, texts = ([getattr(one, member) for one in row] for row in (originals, translated))
        taken = set(map(fold, mains)) if texts != mains else ()
        for main, text in zip(mains, texts, strict=True):
            if text != main and fold(text) in taken and fold(text) != fold(main):
                yield f"{_pair(main, text)}, which is another's {member}. Are they swapped?"


def _look_alikes(
    originals: Sequence[Contest | Selection], translated: Sequence[Contest | Selection]
) -> Iterator[str]:
    first_read: dict[str, str] = {}
    for original, text in zip(map(_heading, originals), map(_heading, translated), strict=True):
        first = first_read.setdefault(fold(text), original)
        if first != original and fold(first) != fold(original):
            yield f"{quote(first)} and {quote(original)} are both {quote(text)}; word them apart"


def _heading(part: Contest | Selection) -> str:
    if isinstance(part, Selection):
        return part.name_and_party
    return ": ".join(filter(None, (part.name, part.title, part.text)))


def _pair(original: str, translation: str) -> str:
    return f"{quote(original)} is {quote(translation)}"
