"""Each place in a draft where a translation goes, and what can be wrong with one."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from ballotmesh.model.manifest.draft_contest import DraftContest, name_problems
from ballotmesh.model.manifest.model import Role
from ballotmesh.model.manifest.own_words import WORDED_ROLES, choice_name, has_catalogue
from ballotmesh.model.manifest.translation_checks import role_in
from ballotmesh.model.manifest.wordings import Member, Wording
from ballotmesh.support.errors import InputError
from ballotmesh.support.language_tags import ENGLISH, name_of
from ballotmesh.support.spelling import fold, quote

if TYPE_CHECKING:
    from ballotmesh.model.manifest.draft import Draft


class Slot(NamedTuple):
    # Such as "contest 2, candidate 1", or empty at the top of the file.
    part: str
    # A member, or the role of one of Ballotmesh's own choices.
    key: str
    language: str
    original: str
    text: str
    # Changes the draft. An empty text takes the translation out.
    put: Callable[[str], None]

    @property
    def place(self) -> str:
        return f"{self.part}, {self.key}_{self.language}".removeprefix(", ")


def slots_of(draft: "Draft", languages: Sequence[str] = ()) -> Iterator[Slot]:
    """Those that are filled, and the empty ones for a ballot in `languages`."""
    others = languages[1:]
    yield from _slots("", {"title": draft.title}, draft.translations, others, partial(_put, draft))
    for number, contest in enumerate(draft.contests, 1):
        yield from _contest_slots(contest, f"contest {number}", others)
    lacking = [tag for tag in languages if not has_catalogue(tag)]
    used = {one.stated for contest in draft.contests if lacking for one in contest.own_choices}
    wanted = [(role, tag) for role in WORDED_ROLES if role in used for tag in lacking]
    for role, tag in dict.fromkeys([*wanted, *draft.words]):
        word = draft.words.get((role, tag), "")
        yield Slot("", role, tag, choice_name(role), word, partial(_put_word, draft, role, tag))


def _contest_slots(contest: DraftContest, part: str, languages: Sequence[str]) -> Iterator[Slot]:
    texts: dict[Member, str] = {"name": contest.name, "text": contest.text}
    yield from _slots(part, texts, contest.translations, languages, partial(_put, contest))
    for index, one in enumerate(contest.listed):
        texts = {"name": one.name, "party": one.party, "statement": one.statement}
        put = partial(_put_in_candidate, contest, index)
        yield from _slots(f"{part}, candidate {index + 1}", texts, one.translations, languages, put)


def stale_slots(before: DraftContest, after: DraftContest) -> list[Slot]:
    """Those whose translation was written for a text that has since changed."""
    pairs = {(one.text, fold(one.original)) for one in _contest_slots(before, "", ())}
    slots = _contest_slots(after, "", ())
    return [one for one in slots if (one.text, fold(one.original)) not in pairs]


def translation_problems(draft: "Draft") -> list[InputError]:
    try:
        languages = draft.tags
    except InputError as problem:
        return [problem]
    found: list[InputError] = []
    parties: dict[tuple[str, str], Slot] = {}
    for slot in filter(lambda one: one.text.strip(), slots_of(draft)):
        cause = _fault(slot, languages)
        if slot.key == "party":
            first = parties.setdefault((fold(slot.original), slot.language), slot)
            if fold(first.text) != fold(slot.text):
                cause = f"the same party is {quote(first.text)} in {first.part}"
        found += [InputError(cause, place=slot.place)] if cause else []
        found += name_problems(slot.text, slot.place)
    return found


def _fault(slot: Slot, languages: Sequence[str]) -> str:
    if slot.language not in languages:
        listed = ", ".join(f'"{tag}"' for tag in (*languages, slot.language))
        return (
            f"{name_of(slot.language, ENGLISH)} is not one of the ballot's languages. List them "
            f"above the first contest, with the main one first: languages = [{listed}]"
        )
    if "???" in slot.text and "???" not in slot.original:
        return "its letters have become question marks; type it again, and save the file as UTF-8"
    if slot.key in WORDED_ROLES:
        reading = role_in(slot.text, slot.language)
        is_contrary = reading not in (Role.CANDIDATE, slot.key)
        return f"{quote(slot.text)} reads as '{reading}'" if is_contrary else ""
    if slot.language == languages[0]:
        main = name_of(slot.language, ENGLISH)
        return f"{main} is the main language, so its text goes under {slot.key!r} alone"
    return "" if fold(slot.original) else f"there is no {slot.key!r} for it to translate"


def _slots(
    part: str,
    originals: Mapping[Member, str],
    translations: Sequence[Wording],
    languages: Sequence[str],
    put: Callable[[Member, str, str], None],
) -> Iterator[Slot]:
    for member, original in originals.items():
        texts = dict.fromkeys(languages if original.strip() else (), "")
        texts |= {one.language: one.text for one in translations if one.member == member}
        for language, text in texts.items():
            yield Slot(part, member, language, original, text, partial(put, member, language))


def _with(translations: Sequence[Wording], new: Wording) -> tuple[Wording, ...]:
    by_slot = {(one.member, one.language): one for one in (*translations, new)}
    return tuple(one for one in by_slot.values() if one.text.strip())


def _put(part: "Draft | DraftContest", member: Member, language: str, text: str) -> None:
    part.translations = _with(part.translations, Wording(member, language, text))


def _put_in_candidate(
    contest: DraftContest, index: int, member: Member, language: str, text: str
) -> None:
    listed = contest.listed
    translations = _with(listed[index].translations, Wording(member, language, text))
    listed[index] = replace(listed[index], translations=translations)
    contest.candidates = [one if one.has_details else one.name for one in listed]


def _put_word(draft: "Draft", role: Role, language: str, text: str) -> None:
    words = draft.words | {(role, language): text}
    draft.words = {key: word for key, word in words.items() if word.strip()}
