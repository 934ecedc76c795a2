import hashlib
import json
from datetime import UTC, datetime

import pytest
from helpers.manifest_documents import contest, load_document, town_document

from ballotmesh.model.imports import plain_totals
from ballotmesh.model.manifest import PlainBallot, load_manifest, parse_manifest
from ballotmesh.suites.standard.reference import electionguard
from ballotmesh.support.errors import InputError


def test_a_manifest_gives_its_contests_styles_and_dates(tmp_path):
    manifest = load_document(tmp_path, town_document())
    assert manifest.title == "Town election"
    assert manifest.start == datetime(2031, 5, 24, 6, tzinfo=UTC)
    assert [(c.id, c.seats) for c in manifest.contests] == [
        ("mayor", 1),
        ("council", 2),
        ("pier", 1),
    ]
    assert [s.name for s in manifest.contests[0].selections] == ["Zoë Müller", "Seán O'Neill"]
    assert [c.id for c in manifest.styles["inland"].contests] == ["mayor", "council"]


def test_normalising_twice_changes_nothing(tmp_path):
    once = load_document(tmp_path, town_document())
    assert load_document(tmp_path, json.loads(once.file_bytes)) == once


def test_the_normalised_bytes_that_a_charter_binds_never_change(tmp_path):
    document = town_document() | {"contact_information": {"email": [{"value": "a"}]}}
    document["contests"][1].update(votes_allowed=3, ballotmesh_threshold="1/3")
    digest = hashlib.sha256(load_document(tmp_path, document).file_bytes).hexdigest()
    assert digest == "452e48c188dfe7b1416752a78606276d7e4f1b361decc9d7d3695f6b7f3ee2c3"


def test_an_error_names_the_file_the_place_and_the_nearest_match(tmp_path):
    document = town_document()
    document["contests"][2]["electoral_district_id"] = "harbor"
    with pytest.raises(InputError) as refusal:
        load_document(tmp_path, document)
    assert str(refusal.value) == (
        f"{tmp_path / 'manifest.json'}: contests[2].electoral_district_id:"
        " no unit has the id 'harbor'; did you mean 'harbour'?"
    )


def same_selection_id_twice(document):
    document["contests"][0] = contest("mayor", 0, ["yes", "no"])


def two_contests_with_one_name(document):
    document["contests"][1]["name"] = "Mayor"


def out_of_sequence_order(document):
    document["contests"].reverse()
    document["contests"][1]["ballot_selections"].reverse()


def party_without_a_name(document):
    del document["parties"][0]["name"]


def more_marks_than_seats(document):
    document["contests"][1]["votes_allowed"] = 3


@pytest.mark.parametrize(
    "bend",
    [
        same_selection_id_twice,
        two_contests_with_one_name,
        out_of_sequence_order,
        party_without_a_name,
        more_marks_than_seats,
    ],
)
def test_awkward_manifests_count_and_hash_as_the_library_reads_them(tmp_path, bend):
    document = town_document()
    bend(document)
    manifest = load_document(tmp_path, document)
    described = electionguard.serialize.from_raw(
        electionguard.manifest.Manifest, manifest.file_bytes
    )
    assert manifest.hash == int(described.crypto_hash())
    theirs = electionguard.manifest.InternalManifest(described).contests
    assert [c.id for c in manifest.contests] == ["mayor", "council", "pier"]
    for ours, their in zip(manifest.contests, theirs, strict=True):
        assert (ours.description_hash, ours.limit) == (
            int(their.crypto_hash()),
            their.votes_allowed,
        )
        assert [s.description_hash for s in ours.selections + ours.placeholders] == [
            int(s.crypto_hash()) for s in their.ballot_selections + their.placeholder_selections
        ]
    ballot = PlainBallot("b", "coast", {"council": {"bo"}, "pier": {"yes"}})
    totals = plain_totals(manifest, [ballot])
    assert [list(votes.values()) for votes in totals.values()] == [[0, 0], [0, 1, 0], [1, 0]]


def test_seats_survive_where_voters_have_more_marks(tmp_path):
    document = town_document()
    document["contests"][1].update(vote_variation="approval", votes_allowed=None)
    manifest = load_document(tmp_path, document)
    council = parse_manifest(manifest.file_bytes, "record").contests[1]
    assert (council.seats, council.limit, len(council.placeholders)) == (2, 3, 3)
    assert load_document(tmp_path, json.loads(manifest.file_bytes)) == manifest


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_encoding_and_order_of_keys_do_not_change_the_bytes(tmp_path, encoding):
    path = tmp_path / "saved.txt"
    path.write_text(json.dumps(town_document(), ensure_ascii=False, sort_keys=True), encoding)
    assert load_manifest(path).file_bytes == load_document(tmp_path, town_document()).file_bytes


REFUSED_CONTESTS = [
    ({"object_id": "council"}, "contests[1].object_id: 'council' is already used by contests[0]"),
    ({"object_id": "a\nb"}, "contests[0].object_id: the id 'a\\nb' has a control character"),
    ({"sequence_order": 1}, "contests[1].sequence_order: 1 is already used"),
    ({"number_elected": 0}, "contests[0].number_elected: must be from 1 to 2, but is 0"),
    ({"number_elected": 10**9}, "contests[0].number_elected: must be from"),
    ({"number_elected": 1.5}, "contests[0].number_elected: expected a whole number"),
    ({"votes_allowed": 3}, "contests[0].votes_allowed: must be from 1 to 2, but is 3"),
    ({"vote_variation": "rcv"}, "'rcv' voting cannot be counted by adding up"),
    ({"ballot_subtitel": {}}, "unknown key 'ballot_subtitel'; did you mean 'ballot_subtitle'?"),
    ({"ballot_selections": []}, "contests[0].ballot_selections: there are no selections"),
    (contest("mayor", 0, ["a", "a"]), "ballot_selections[1].object_id: 'a' is already used"),
    (contest("mayor", 0, ["a", "mayor-2-placeholder"]), "is the id of one of the placeholders"),
    (contest("mayor", 0, map(str, range(1_001))), "1,001 selections are more than the limit"),
    ({"name": "x" * 20_001}, "contests[0].name: is longer than the limit of 20,000"),
    ({"name": "x" * 2**23}, "is larger than the limit of 8,388,608 bytes"),
]


@pytest.mark.parametrize(("changes", "expected"), REFUSED_CONTESTS)
def test_an_unusable_contest_is_refused(tmp_path, changes, expected):
    document = town_document()
    document["contests"][0].update(changes)
    with pytest.raises(InputError) as refusal:
        load_document(tmp_path, document)
    assert expected in str(refusal.value)


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"candidates": [0] * 400_000}, "limit of 400,000 values"),
        ({"contests": []}, "there are no contests"),
        ({"contests": [contest(f"c{n}", n, "a") for n in range(1_001)]}, "limit of 1,000"),
        ({"ballot_styles": [{"object_id": "s"}]}, "nobody could vote in it"),
        ({"end_date": "2031-05-23"}, "end_date: the election ends before it starts"),
    ],
)
def test_an_unusable_election_is_refused(tmp_path, changes, expected):
    with pytest.raises(InputError, match=expected):
        load_document(tmp_path, town_document() | changes)
