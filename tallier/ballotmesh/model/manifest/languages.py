"""Which languages a manifest is in, and its texts in them.

Voters are offered only the languages that a manifest lists. One from before there was such a list
may have translations too, but no holder was shown them.
"""

import re
from collections.abc import Callable, Iterator, Sequence

from ballotmesh.model.manifest.schema import (
    LANGUAGES_KEY,
    TRANSLATED_NAME_KEY,
    TRANSLATED_STATEMENT_KEY,
    Document,
    InternationalText,
    Translation,
)
from ballotmesh.model.manifest.wordings import Member, Wording
from ballotmesh.support import limits
from ballotmesh.support.errors import InputError
from ballotmesh.support.language_tags import ENGLISH, read_language
from ballotmesh.support.spelling import quote

# As `read_language` writes a tag.
_TAG = re.compile(r"[a-z]{2,3}(-[A-Z][a-z]{3})?(-[A-Z]{2}|-[0-9]{3})?")


def stated(text: InternationalText | None) -> list[Translation]:
    return [one for one in (text and text.text) or () if one.value.strip()]


def languages_of(document: Document) -> tuple[str, ...]:
    """The main one first. Without a list, that is the language of the election's name."""
    if not (listed := document.languages):
        tags = [one.language or "" for one in stated(document.name)]
        return (tags[0] if tags and _TAG.fullmatch(tags[0]) else ENGLISH,)
    _require_few(listed, LANGUAGES_KEY)
    if len(set(listed)) < len(listed) or not all(map(_TAG.fullmatch, listed)):
        cause = 'must be different language tags, like ["en", "pt-BR"]'
        raise InputError(cause, place=LANGUAGES_KEY)
    # Otherwise a holder's program and a voter's might not show the same one.
    for place, text in _texts(document):
        _require_one_each(stated(text), place)
    return tuple(listed)


def wordings_of(
    member: Member,
    texts: Sequence[Translation],
    languages: Sequence[str],
    tidying: Callable[[str], str] = str,
) -> tuple[Wording, ...]:
    """The first of `texts` is the main language's, even where it is written in another."""
    if len(languages) == 1 or not texts:
        return ()
    first, *others = texts
    found = {first.language if first.language in languages else languages[0]: first.value}
    for one in others:
        if one.language in languages[1:]:
            found.setdefault(one.language, one.value)
    return tuple(Wording(member, str(tag), tidying(text)) for tag, text in found.items())


def read_languages(names: Sequence[str], place: str) -> list[str]:
    """The tags for languages as an officer names them."""
    _require_few(names, place)
    tags = [_read_tag(name, place) for name in names]
    for index, tag in enumerate(tags):
        if tag in tags[:index]:
            raise InputError(f"{quote(names[index])} is listed twice", place=place)
    return tags


def for_a_draft(languages: Sequence[str]) -> list[str]:
    """A manifest's, for a ballot that follows from it. Another program's tag may name none."""
    is_known = all(read_language(tag) == tag for tag in languages)
    return list(languages) if is_known and list(languages) != [ENGLISH] else []


def normalise_languages(document: Document) -> None:
    """Lists a new manifest's languages, spells each tag one way, and puts the main text first."""
    texts = dict(_texts(document))
    translated = {
        place: text
        for place, text in texts.items()
        if len({one.language for one in stated(text)}) > 1 or _is_ours(place)
    }
    if not (document.languages or translated):
        return
    languages = read_languages(document.languages or (), LANGUAGES_KEY)
    if not languages:
        first = [(place, text) for place, text in texts.items() if not _is_ours(place)][:1]
        languages = _languages_in(dict(first) | translated)
    tags: dict[str | None, str | None] = {}
    for place, text in texts.items():
        for one in text.text or ():
            if one.language not in tags:
                tags[one.language] = read_language(one.language or "")
            one.language = tags[one.language] or one.language
        _require_one_each(stated(text), place)
        text.text = sorted(text.text or (), key=lambda one: one.language != languages[0])
    document.languages = languages


def _languages_in(texts: dict[str, InternationalText]) -> list[str]:
    places: dict[str, str] = {}
    for place, text in texts.items():
        for one in stated(text):
            places.setdefault(one.language or "", place)
    remedy = f", or list the languages to offer in {LANGUAGES_KEY}"
    tags = (_read_tag(name, place, remedy) for name, place in places.items())
    languages = list(dict.fromkeys(tags))
    _require_few(languages, "")
    return languages


def _texts(document: Document) -> Iterator[tuple[str, InternationalText]]:
    """Each with its place in the file."""
    found = {"name": document.name}
    for at, contest in enumerate(document.contests):
        found[f"contests[{at}].ballot_title"] = contest.ballot_title
        found[f"contests[{at}].ballot_subtitle"] = contest.ballot_subtitle
        found[f"contests[{at}].{TRANSLATED_NAME_KEY}"] = contest.translated_name
    for at, candidate in enumerate(document.candidates or ()):
        found[f"candidates[{at}].name"] = candidate.name
        found[f"candidates[{at}].{TRANSLATED_STATEMENT_KEY}"] = candidate.translated_statement
    for at, party in enumerate(document.parties or ()):
        found[f"parties[{at}].name"] = party.name
    return ((place, text) for place, text in found.items() if text and stated(text))


def _is_ours(place: str) -> bool:
    """Such a member has only translations."""
    return place.endswith((TRANSLATED_NAME_KEY, TRANSLATED_STATEMENT_KEY))


def _read_tag(name: str, place: str, remedy: str = "") -> str:
    tag = read_language(name)
    if tag is None or not _TAG.fullmatch(tag):
        cause = f'{quote(name)} is not a language; write a tag like "es" or "pt-BR"{remedy}'
        raise InputError(cause, place=place)
    return tag


def _require_few(languages: Sequence[str], place: str) -> None:
    if len(languages) > limits.MAX_LANGUAGES:
        raise InputError(f"there may be at most {limits.MAX_LANGUAGES} languages", place=place)


def _require_one_each(texts: Sequence[Translation], place: str) -> None:
    seen: dict[str | None, str] = {}
    for one in texts:
        if seen.setdefault(one.language, one.value) != one.value:
            cause = f"has two texts in {quote(one.language or '')}; keep one"
            raise InputError(cause, place=place)
