"""The file in which an officer prepares a meeting's items. Each item becomes one poll."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ballotmesh.model.manifest.draft import Draft, draft_around
from ballotmesh.model.manifest.draft_file import (
    ELECTION_KEYS,
    contest_of,
    draft_of,
    key_of,
    parse_toml,
    read_head,
    read_members,
)
from ballotmesh.model.manifest.languages import read_languages
from ballotmesh.support import limits
from ballotmesh.support.errors import InputError, reading
from ballotmesh.support.schema import Text
from ballotmesh.support.textfile import read_text

_AGENDA_KEYS = {
    "version": int,
    "title": Text,
    "groups": list[Text],
    "languages": list[Text],
    "items": list[dict[str, Any]],
}
_BALLOT_KEYS = {key: kind for key, kind in ELECTION_KEYS.items() if key != "version"}


@dataclass(frozen=True)
class Agenda:
    # The meeting's, or empty.
    title: str
    # None has a problem.
    items: tuple[Draft, ...]


def load_agenda(path: Path | str) -> Agenda:
    """A short election file is an agenda of one item."""
    text = read_text(Path(path), limits.MAX_TOML_BYTES)
    with reading(path):
        table = parse_toml(text)
        if "contests" in map(key_of, table) and "items" not in map(key_of, table):
            ballot = draft_of(read_head(table, ELECTION_KEYS))
            ballot.to_manifest()
            return Agenda(ballot.title, (ballot,))
        if "contests" in map(key_of, table):
            raise InputError("an item's contests go under [[items.contests]]", place="contests")
        head = read_head(table, _AGENDA_KEYS)
        entries = head.get("items", [])
        read_languages(head.get("languages", []), "languages")
        if len(entries) > limits.MAX_AGENDA_ITEMS:
            raise InputError(f"there may be at most {limits.MAX_AGENDA_ITEMS} items", place="items")
        items = [_item(entry, f"item {at}", head) for at, entry in enumerate(entries, 1)]
        return Agenda(head.get("title", ""), tuple(items))


def _item(table: dict[str, Any], place: str, head: dict[str, Any]) -> Draft:
    """It has one contest's keys, or a whole ballot's. The agenda's `head` has its defaults."""
    is_ballot = not {"contests", "title"}.isdisjoint(map(key_of, table))
    if is_ballot:
        if "contests" not in map(key_of, table):
            cause = "a 'title' goes with several [[items.contests]]; one contest has a 'name'"
            raise InputError(cause, place=place)
        draft = draft_of(read_members(table, _BALLOT_KEYS, place), f"{place}, ")
    else:
        contest = contest_of(table, place)
        for problem in contest.problems(place):
            raise problem
        draft = draft_around(contest)
    draft.groups = draft.groups or list(head.get("groups", ()))
    if not draft.languages:
        draft.languages = list(head.get("languages", ()))
        draft.words = head.get("words", {}) | draft.words
    try:
        draft.to_manifest()
    except InputError as problem:
        within = problem.place if is_ballot else problem.place.removeprefix("contest 1, ")
        # A lone contest's name is its ballot's title too.
        within = within if is_ballot else within.replace("title_", "name_")
        raise InputError(problem.cause, place=f"{place}, {within}".removesuffix(", ")) from None
    return draft
