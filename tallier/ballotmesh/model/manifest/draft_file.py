"""The short TOML file that holds a draft."""

import re
from collections.abc import Mapping
from datetime import date, time
from pathlib import Path
from typing import Any

from ballotmesh.model.manifest.draft import Draft, DraftContest
from ballotmesh.model.manifest.model import Role
from ballotmesh.model.manifest.thresholds import THRESHOLD_ADVICE
from ballotmesh.support import limits
from ballotmesh.support.errors import InputError, reading
from ballotmesh.support.files import write_durably
from ballotmesh.support.schema import Text, validate
from ballotmesh.support.spelling import fold_heading, quote, suggestion
from ballotmesh.support.textfile import read_text

_VERSION = 1
# Text pasted from a web page has these where it shows spaces.
_NO_BREAK_SPACE = "\xa0"
_ELECTION = {
    "version": int,
    "title": Text,
    "start": Text,
    "end": Text,
    "contests": list[dict[str, Any]],
}
_CONTEST = {
    "id": Text,
    "name": Text,
    "text": Text,
    "motion": bool,
    "threshold": Text,
    "seats": int,
    "marks": int,
    "write_in": bool,
    "candidates": list[Text],
    "roles": dict[str, Role],
}
_SYNONYMS = {"contest": "contests", "start_date": "start", "end_date": "end"}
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
        election = _members(_parse_toml(text.replace(_NO_BREAK_SPACE, " ")), _ELECTION, "")
        if election.pop("version", _VERSION) != _VERSION:
            raise InputError(f"this program reads only version {_VERSION}", place="version")
        contests = [
            DraftContest(**_members(entry, _CONTEST, f"contest {number}"))
            for number, entry in enumerate(election.pop("contests", []), 1)
        ]
        return Draft(**election, contests=contests)


def save_draft(draft: Draft, path: Path | str) -> None:
    """Replaces the file whole or not at all."""
    try:
        write_durably(Path(path), _as_toml(draft).encode(errors="replace"))
    except OSError as error:
        raise InputError(f"cannot be written: {(error.strerror or '').lower()}", path) from None


def _as_toml(draft: Draft) -> str:
    import tomli_w

    head = {"version": _VERSION, "title": draft.title}
    head |= {key: text for key, text in (("start", draft.start), ("end", draft.end)) if text}
    parts = [tomli_w.dumps(head)]
    for contest in draft.contests:
        members = {key: getattr(contest, key) for key in _CONTEST if key != "roles"}
        unused = ("seats", "candidates") if contest.motion else ()
        for key in ("id", "text", "motion", "threshold", "marks", "write_in", *unused):
            if members[key] == getattr(DraftContest(), key):
                del members[key]
        roles = ("roles." + tomli_w.dumps({name: role}) for name, role in contest.roles.items())
        parts.append("[[contests]]\n" + tomli_w.dumps(members) + "".join(roles))
    return "\n".join(parts)


def _parse_toml(text: str) -> dict[str, Any]:
    import tomllib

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
        raise InputError(f"not valid TOML: {cause}", place=parts["place"]) from None


def _members(table: dict[str, Any], types: Mapping[str, Any], place: str) -> dict[str, Any]:
    """An unknown key is refused: a misspelt "seats" would otherwise change the election."""
    members: dict[str, Any] = {}
    for spelled, value in table.items():
        key = fold_heading(spelled).replace(" ", "_")
        key = _SYNONYMS.get(key, key)
        if key not in types:
            above = place and key in _ELECTION
            hint = "; put it above the first contest" if above else suggestion(spelled, types)
            raise InputError(f"unknown key {quote(spelled)}{hint}", place=place)
        if key in members:
            raise InputError(f"{key!r} is given twice", place=place)
        if key == "contests" and isinstance(value, dict):
            value = [value]
        where = f"{place}, {key}" if place else key
        if key == "threshold" and type(value) in (int, float):
            raise InputError(f"a bare number is unclear; {THRESHOLD_ADVICE}", place=where)
        value = value.isoformat() if isinstance(value, date | time) else value
        members[key] = validate(value, types[key], where, typed_by_hand=True)
    return members
