"""Checks the manifest of a new election, and puts it in a form that all verifiers read alike."""

import json
from collections.abc import Collection
from datetime import UTC
from itertools import product
from operator import attrgetter
from pathlib import Path
from typing import Any

import msgspec

from ballotmesh.model.manifest.dates import END_OF_DAY, read_date, write_date
from ballotmesh.model.manifest.languages import normalise_languages
from ballotmesh.model.manifest.model import HALF, RANKED_METHODS, Contest, Manifest
from ballotmesh.model.manifest.parsing import parse_manifest
from ballotmesh.model.manifest.schema import (
    GROUP_KEY,
    LANGUAGES_KEY,
    METHOD_KEY,
    NAMES_KEY,
    ROLE_KEY,
    SEATS_KEY,
    STATEMENT_KEY,
    THRESHOLD_KEY,
    TRANSLATED_NAME_KEY,
    TRANSLATED_STATEMENT_KEY,
    TURNOUT_KEY,
    ContestEntry,
    Document,
)
from ballotmesh.model.manifest.selection_roles import Choice, doubts_about
from ballotmesh.model.manifest.structure import (
    check_structure,
    require_distinct,
    require_range,
    threshold_of,
    turnout_of,
)
from ballotmesh.model.manifest.translation_checks import faults
from ballotmesh.support.errors import InputError, reading
from ballotmesh.support.schema import check_id, validate
from ballotmesh.support.spelling import quote, suggestion

_SUMMABLE = ("one_of_m", "approval", "majority", "n_of_m", "plurality", "super_majority")
_LISTS_WITH_IDS = ("geopolitical_units", "parties", "candidates", "contests", "ballot_styles")
# Written only where they say something, so that a plain manifest has none of them.
_OWN_KEYS = {
    "candidates": (STATEMENT_KEY, TRANSLATED_STATEMENT_KEY),
    "contests": (SEATS_KEY, THRESHOLD_KEY, TURNOUT_KEY, METHOD_KEY, NAMES_KEY, TRANSLATED_NAME_KEY),
    "ballot_styles": (GROUP_KEY,),
}


def normalise(value: Any, source: Path | str) -> Manifest:
    with reading(source):
        first = value[0] if isinstance(value, list) and value else value
        if isinstance(first, dict) and "style_id" in first and "election_scope_id" not in first:
            raise InputError("holds ballots, but the election's manifest is expected here")
        document = validate(value, Document, typed_by_hand=True)
        check_structure(document)
        _check_ids(document)
        _check_references(document)
        _normalise_dates(document)
        normalise_languages(document)
        for index, contest in enumerate(document.contests):
            _normalise_contest(contest, f"contests[{index}]")
            _normalise_threshold(contest, f"contests[{index}]")
            if turnout := turnout_of(contest):
                contest.turnout = turnout.text
    document.spec_version = "1.0"
    document.contests.sort(key=attrgetter("sequence_order"))
    manifest = parse_manifest(_file_bytes(document), source)
    for entry, parsed in zip(document.contests, manifest.contests, strict=True):
        _check_roles(entry, parsed, source)
    for cause in faults(manifest):
        raise InputError(cause, source)
    return manifest


def is_stored_as(manifest: Manifest, stored: bytes) -> bool:
    """Whether `stored` is the same ballot. One from 0.1.0 does not list its languages."""
    if stored == manifest.file_bytes:
        return True
    try:
        return normalise(json.loads(stored), "").file_bytes == manifest.file_bytes
    except InputError:
        return False


def _check_roles(entry: ContestEntry, contest: Contest, source: Path | str) -> None:
    entries = {each.object_id: each for each in entry.ballot_selections}
    choices = [
        Choice(one.name, one.is_write_in, entries[one.id].role, entries[one.id].candidate_id)
        for one in contest.selections
    ]
    choices += [Choice("Write-in", True)] * contest.written_names
    example = f'"{ROLE_KEY}": "abstain" or "candidate" in its selection'
    for _, cause in doubts_about(choices, contest, example):
        raise InputError(cause, source, f"contest {quote(contest.id)}")


def _file_bytes(document: Document) -> bytes:
    members = msgspec.to_builtins(document)
    for name, keys in _OWN_KEYS.items():
        for entry, key in product(members[name], keys):
            if not entry[key]:
                del entry[key]
    if not document.languages:
        del members[LANGUAGES_KEY]
    # ASCII, so that a reader which assumes another encoding still gets the same hashes.
    return json.dumps(members, indent=1).encode("ascii") + b"\n"


def _check_ids(document: Document) -> None:
    check_id(document.election_scope_id, "election_scope_id")
    lists = {key: getattr(document, key) for key in _LISTS_WITH_IDS}
    for index, contest in enumerate(document.contests):
        lists[f"contests[{index}].ballot_selections"] = contest.ballot_selections
    for place, entries in lists.items():
        require_distinct(entries, "object_id", place)
        for index, entry in enumerate(entries):
            check_id(entry.object_id, f"{place}[{index}].object_id")
    require_distinct(document.contests, "sequence_order", "contests")


def _check_references(document: Document) -> None:
    # A selection may name no listed candidate, as in the library's own samples: it shows its id.
    units = dict.fromkeys(unit.object_id for unit in document.geopolitical_units)
    parties = dict.fromkeys(party.object_id for party in document.parties or ())
    for index, candidate in enumerate(document.candidates or ()):
        _require_known(candidate.party_id, parties, "party", f"candidates[{index}].party_id")
    units_on_ballots = set()
    for index, style in enumerate(document.ballot_styles):
        for unit in style.geopolitical_unit_ids or ():
            _require_known(unit, units, "unit", f"ballot_styles[{index}].geopolitical_unit_ids")
            units_on_ballots.add(unit)
    for index, contest in enumerate(document.contests):
        place = f"contests[{index}]"
        unit = contest.electoral_district_id
        _require_known(unit, units, "unit", f"{place}.electoral_district_id")
        if unit not in units_on_ballots:
            cause = f"nobody could vote in it: no ballot style has the unit {quote(unit)}"
            raise InputError(cause, place=place)
    units_with_contests = {contest.electoral_district_id for contest in document.contests}
    for index, style in enumerate(document.ballot_styles):
        if units_with_contests.isdisjoint(style.geopolitical_unit_ids or ()):
            raise InputError("this ballot style has no contests", place=f"ballot_styles[{index}]")


def _require_known(object_id: str | None, known: Collection[str], kind: str, place: str) -> None:
    if object_id is not None and object_id not in known:
        cause = f"no {kind} has the id {quote(object_id)}{suggestion(object_id, known)}"
        raise InputError(cause, place=place)


def _normalise_dates(document: Document) -> None:
    # As in ElectionGuard, a manifest's time without an offset is UTC.
    start = read_date(document.start_date, "start_date", zone=UTC)
    end = read_date(document.end_date, "end_date", END_OF_DAY, UTC)
    if end < start:
        raise InputError("the election ends before it starts", place="end_date")
    document.start_date, document.end_date = write_date(start), write_date(end)


def _normalise_contest(contest: ContestEntry, place: str) -> None:
    selections, variation = contest.ballot_selections, contest.vote_variation.value
    if contest.method and variation != "rcv":
        raise InputError(f"must be 'rcv' with {METHOD_KEY}", place=f"{place}.vote_variation")
    if not contest.method and variation not in _SUMMABLE:
        raise InputError(
            f"{variation!r} voting cannot be counted by adding up encrypted marks;"
            f" use one of {', '.join(_SUMMABLE)}, or 'rcv' with a \"{METHOD_KEY}\" of"
            f" {', '.join(RANKED_METHODS)}",
            place=f"{place}.vote_variation",
        )
    for key in ("sequence_order", "candidate_id"):
        require_distinct(selections, key, f"{place}.ballot_selections")
    require_range(contest.number_elected, 1, len(selections), f"{place}.number_elected")
    require_range(contest.votes_allowed, 1, len(selections), f"{place}.votes_allowed")
    selections.sort(key=attrgetter("sequence_order"))

    # The library proves a ballot against number_elected, other verifiers against votes_allowed.
    seats = contest.seats or contest.number_elected
    usual_limit = len(selections) if variation in ("approval", "rcv") else contest.number_elected
    limit = contest.votes_allowed or usual_limit
    contest.number_elected = contest.votes_allowed = limit
    contest.seats = None if seats == limit else seats


def _normalise_threshold(contest: ContestEntry, place: str) -> None:
    threshold, variation = threshold_of(contest, place), contest.vote_variation.value
    if threshold is None:
        if variation == "super_majority":
            raise InputError(
                f"{quote(contest.name)} needs a super-majority, and states no threshold;"
                f' add one to the contest, like "{THRESHOLD_KEY}": "2/3"',
                place=place,
            )
        return
    if variation in ("majority", "super_majority") and threshold.share <= HALF:
        cause = f"must be more than half in a {variation!r} contest"
        raise InputError(cause, place=f"{place}.{THRESHOLD_KEY}")
    contest.threshold = threshold.text
