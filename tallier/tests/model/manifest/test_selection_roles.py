import json

import pytest
from helpers.manifest_documents import load_document, text

from ballotmesh.model.manifest import load_draft, load_manifest, parse_manifest, save_draft
from ballotmesh.support.errors import InputError


@pytest.fixture
def load(tmp_path):
    def load(names, more=""):
        path = tmp_path / "election.toml"
        path.write_text(
            f'title="T"\n[[contests]]\nname="C"\ncandidates={json.dumps(names)}\n{more}'
        )
        return load_manifest(path)

    return load


def roles(manifest):
    recorded = parse_manifest(manifest.file_bytes, "a record")
    return [selection.role for selection in recorded.contests[0].selections]


ABSTENTIONS = (
    "C. Abstain|3) Abstain|(c) Blank|Blank|[BLANK]|No preference|I wish to abstain|Abstain*"
    "|Enthalten|Prefer not to vote|Option C: Abstention|-- Abstain --"
)


@pytest.mark.parametrize("name", ABSTENTIONS.split("|"))
def test_an_abstention_is_known_among_candidates_and_in_a_motion(load, name):
    assert roles(load(["Ann", "Bo", name])) == ["candidate", "candidate", "abstain"]
    assert roles(load(["A. For", "B. Against", name])) == ["for", "against", "abstain"]


@pytest.mark.parametrize("name", ["Other (write in)", "Other", "2. Write-in", "Someone else"])
def test_a_line_for_other_names_is_pooled(load, name):
    assert roles(load(["Flo", name])) == ["candidate", "write-in"]


def test_people_are_not_taken_for_abstentions(load):
    people = ["A. Blank", "Mr Blank", "Blank, Jo", "Abstein", "Jo Blanco", "None of the above"]
    assert set(roles(load(people))) == {"candidate"}
    assert roles(load(["A. Ann", "B. Bo", "C. Blank"]))[2] == "abstain"


def test_a_stated_role_is_in_the_bytes_and_survives_saving(load, tmp_path):
    assert b"ballotmesh_role" not in load(["Blank", "Pass"]).file_bytes
    manifest = load(["Blank", "Pass"], 'roles = { Blank = "candidate", pass = "abstain" }')
    assert roles(manifest) == ["candidate", "abstain"]
    save_draft(load_draft(tmp_path / "election.toml"), tmp_path / "saved.toml")
    assert load_manifest(tmp_path / "saved.toml").file_bytes == manifest.file_bytes
    assert load_document(tmp_path, json.loads(manifest.file_bytes)) == manifest
    assert roles(load(["Keep", "Sell"], 'roles = { Keep = "against", Sell = "for" }'))[1] == "for"
    assert set(roles(load(["Yes", "No", "Later"], 'roles.Later = "candidate"'))) == {"candidate"}


@pytest.mark.parametrize(
    ("names", "more", "message"),
    [
        (["For", "Against", "Pass"], "", "candidate 3: it is not clear whether 'Pass' can win"),
        (["Ann", "Neither, I abstain"], "", "candidate 2: it is not clear"),
        (["Ann", "Bo"], 'roles.Anne = "abstain"', "'Anne' is not a candidate; did you mean"),
        (["Ann", "Bo"], 'roles.Ann = "for"', "'Ann' cannot be 'for'"),
        (["Ann", "Bo"], 'roles.Ann = "winner"', "contest 1, roles"),
        (["Cy", "Di", "Abstain"], 'seats = 2\nthreshold = "51%"', "totals cannot show"),
    ],
)
def test_a_new_election_leaves_no_role_in_doubt(load, names, more, message):
    with pytest.raises(InputError, match=message):
        load(names, more)


def test_a_manifest_is_held_to_the_same_and_a_record_is_still_read(load, tmp_path):
    document = json.loads(load(["For", "Against", "Abstain"]).file_bytes)
    document["candidates"][2]["name"] = text("Pass")
    with pytest.raises(InputError, match=r"whether 'Pass' can win.*ballotmesh_role"):
        load_document(tmp_path, document)
    assert not parse_manifest(json.dumps(document).encode(), "a record").contests[0].is_motion
    document["contests"][0]["ballot_selections"][2]["ballotmesh_role"] = "abstain"
    assert load_document(tmp_path, document).contests[0].is_motion
