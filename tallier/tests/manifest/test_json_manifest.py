import json
from datetime import UTC, datetime

import pytest
from manifest_documents import load_document, town_document

from ballotmesh.errors import InputError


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


def test_an_error_names_the_file_the_place_and_the_nearest_match(tmp_path):
    document = town_document()
    document["contests"][2]["electoral_district_id"] = "harbor"
    with pytest.raises(InputError) as refusal:
        load_document(tmp_path, document)
    assert str(refusal.value) == (
        f"{tmp_path / 'manifest.json'}: contests[2].electoral_district_id:"
        " no unit has the id 'harbor'; did you mean 'harbour'?"
    )
