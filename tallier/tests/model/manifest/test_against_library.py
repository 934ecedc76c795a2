"""Any manifest gets the hashes, the placeholders and the dates that electionguard gives it."""

import json
import subprocess
import sys
from datetime import UTC, datetime, timedelta, timezone
from itertools import count

import pytest
from helpers.manifest_documents import load_document, town_document
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ballotmesh.model.manifest import parse_manifest, schema
from ballotmesh.suites.standard.reference import electionguard

library = electionguard.manifest

words = st.sampled_from(["", "null", "a|b", "Zoë", "議長"]) | st.text(max_size=4)
orders = st.integers(0, 40)


def one_of(enumeration):
    return st.sampled_from([member.value for member in enumeration])


def entries(required=None, **optional):
    """Each optional member is absent, null or given."""
    nullable = {key: st.none() | member for key, member in optional.items()}
    return st.fixed_dictionaries(required or {}, optional=nullable)


def few(items, least=0):
    return st.lists(items, min_size=least, max_size=3)


def with_ids(items, least=0):
    return few(items, least).map(
        lambda listed: [entry | {"object_id": f"é{n}"} for n, entry in enumerate(listed)]
    )


texts = entries(text=few(entries({"value": words}, language=st.sampled_from(["", "en", "fr"]))))
annotated = few(entries(annotation=words, value=words))
contacts = entries(address_line=few(words), email=annotated, phone=annotated, name=words)
offsets = st.integers(-48, 56).map(lambda quarters: timezone(timedelta(minutes=15 * quarters)))
moments = st.datetimes(datetime(900, 1, 1), datetime(9998, 1, 1), timezones=st.none() | offsets)
dates = st.builds(
    lambda moment, spell: spell(moment),
    moments,
    st.sampled_from(
        [datetime.isoformat, "{:%Y-%m-%dT%H:%M:%SZ}".format, "{:%d %B %Y %H:%M %z}".format]
    ),
)
contests = entries(
    {
        "sequence_order": orders,
        "electoral_district_id": words,
        "vote_variation": one_of(library.VoteVariationType),
        "number_elected": st.integers(0, 2),
        "name": words,
        "ballot_selections": with_ids(
            entries({"sequence_order": orders, "candidate_id": words}), least=2
        ),
    },
    votes_allowed=st.integers(0, 3),
    ballot_title=texts,
    ballot_subtitle=texts,
)
units = entries(
    {"name": words, "type": one_of(library.ReportingUnitType)}, contact_information=contacts
)
styles = entries(geopolitical_unit_ids=few(words), party_ids=few(words), image_uri=words)
documents = entries(
    {
        "election_scope_id": words,
        "spec_version": st.just("1.0"),
        "type": one_of(library.ElectionType),
        "start_date": dates,
        "end_date": dates,
        "geopolitical_units": with_ids(units),
        "contests": with_ids(contests, least=1),
        "ballot_styles": with_ids(styles, least=1),
    },
    parties=with_ids(entries(name=texts, abbreviation=words, color=words, logo_uri=words)),
    candidates=with_ids(entries(name=texts, party_id=words, is_write_in=st.booleans())),
    name=texts,
    contact_information=contacts,
)


def without_nulls(value):
    """The library refuses null for some of the members that may be absent."""
    if isinstance(value, dict):
        return {key: without_nulls(member) for key, member in value.items() if member is not None}
    return list(map(without_nulls, value)) if isinstance(value, list) else value


def read_by_library(document):
    complete = {"parties": [], "candidates": []} | without_nulls(document)
    return electionguard.serialize.from_raw(library.Manifest, json.dumps(complete))


def require_agreement(document):
    ours = parse_manifest(json.dumps(document).encode(), "record")
    theirs = read_by_library(document)
    assert ours.hash == int(theirs.crypto_hash())
    by_id = {each.object_id: each for each in library.InternalManifest(theirs).contests}
    assert {each.id for each in ours.contests} == set(by_id)
    for our in ours.contests:
        their = by_id[our.id]
        assert our.description_hash == int(their.crypto_hash())
        in_order = sorted(their.ballot_selections, key=lambda each: each.sequence_order)
        assert [
            (each.id, each.sequence_order, each.description_hash)
            for each in our.selections + our.placeholders
        ] == [
            (each.object_id, each.sequence_order, int(each.crypto_hash()))
            for each in in_order + their.placeholder_selections
        ]
    return ours


@settings(
    max_examples=200,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
@given(documents)
def test_any_manifest_hashes_as_in_the_library(document):
    require_agreement(document)


PARTS = {
    "selection": lambda theirs: theirs.contests[0].ballot_selections[0],
    "contest": lambda theirs: theirs.contests[0],
    "text": lambda theirs: theirs.name,
    "manifest": lambda theirs: theirs,
}


@pytest.mark.parametrize("part", PARTS.values(), ids=PARTS)
def test_a_hash_with_a_leading_zero_byte_is_hashed_as_in_the_library(part):
    document = town_document()
    theirs = read_by_library(document)
    selection, title = theirs.contests[0].ballot_selections[0], theirs.name.text[0]
    for number in count():
        selection.candidate_id = title.value = str(number)
        if int(part(theirs).crypto_hash()) < 2**248:
            break
    document["contests"][0]["ballot_selections"][0]["candidate_id"] = str(number)
    document["name"]["text"][0]["value"] = str(number)
    require_agreement(document)


@pytest.mark.parametrize(
    "spelled", ["2031-05-13T06:00:00Z", "2031-05-13 06:00", "2031-05-13T08:00:00.9+02:00"]
)
def test_a_date_is_read_as_in_the_library(spelled):
    manifest = require_agreement(town_document() | {"start_date": spelled})
    assert manifest.start == datetime(2031, 5, 13, 6, tzinfo=UTC)


def test_the_enumerations_are_the_librarys():
    ours = (schema.ElectionType, schema.UnitType, schema.VoteVariation)
    theirs = (library.ElectionType, library.ReportingUnitType, library.VoteVariationType)
    assert [list(each) for each in ours] == [[member.name for member in each] for each in theirs]


def test_reading_a_normalised_manifest_imports_no_slow_library(tmp_path):
    script = (
        "import sys; from ballotmesh.model.manifest import parse_manifest;"
        "print(len(parse_manifest(sys.stdin.buffer.read(), '').contests), *sys.modules)"
    )
    data = load_document(tmp_path, town_document()).file_bytes
    printed = subprocess.check_output([sys.executable, "-c", script], input=data).decode().split()
    assert printed[0] == "3"
    assert {"electionguard", "dacite", "dateutil", "tomli_w"}.isdisjoint(printed)
