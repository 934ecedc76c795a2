"""The short TOML file that holds a draft."""

import re
from collections.abc import Mapping
from datetime import date, time
from pathlib import Path
from typing import Any

from ballotmesh.model.manifest.draft import Draft
from ballotmesh.model.manifest.draft_contest import METHODS, DraftCandidate, DraftContest
from ballotmesh.model.manifest.model import Method, Role
from ballotmesh.model.manifest.thresholds import THRESHOLD_ADVICE, TURNOUT_ADVICE
from ballotmesh.model.manifest.translated_keys import (
    TRANSLATION_ADVICE,
    take_translations,
    translation_keys,
)
from ballotmesh.support import limits
from ballotmesh.support.errors import InputError, reading
from ballotmesh.support.files import write_durably
from ballotmesh.support.schema import Text, validate
from ballotmesh.support.spelling import fold_heading, quote, suggestion
from ballotmesh.support.textfile import read_text

_VERSION = 1
# Text pasted from a web page has these where it shows spaces.
_NO_BREAK_SPACE = "\xa0"
ELECTION_KEYS = {
    "version": int,
    "title": Text,
    "start": Text,
    "end": Text,
    "groups": list[Text],
    "languages": list[Text],
    "contests": list[dict[str, Any]],
}
_CONTEST = {
    "id": Text,
    "name": Text,
    "text": Text,
    "motion": bool,
    "threshold": Text,
    "turnout": Text,
    "groups": list[Text],
    "method": Text,
    "seats": int,
    "marks": int,
    "write_in": bool,
    "written_names": int,
    "reopen_nominations": bool,
    "candidates": list[Any],
    "roles": dict[str, Role],
}
_CANDIDATE = {"name": Text, "party": Text, "statement": Text}
_HEAD = ("start", "end", "groups", "languages")
_SYNONYMS = {
    "candidate": "candidates",
    "contest": "contests",
    "group": "groups",
    "item": "items",
    "language": "languages",
    "re_open_nominations": "reopen_nominations",
    "start_date": "start",
    "end_date": "end",
}
_ADVICE = {"threshold": THRESHOLD_ADVICE, "turnout": TURNOUT_ADVICE}
_SYNTAX_ERROR = re.compile(r"(?P<cause>.*) \(at (?P<place>[^()]*)\)", re.DOTALL)
# tomllib takes time and memory that grow with the square of a dotted key's length.
_DEEP_KEY = re.compile(
    r"""(?:^|[{,])[ \t\[]*+(?:(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+){32}""",
    re.MULTILINE,
)


def load_draft(path: Path | str) -> Draft:
    return parse_draft(read_text(Path(path), limits.MAX_TOML_BYTES), path)


def parse_draft(text: str, source: Path | str) -> Draft:
    with reading(source):
        table = parse_toml(text)
        if "items" in map(key_of, table):
            raise InputError("is a meeting's agenda, but one ballot is expected here")
        return draft_of(read_head(table, ELECTION_KEYS))


def read_head(table: dict[str, Any], types: Mapping[str, Any]) -> dict[str, Any]:
    """The members at the top of a file, but for its version."""
    members = read_members(table, types, "")
    if members.pop("version", _VERSION) != _VERSION:
        raise InputError(f"this program reads only version {_VERSION}", place="version")
    return members


def draft_of(members: dict[str, Any], within: str = "") -> Draft:
    entries = enumerate(members.get("contests", []), 1)
    contests = [contest_of(entry, f"{within}contest {number}") for number, entry in entries]
    return Draft(**members | {"contests": contests})


def contest_of(table: dict[str, Any], place: str) -> DraftContest:
    members = read_members(table, _CONTEST, place)
    candidates = [
        DraftCandidate(**read_members(entry, _CANDIDATE, f"{place}, candidate {index + 1}"))
        if isinstance(entry, dict)
        else validate(entry, Text, f"{place}, candidates[{index}]")
        for index, entry in enumerate(members.get("candidates", []))
    ]
    if "method" in members:
        members["method"] = read_method(members["method"], f"{place}, method")
    return DraftContest(**members | {"candidates": candidates})


def read_method(text: str, place: str) -> Method:
    """Plain "stv" is refused, since its rules can elect different people."""
    name = fold_heading(text).replace(" ", "-")
    if name not in METHODS:
        raise InputError(f"{quote(text)} is not one of {', '.join(METHODS)}", place=place)
    return Method(name)


def save_draft(draft: Draft, path: Path | str) -> None:
    """Replaces the file whole or not at all."""
    try:
        write_durably(Path(path), draft_as_toml(draft).encode(errors="replace"))
    except OSError as error:
        raise InputError(f"cannot be written: {(error.strerror or '').lower()}", path) from None


def draft_as_toml(draft: Draft) -> str:
    """`parse_draft` reads it back, finished or not."""
    import tomli_w

    head: dict[str, Any] = {"version": _VERSION, "title": draft.title}
    head |= {key: getattr(draft, key) for key in _HEAD if getattr(draft, key)}
    head |= translation_keys(draft.translations, draft.words)
    parts = [tomli_w.dumps(head)]
    for contest in draft.contests:
        always = ("name",) if contest.motion else ("name", "seats", "candidates")
        members = {
            key: getattr(contest, key)
            for key in _CONTEST
            if key in always or getattr(contest, key) != getattr(DraftContest(), key)
        }
        members.pop("roles", None)
        members |= translation_keys(contest.translations)
        tables = ""
        if any(one.has_details for one in contest.listed):
            del members["candidates"]
            for one in contest.listed:
                said = {key: getattr(one, key) for key in _CANDIDATE if getattr(one, key)}
                said |= translation_keys(one.translations)
                tables += "\n[[contests.candidates]]\n" + tomli_w.dumps(said)
        elif contest.candidates:
            members["candidates"] = [one.name for one in contest.listed]
        roles = ("roles." + tomli_w.dumps({name: role}) for name, role in contest.roles.items())
        parts.append("[[contests]]\n" + tomli_w.dumps(members) + "".join(roles) + tables)
    return "\n".join(parts)


def parse_toml(text: str) -> dict[str, Any]:
    import tomllib

    text = text.replace(_NO_BREAK_SPACE, " ")
    too_deep = InputError(f"nested more than {limits.MAX_JSON_DEPTH} levels deep")
    if not text.strip():
        raise InputError("is empty")
    if _DEEP_KEY.search(text):
        raise too_deep
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        parts = _SYNTAX_ERROR.fullmatch(str(error))
        if parts is None:
            raise InputError("not valid TOML: a number is too long") from None
        cause = parts["cause"][0].lower() + parts["cause"][1:200]
        if cause == "invalid value" or cause.startswith("expected newline"):
            cause += '; text and dates go between straight quotation marks, "like this"'
        elif cause.startswith(("cannot overwrite", "duplicate inline")):
            cause += f"; each key is given once, and {TRANSLATION_ADVICE}"
        raise InputError(f"not valid TOML: {cause}", place=parts["place"]) from None


def key_of(spelled: str) -> str:
    key = fold_heading(spelled).replace(" ", "_")
    return _SYNONYMS.get(key, key)


def read_members(table: dict[str, Any], types: Mapping[str, Any], place: str) -> dict[str, Any]:
    """An unknown key is refused: a misspelt "seats" would otherwise change the election."""
    table, members = take_translations(table, types, place)
    for spelled, value in table.items():
        key = key_of(spelled)
        if key not in types:
            hint = _where_it_belongs(key, types) or suggestion(spelled, types)
            raise InputError(f"unknown key {quote(spelled)}{hint}", place=place)
        if key in members:
            raise InputError(f"{key!r} is given twice", place=place)
        where = f"{place}, {key}" if place else key
        members[key] = validate(_as_meant(key, value, where), types[key], where, typed_by_hand=True)
    return members


def _where_it_belongs(key: str, types: Mapping[str, Any]) -> str:
    """In TOML, a key belongs to the last heading above it."""
    if types is _CANDIDATE and key in _CONTEST:
        return "; put it above the contest's first candidate"
    if types is _CONTEST and key in _CANDIDATE:
        return f'; write the candidate like {{ name = "Ann", {key} = "..." }}'
    if types is _CONTEST and key in ELECTION_KEYS:
        return "; put it above the first contest"
    return ""


def _as_meant(key: str, value: Any, place: str) -> Any:
    if key == "turnout" and type(value) is int:
        return str(value)
    if key in _ADVICE and type(value) in (int, float):
        raise InputError(f"a bare number is unclear; {_ADVICE[key]}", place=place)
    if key in ("contests", "items", "candidates") and isinstance(value, dict):
        return [value]
    if key == "languages" and isinstance(value, str):
        return [name.strip() for name in re.split("[,;]", value) if name.strip()]
    if key == "groups":
        if isinstance(value, str) and re.search("[,;]", value):
            cause = 'it is not clear how many groups these are; list them like ["North", "South"]'
            raise InputError(cause, place=place)
        names = value if isinstance(value, list) else [value]
        return [str(name) if type(name) is int else name for name in names]
    return value.isoformat() if isinstance(value, date | time) else value
