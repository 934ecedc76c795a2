"""The short file's keys for translations: `name_es` beside `name`, and `for_ar` at the top."""

import re
from collections.abc import Collection, Sequence
from typing import Any, cast, get_args

from ballotmesh.model.manifest.model import Role
from ballotmesh.model.manifest.own_words import WORDED_ROLES, Words
from ballotmesh.model.manifest.wordings import Member, Wording
from ballotmesh.support.errors import InputError
from ballotmesh.support.language_tags import read_language
from ballotmesh.support.schema import Text, validate
from ballotmesh.support.spelling import fold_heading, quote

TRANSLATION_ADVICE = 'a translation has a key of its own, like name_es = "..."'
_MEMBERS = get_args(Member)
_KEY = re.compile(r"(\w+)(?: nominations)?[ .](.{2,40})")


def take_translations(
    table: dict[str, Any], known: Collection[str], place: str
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The table's other keys, and a draft's `translations` and `words` where it has any."""
    others, texts = {}, dict[tuple[str, str], str]()
    for spelled, value in table.items():
        heading = fold_heading(spelled)
        if heading in _MEMBERS and isinstance(value, dict):
            raise InputError(f"{quote(spelled)} is one text; {TRANSLATION_ADVICE}", place=place)
        parts = _KEY.fullmatch(heading)
        if not (parts and (language := _language(parts[1], parts[2]))):
            others[spelled] = value
        elif cause := _misplaced(parts[1], known):
            raise InputError(f"{quote(spelled)} {cause}", place=place)
        elif (parts[1], language) in texts:
            raise InputError(f"'{parts[1]}_{language}' is given twice", place=place)
        else:
            where = f"{place}, {spelled}".removeprefix(", ")
            texts[parts[1], language] = validate(value, Text, where)
    given = [(key, tag, text) for (key, tag), text in texts.items() if text.strip()]
    found = {
        "translations": tuple(
            Wording(cast(Member, key), tag, text) for key, tag, text in given if key in _MEMBERS
        ),
        "words": {(Role(key), tag): text for key, tag, text in given if key in WORDED_ROLES},
    }
    return others, {name: value for name, value in found.items() if value}


def translation_keys(translations: Sequence[Wording], words: Words | None = None) -> dict[str, str]:
    keys = {f"{one.member}_{one.language}": one.text for one in translations}
    return keys | {f"{role}_{language}": word for (role, language), word in (words or {}).items()}


def _language(key: str, ending: str) -> str | None:
    if key not in (*_MEMBERS, *WORDED_ROLES, "candidates"):
        return None
    return read_language(ending.replace(" ", "-")) or read_language(ending)


def _misplaced(key: str, known: Collection[str]) -> str:
    if key == "candidates":
        return (
            "could be in another order than the candidates; put each translation beside its "
            'original, like { name = "Yes", name_es = "Sí" }'
        )
    if key in WORDED_ROLES:
        return "" if "languages" in known else "goes at the top of the file, below 'languages'"
    if key == "title" and "items" in known:
        return "cannot be kept, since a meeting has one title; put both languages in 'title'"
    return "" if key in known else f"goes beside the {key!r} that it translates"
