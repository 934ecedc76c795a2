import json
import random
from datetime import UTC, datetime
from fractions import Fraction

import pytest
from helpers.manifest_documents import load_document, text, town_document
from helpers.time_zones import computer_in

from ballotmesh.model.manifest import load_draft, load_manifest, parse_manifest, save_draft
from ballotmesh.model.manifest.describing import describe_ballot, describe_styles, warnings
from ballotmesh.model.manifest.thresholds import read_threshold
from ballotmesh.protocol import Member, Terms
from ballotmesh.roles.officer.election import Election
from ballotmesh.roles.officer.key.chartering import propose
from ballotmesh.support.errors import InputError
from ballotmesh.support.language import speaking

NOW = datetime(2030, 1, 1, tzinfo=UTC)


def short_file(folder, contest, head=""):
    path = folder / "election.toml"
    path.write_text(f'title = "AGM"\n{head}\n[[contests]]\nname = "Motion 1"\n{contest}\n')
    return path


def test_a_motion_with_its_text_threshold_and_local_times(tmp_path):
    contest = 'motion = true\nthreshold = "2/3"\ntext = """That the roof\nbe repaired."""'
    path = short_file(tmp_path, contest, 'start = "2031-10-25 09:00"\nend = 2031-10-29 18:00:00')
    with computer_in("Europe/Berlin"):
        manifest = parse_manifest(load_manifest(path).file_bytes, "a record")
        assert list(describe_ballot(manifest)) == [
            "Opens: Saturday 25 October 2031, 09:00 UTC+02:00 (07:00 UTC)",
            "Closes: Wednesday 29 October 2031, 18:00 UTC+01:00 (17:00 UTC)",
            "",
            "Motion 1 (seats: 1; marks allowed: 1)",
            "  That the roof be repaired.",
            "  To be carried, “For” needs at least 2/3 of “For” plus “Against”.",
            "    For",
            "    Against",
            "    Abstain (an abstention: counted, and never wins)",
            "",
            "Ballot style everyone: every contest",
        ]
    assert json.loads(manifest.file_bytes)["end_date"] == "2031-10-29T17:00:00Z"
    assert warnings(manifest, NOW) == []
    draft = load_draft(path)
    save_draft(draft, path)
    assert load_draft(path) == draft


def test_an_electionguard_manifests_time_without_an_offset_stays_utc(tmp_path):
    with computer_in("Europe/Berlin"):
        manifest = load_document(tmp_path, town_document() | {"end_date": "2031-05-24T20:00:00"})
    assert manifest.end == datetime(2031, 5, 24, 20, tzinfo=UTC)


def test_titles_parties_namesakes_write_ins_and_styles_are_shown(tmp_path):
    document = town_document()
    document["candidates"] = [
        {"object_id": "zoe", "name": text("John Smith"), "party_id": "greens"},
        {"object_id": "sean", "name": text(""), "is_write_in": True},
        {"object_id": "ada", "name": text("Ada")},
        {"object_id": "bo", "name": text("Ada")},
    ]
    mayor, council, _ = document["contests"]
    mayor |= {"ballot_title": text("Mayor of the town"), "ballot_subtitle": text("Four years")}
    council |= {"ballot_title": text("COUNCIL")}
    lines = [line.strip() for line in describe_ballot(load_document(tmp_path, document))]
    assert lines[4:8] == ["Mayor of the town", "Four years", "John Smith (Greens)", "Write-in"]
    assert lines[10:12] == ["Ada [ada]", "Ada [bo]"]
    assert lines[-2:] == [
        "Ballot style inland: Mayor; Council",
        "Ballot style coast: Mayor; Council; Rebuild the pier?",
    ]


@pytest.mark.parametrize(
    ("head", "threshold", "warning"),
    [
        ('end = "2021-10-29 18:00+01:00"', "", "closing time has already passed"),
        ("", "66.67%", "is not two thirds"),
        ("", "50%", "a tie carries it"),
    ],
)
def test_what_is_probably_not_meant_gets_a_warning(tmp_path, head, threshold, warning):
    path = short_file(tmp_path, f'motion = true\nthreshold = "{threshold}"', head)
    (found,) = warnings(load_manifest(path), NOW)
    assert warning in found


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ('candidates = ["Ann"]', "contest 1, candidates: a motion takes one mark"),
        ("seats = 2", "contest 1, seats: a motion"),
        ("write_in = true", "contest 1, write_in: a motion"),
        ("threshold = 0.75", "contest 1, threshold: a bare number is unclear"),
        ('threshold = "most"', "contest 1, threshold: 'most' is not a share"),
        ('threshold = "2/0"', "is not a share"),
        ('threshold = "3/2"', "at most 100%"),
        ('threshold = "0%"', "above 0%"),
    ],
)
def test_a_doubtful_motion_is_refused(tmp_path, lines, message):
    with pytest.raises(InputError, match=message):
        load_manifest(short_file(tmp_path, f"motion = true\n{lines}"))


@pytest.mark.parametrize("typed", ["3/4", " 3 / 4", "¾", "75%", "75\xa0%", "75,0 %"])
def test_one_threshold_in_many_spellings(typed):
    assert read_threshold(typed, "threshold").share == Fraction(3, 4)


def test_any_text_is_a_threshold_that_reads_back_or_is_refused():
    chance, accepted = random.Random(3), 0
    for _ in range(5_000):
        typed = "".join(chance.choices("01259/%., -e⅔٣", k=chance.randrange(6)))
        try:
            threshold = read_threshold(typed, "threshold")
        except InputError:
            continue
        accepted += 1
        assert 0 < threshold.share <= 1
        assert read_threshold(threshold.text, "threshold") == threshold
    assert accepted > 50


def test_a_super_majority_needs_its_threshold_before_the_charter(tmp_path):
    document = town_document()
    document["contests"][2]["vote_variation"] = "super_majority"
    with pytest.raises(InputError, match=r"contests\[2\].*states no threshold"):
        load_document(tmp_path, document)

    as_once_accepted = parse_manifest(json.dumps(document).encode(), "manifest.json")
    terms = Terms((Member("Ann", bytes(32)),), 1)
    with Election.create(tmp_path / "old", as_once_accepted) as election:
        with pytest.raises(InputError, match="no threshold is stated"):
            propose(election, terms)
        assert election.phase == "setup"

    document["contests"][2]["ballotmesh_threshold"] = "1/2"
    with pytest.raises(InputError, match="more than half"):
        load_document(tmp_path, document)
    document["contests"][2]["ballotmesh_threshold"] = "60 %"
    assert load_document(tmp_path, document).contests[2].threshold.share == Fraction(3, 5)


def test_the_only_style_is_named_in_the_readers_language(tmp_path):
    manifest = load_manifest(short_file(tmp_path, "motion = true"))
    with speaking("de"):
        (line,) = describe_styles(manifest)
    assert "für alle" in line
