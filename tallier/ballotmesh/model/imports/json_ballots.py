"""Ballots in ElectionGuard's plaintext JSON."""

from collections.abc import Iterator
from typing import Any, TextIO

from msgspec import Struct

from ballotmesh.model.imports.json_stream import json_items
from ballotmesh.model.imports.marking import BallotNames, BallotRow
from ballotmesh.model.manifest import Contest, Manifest, PlainBallot
from ballotmesh.support.errors import InputError
from ballotmesh.support.schema import Text, check_id, validate
from ballotmesh.support.spelling import quote


class _Selection(Struct):
    """A write-in counts for its selection, and its text is dropped."""

    object_id: Text
    vote: int
    is_placeholder_selection: bool | None = None


class _Contest(Struct):
    object_id: Text
    ballot_selections: list[_Selection]


class _Ballot(Struct):
    object_id: Text
    style_id: Text
    contests: list[_Contest]


def json_ballots(text: TextIO, manifest: Manifest) -> Iterator[BallotRow]:
    names = BallotNames(manifest)
    for number, item in enumerate(json_items(text), 1):
        place = f"ballot {number}"
        try:
            ballot = _ballot(item, names)
        except InputError as error:
            where = f"{place}, {error.place}" if error.place else place
            raise InputError(error.cause, place=where) from None
        yield BallotRow(place, ballot)


def _ballot(item: Any, names: BallotNames) -> PlainBallot:
    if isinstance(item, dict) and "manifest_hash" in item:
        raise InputError("is already encrypted, but plaintext ballots are expected here")
    if isinstance(item, dict) and "election_scope_id" in item:
        raise InputError("is a manifest, but ballots are expected here")
    entry = validate(item, _Ballot, typed_by_hand=True)
    check_id(entry.object_id, "object_id")
    style = names.styles.find(entry.style_id, "style_id")
    marks: dict[str, frozenset[str]] = {}
    for index, contest_entry in enumerate(entry.contests):
        place = f"contests[{index}]"
        contest = names.contests.find(contest_entry.object_id, place)
        if contest.id in marks:
            raise InputError(f"the contest {quote(contest.id)} appears twice", place=place)
        marks[contest.id] = _marks(contest_entry.ballot_selections, contest, names, place)
        if marks[contest.id]:
            names.require_on_ballot(contest, style, place)
    return PlainBallot(
        entry.object_id, style.id, {key: marked for key, marked in marks.items() if marked}
    )


def _marks(
    entries: list[_Selection], contest: Contest, names: BallotNames, place: str
) -> frozenset[str]:
    for index, entry in enumerate(entries):
        if entry.vote not in (0, 1):
            raise InputError("must be 0 or 1", place=f"{place}.ballot_selections[{index}].vote")
    real = [entry for entry in entries if not entry.is_placeholder_selection]
    ids = names.distinct_selections(contest, (entry.object_id for entry in real), place)
    return frozenset(found for found, entry in zip(ids, real, strict=True) if entry.vote)
