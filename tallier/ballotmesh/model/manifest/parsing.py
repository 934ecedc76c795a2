"""Reads a manifest as it stands. Only what would leave a ballot's meaning open is refused."""

from collections.abc import Mapping, Sequence
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from ballotmesh.model.manifest.dates import NO_END, NO_START, read_record_date
from ballotmesh.model.manifest.languages import languages_of, stated, wordings_of
from ballotmesh.model.manifest.model import (
    Contest,
    Manifest,
    Method,
    Role,
    Selection,
    Style,
    told_apart,
)
from ballotmesh.model.manifest.schema import (
    Candidate,
    ContestEntry,
    Document,
    InternationalText,
    SelectionEntry,
    StyleEntry,
    Translation,
)
from ballotmesh.model.manifest.selection_roles import Choice, roles_of
from ballotmesh.model.manifest.structure import check_structure, threshold_of, turnout_of
from ballotmesh.model.manifest.wordings import Wording
from ballotmesh.support import limits
from ballotmesh.support.errors import reading
from ballotmesh.support.jsonfile import parse_json
from ballotmesh.support.language_tags import ENGLISH
from ballotmesh.support.schema import validate
from ballotmesh.support.spelling import fold, tidy, tidy_lines

_METHODS = {
    **dict.fromkeys(("one_of_m", "n_of_m", "approval", "plurality"), Method.PLURALITY),
    "majority": Method.MAJORITY,
    "super_majority": Method.SUPER_MAJORITY,
}


class _Shared(NamedTuple):
    """What the contests refer to. Candidates and parties are by their ids."""

    languages: tuple[str, ...]
    candidates: Mapping[str, Candidate]
    parties: Mapping[str, tuple[str, tuple[Wording, ...]]]


def parse_manifest(data: bytes, source: Path | str) -> Manifest:
    """The manifest exactly as it is, with the hashes that electionguard gives it."""
    with reading(source):
        value = parse_json(data, source, limits.MAX_MANIFEST_BYTES, limits.MAX_MANIFEST_VALUES)
        document = validate(value, Document)
        check_structure(document)
        start = read_record_date(document.start_date, "start_date")
        end = read_record_date(document.end_date, "end_date")
        languages = languages_of(document)
    candidates = {candidate.object_id: candidate for candidate in document.candidates or ()}
    parties = {
        party.object_id: (
            tidy(_wording(party.name) or party.abbreviation or ""),
            wordings_of("party", stated(party.name), languages, tidy),
        )
        for party in document.parties or ()
    }
    shared = _Shared(languages, candidates, parties)
    contests = [(one.electoral_district_id, _contest(one, shared)) for one in document.contests]
    hashes = [contest.description_hash.to_bytes(32) for _, contest in contests]
    contests.sort(key=lambda pair: pair[1].sequence_order)
    return Manifest(
        file_bytes=data,
        hash=int.from_bytes(document.hash(start, end, hashes)),
        title=_wording(document.name) or document.election_scope_id,
        contests=tuple(contest for _, contest in contests),
        styles={style.id: style for style in _styles(document.ballot_styles, contests)},
        start=None if start == NO_START else start,
        end=None if end == NO_END else end,
        states_groups=any(style.group for style in document.ballot_styles),
        languages=languages,
        language=languages[0],
        wordings=wordings_of("title", stated(document.name), languages),
    )


def _wording(text: InternationalText | None) -> str:
    """The first language's wording: the one that the election's author put first."""
    for translation in (text and text.text) or ():
        if translation.value.strip():
            return translation.value
    return ""


def _styles(entries: Sequence[StyleEntry], contests: list[tuple[str, Contest]]) -> list[Style]:
    """Where none of several styles names a group, each one's id is the name of its group."""
    on_ballots = []
    for entry in entries:
        units = set(entry.geopolitical_unit_ids or ())
        on_ballots.append(tuple(contest for unit, contest in contests if unit in units))
    by_id = sum(map(bool, on_ballots)) > 1 and not any(entry.group for entry in entries)
    return [
        Style(entry.object_id, on_ballot, entry.object_id if by_id else tidy(entry.group or ""))
        for entry, on_ballot in zip(entries, on_ballots, strict=True)
    ]


def _contest(entry: ContestEntry, shared: _Shared) -> Contest:
    title, subtitle = _wording(entry.ballot_title), _wording(entry.ballot_subtitle)
    name = entry.name or title or entry.object_id
    text = "" if fold(subtitle) in (fold(name), fold(title)) else tidy_lines(subtitle)
    seats = entry.seats or entry.number_elected
    selections = [_selection(each, shared) for each in entry.ballot_selections]
    choices = [
        Choice(selection.name, selection.is_write_in, each.role, each.candidate_id)
        for each, selection in zip(entry.ballot_selections, selections, strict=True)
    ]
    hashes = [selection.description_hash.to_bytes(32) for selection in selections]
    selections = [
        selection if role is Role.CANDIDATE else replace(selection, role=role)
        for selection, role in zip(
            selections, roles_of(choices, seats, entry.method is not None), strict=True
        )
    ]
    listed = [each for each in selections if not (entry.takes_names and each.is_write_in)]
    return Contest(
        id=entry.object_id,
        sequence_order=entry.sequence_order,
        description_hash=int.from_bytes(entry.hash(hashes)),
        name=name,
        seats=seats,
        limit=entry.number_elected,
        selections=_labelled(sorted(listed, key=attrgetter("sequence_order"))),
        placeholders=tuple(
            Selection(each.object_id, each.sequence_order, int.from_bytes(each.hash()), "", True)
            for each in entry.placeholders(0 if entry.is_mixed else entry.number_elected)
        ),
        title="" if fold(title) == fold(name) else tidy(title),
        text=text,
        method=Method(entry.method or _METHODS.get(entry.vote_variation, Method.OTHER)),
        threshold=threshold_of(entry),
        turnout=turnout_of(entry),
        name_lines=tuple(each.id for each in selections if entry.takes_names and each.is_write_in),
        languages=shared.languages,
        language=shared.languages[0],
        wordings=_contest_wordings(entry, name, bool(text), shared.languages),
    )


def _contest_wordings(
    entry: ContestEntry, name: str, has_text: bool, languages: Sequence[str]
) -> tuple[Wording, ...]:
    """A title that repeats the name translates the name too."""
    titles, texts = stated(entry.ballot_title), stated(entry.ballot_subtitle)
    is_title_name = bool(titles) and fold(titles[0].value) == fold(name)
    names = [Translation(name, languages[0]), *stated(entry.translated_name)]
    found = wordings_of("name", names + titles[1:] if is_title_name else names, languages)
    titles = _saying_more(titles, found) if is_title_name else titles
    found += wordings_of("title", titles, languages, tidy)
    texts = texts if has_text else _saying_more(texts, found)
    return found + wordings_of("text", texts, languages, tidy_lines)


def _saying_more(texts: Sequence[Translation], said: Sequence[Wording]) -> list[Translation]:
    """For a text that the main language leaves out. Each translation must repeat for itself.

    A browser may fold letters otherwise, and would then show voters one that no holder saw.
    """
    repeats = {(one.language, fold(one.text)) for one in said}
    more = [one for one in texts[1:] if (one.language, fold(one.value)) not in repeats]
    return [Translation("", ""), *more] if more else []


def _selection(entry: SelectionEntry, shared: _Shared) -> Selection:
    """A write-in line may be left without a name."""
    candidate = shared.candidates.get(entry.candidate_id) or Candidate(entry.candidate_id)
    languages, is_write_in = shared.languages, bool(candidate.is_write_in)
    name = _wording(candidate.name)
    party, wordings = (
        ("", ()) if candidate.party_id is None else shared.parties.get(candidate.party_id, ("", ()))
    )
    statement = tidy_lines(candidate.statement) if candidate.statement else ""
    if statement or candidate.translated_statement:
        statements = [Translation(statement, languages[0]), *stated(candidate.translated_statement)]
        wordings += wordings_of("statement", statements, languages, tidy_lines)
    name = name if name or is_write_in else entry.candidate_id or entry.object_id
    names = stated(candidate.name) or [Translation(name, languages[0])]
    return Selection(
        id=entry.object_id,
        sequence_order=entry.sequence_order,
        description_hash=int.from_bytes(entry.hash()),
        name=name,
        is_write_in=is_write_in,
        party=party,
        statement=statement,
        states_role=entry.role is not None,
        language=languages[0],
        wordings=(wordings_of("name", names, languages) if name else ()) + wordings,
    )


def _labelled(selections: list[Selection]) -> tuple[Selection, ...]:
    """Numbers the nameless write-in lines, and marks the selections that read alike."""
    nameless = [index for index, selection in enumerate(selections) if not selection.name]
    for line, index in enumerate(nameless, 1):
        name = "Write-in" if len(nameless) == 1 else f"Write-in {line}"
        wordings = (Wording("name", ENGLISH, name), *selections[index].wordings)
        selections[index] = replace(selections[index], name=name, wordings=wordings)
    return told_apart(selections)
