"""Changes to a manifest that ElectionGuard's hash does not see, and only the charter does."""

import json
import shutil

import pytest
from helpers.elections import command
from helpers.known_records import editing, problems_in
from helpers.manifest_documents import contest, text, town_document


@pytest.fixture(scope="module")
def signed_record(tmp_path_factory):
    folder = tmp_path_factory.mktemp("signed")
    document = town_document() | {"contests": [contest("mayor", 0, ["zoe", "sean"])]}
    document["parties"] = [{"object_id": "greens", "abbreviation": "G|P", "color": "green"}]
    (folder / "manifest.json").write_text(json.dumps(document))
    options = "--voters", 1, "--guardians", 2, "--out", folder / "record"
    command("demo", "--manifest", folder / "manifest.json", *options)
    return folder / "record"


@pytest.mark.parametrize(
    "change",
    [
        lambda manifest: manifest["candidates"][0].update(name=text("Mallory")),
        lambda manifest: manifest["parties"][0].update(abbreviation="G", color="P|green"),
        lambda manifest: manifest["parties"][0].update(logo_uri="null"),
    ],
    ids=["a candidate renamed", "a bar moved between two fields", "the word null for nothing"],
)
def test_a_manifest_with_the_same_hash(signed_record, tmp_path, change):
    record = shutil.copytree(signed_record, tmp_path / "record")
    assert problems_in(record) == []
    with editing(record / "manifest.json") as manifest:
        change(manifest)
    assert problems_in(record) == [("charter", "ballotmesh/ceremony.json")]
