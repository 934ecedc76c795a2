"""Reads a manifest as it stands. Only what would leave a ballot's meaning open is refused."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

import dateutil.parser

from ballotmesh.model.manifest.dates import NO_END, NO_START, in_utc
from ballotmesh.model.manifest.model import Contest, Manifest, Method, Selection, Style, Threshold
from ballotmesh.model.manifest.roles import roles_of
from ballotmesh.model.manifest.schema import MANIFEST, SEATS_KEY, THRESHOLD_KEY
from ballotmesh.model.manifest.thresholds import read_threshold
from ballotmesh.suites.standard.reference import electionguard, require_standard_group
from ballotmesh.support import limits
from ballotmesh.support.errors import InputError, reading
from ballotmesh.support.jsonfile import parse_json
from ballotmesh.support.shapes import conform
from ballotmesh.support.spelling import fold, quote, tidy

_METHODS = {
    **dict.fromkeys(("one_of_m", "n_of_m", "approval", "plurality"), Method.PLURALITY),
    "majority": Method.MAJORITY,
    "super_majority": Method.SUPER_MAJORITY,
}


def parse(data: bytes, source: Path | str) -> Manifest:
    require_standard_group()
    with reading(source):
        value = parse_json(data, source, limits.MAX_MANIFEST_BYTES, limits.MAX_MANIFEST_VALUES)
        document = conform(value, MANIFEST)
        check_structure(document)
        start, end = _date(document, "start_date"), _date(document, "end_date")
        # The version is in no hash, and the library knows only two spellings of it.
        described = electionguard.serialize.from_raw(
            electionguard.manifest.Manifest, json.dumps(document | {"spec_version": "1.0"})
        )
    internal = electionguard.manifest.InternalManifest(described)
    candidates = {candidate.object_id: candidate for candidate in described.candidates}
    parties = {
        party.object_id: tidy(_wording(party.name) or party.abbreviation or "")
        for party in described.parties
    }
    in_order = sorted(
        zip(internal.contests, document["contests"], strict=True),
        key=lambda pair: pair[0].sequence_order,
    )
    contests = [
        (contest.electoral_district_id, _contest(contest, entry, candidates, parties))
        for contest, entry in in_order
    ]
    return Manifest(
        file_bytes=data,
        hash=int(internal.manifest_hash),
        scope_id=described.election_scope_id,
        title=_wording(described.name) or described.election_scope_id,
        contests=tuple(contest for _, contest in contests),
        styles={style.object_id: _style(style, contests) for style in described.ballot_styles},
        start=None if start == NO_START else start,
        end=None if end == NO_END else end,
    )


def check_structure(document: dict[str, Any]) -> None:
    """Bounds the work that a manifest can cause, and requires that each id means one thing."""
    contests, styles = document["contests"], document["ballot_styles"]
    selection_count = sum(len(contest["ballot_selections"]) for contest in contests)
    _require_count(len(contests), limits.MAX_CONTESTS, "contests", "contests")
    _require_count(selection_count, limits.MAX_SELECTIONS, "selections", "contests")
    _require_count(len(styles), limits.MAX_STYLES, "ballot styles", "ballot_styles")
    require_distinct(contests, "object_id", "contests")
    require_distinct(styles, "object_id", "ballot_styles")
    for index, contest in enumerate(contests):
        _check_contest(contest, f"contests[{index}]")


def _check_contest(contest: dict[str, Any], place: str) -> None:
    selections, selections_place = contest["ballot_selections"], f"{place}.ballot_selections"
    most = limits.MAX_SELECTIONS_IN_CONTEST
    _require_count(len(selections), most, "selections", selections_place)
    require_distinct(selections, "object_id", selections_place)
    require_range(contest, "sequence_order", 0, limits.MAX_SEQUENCE_ORDER, place)
    require_range(contest, "number_elected", 0, len(selections), place)
    require_range(contest, SEATS_KEY, 1, len(selections), place)
    threshold_of(contest, place)
    last = max(selection["sequence_order"] for selection in selections)
    reserved = {
        f"{contest['object_id']}-{last + 1 + offset}-placeholder"
        for offset in range(len(selections))
    }
    for index, selection in enumerate(selections):
        where = f"{selections_place}[{index}]"
        require_range(selection, "sequence_order", 0, limits.MAX_SEQUENCE_ORDER, where)
        if selection["object_id"] in reserved:
            cause = f"{quote(selection['object_id'])} is the id of one of the placeholders"
            raise InputError(cause, place=f"{where}.object_id")


def threshold_of(contest: dict[str, Any], place: str = "") -> Threshold | None:
    text = contest[THRESHOLD_KEY]
    return None if text is None else read_threshold(text, f"{place}.{THRESHOLD_KEY}")


def _require_count(count: int, most: int, things: str, place: str) -> None:
    if count == 0:
        raise InputError(f"there are no {things}", place=place)
    if count > most:
        raise InputError(f"{count:,} {things} are more than the limit of {most:,}", place=place)


def require_range(entry: dict[str, Any], key: str, least: int, most: int, place: str) -> None:
    if entry[key] is not None and not least <= entry[key] <= most:
        cause = f"must be from {least} to {most:,}, but is {str(entry[key])[:20]}"
        raise InputError(cause, place=f"{place}.{key}")


def require_distinct(entries: Iterable[dict[str, Any]], key: str, place: str) -> None:
    first_at: dict[object, int] = {}
    for index, entry in enumerate(entries):
        if (first := first_at.setdefault(entry[key], index)) != index:
            shown = quote(entry[key]) if isinstance(entry[key], str) else entry[key]
            cause = f"{shown} is already used by {place}[{first}]"
            raise InputError(cause, place=f"{place}[{index}].{key}")


def _date(document: dict[str, Any], key: str) -> datetime:
    try:
        return in_utc(dateutil.parser.parse(document[key]))
    except (ValueError, ArithmeticError):
        raise InputError(f"{quote(document[key])} is not a date", place=key) from None


def _wording(text: Any) -> str:
    """The first language's wording: the one that the election's author put first."""
    return next((entry.value for entry in text.text if entry.value.strip()), "") if text else ""


def _style(described: Any, contests: list[tuple[str, Contest]]) -> Style:
    units = set(described.geopolitical_unit_ids or ())
    return Style(described.object_id, tuple(contest for unit, contest in contests if unit in units))


def _contest(
    described: Any, entry: dict[str, Any], candidates: Mapping[str, Any], parties: Mapping[str, str]
) -> Contest:
    title, subtitle = _wording(described.ballot_title), _wording(described.ballot_subtitle)
    name = described.name or title or described.object_id
    seats = entry[SEATS_KEY] or described.number_elected
    return Contest(
        id=described.object_id,
        sequence_order=described.sequence_order,
        description_hash=int(described.crypto_hash()),
        name=name,
        seats=seats,
        limit=described.number_elected,
        selections=_selections(described.ballot_selections, seats, candidates, parties),
        placeholders=tuple(
            Selection(each.object_id, each.sequence_order, int(each.crypto_hash()), "", True)
            for each in described.placeholder_selections
        ),
        title="" if fold(title) == fold(name) else tidy(title),
        subtitle="" if fold(subtitle) in (fold(name), fold(title)) else tidy(subtitle),
        method=_METHODS.get(entry["vote_variation"], Method.OTHER),
        threshold=threshold_of(entry),
    )


def _selections(
    described: list[Any], seats: int, candidates: Mapping[str, Any], parties: Mapping[str, str]
) -> tuple[Selection, ...]:
    described = sorted(described, key=lambda entry: entry.sequence_order)
    selections = [
        _selection(entry, candidates.get(entry.candidate_id), parties) for entry in described
    ]
    choices = [
        (entry.candidate_id, selection.name, selection.is_write_in)
        for entry, selection in zip(described, selections, strict=True)
    ]
    nameless = [index for index, selection in enumerate(selections) if not selection.name]
    for line, index in enumerate(nameless, 1):
        name = "Write-in" if len(nameless) == 1 else f"Write-in {line}"
        selections[index] = replace(selections[index], name=name)
    labels = Counter(fold(selection.label) for selection in selections)
    return tuple(
        replace(selection, role=role, has_namesake=labels[fold(selection.label)] > 1)
        for selection, role in zip(selections, roles_of(choices, seats), strict=True)
    )


def _selection(described: Any, candidate: Any, parties: Mapping[str, str]) -> Selection:
    """A write-in line may be left without a name."""
    is_write_in = bool(candidate and candidate.is_write_in)
    name = _wording(candidate.name) if candidate else ""
    return Selection(
        id=described.object_id,
        sequence_order=described.sequence_order,
        description_hash=int(described.crypto_hash()),
        name=name if name or is_write_in else described.candidate_id or described.object_id,
        is_write_in=is_write_in,
        party=parties.get(candidate.party_id, "") if candidate else "",
    )
