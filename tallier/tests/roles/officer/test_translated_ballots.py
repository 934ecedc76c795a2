"""What holders and the minutes show of a translated ballot, and the ballots made from one."""

import json
from dataclasses import replace

import pytest
from helpers.elections import Trial, command
from helpers.rankings import count
from helpers.translated_ballot import EXAMPLE, texts, translated_document, translated_manifest

from ballotmesh.counting import decide, run_off_draft
from ballotmesh.model.manifest import load_draft, load_manifest, parse_manifest
from ballotmesh.model.manifest.draft_translations import slots_of
from ballotmesh.roles.holder.wording import _describe_poll, describe_charter
from ballotmesh.roles.officer.count.decrypting import write_record
from ballotmesh.roles.officer.meeting import Meeting, floor

TRANSLATIONS = [slot.text for slot in slots_of(load_draft(EXAMPLE))]


def test_the_holders_and_the_minutes_show_every_translation(tmp_path):
    with Trial(tmp_path, 1, 1, manifest=load_manifest(EXAMPLE), suite="p256") as trial:
        trial.open()
        shown = "\n".join(describe_charter(trial.manifest, trial.election.charter))
        command("minutes", trial.election.folder)
    minutes = (tmp_path / "election/minutes.html").read_text(encoding="utf-8")
    assert [text for text in TRANSLATIONS if text not in shown or text not in minutes] == []
    assert '<div lang="ar"><p dir="auto">معارض</p>' in minutes


def with_answers_swapped():
    honest = translated_manifest().file_bytes
    swapped = honest.replace(b"A favor", b"@").replace(b"En contra", b"A favor")
    return parse_manifest(swapped.replace(b"@", b"En contra"), "")


def test_a_holder_is_warned_of_a_poll_whose_answers_are_swapped_in_one_language():
    shown = " ".join(" ".join(_describe_poll(1, with_answers_swapped(), ())).split())
    assert "For Arabic: موافق Spanish: En contra" in shown
    assert "Warning: A translation misleads voters: 'Bees' in Spanish" in shown


def test_the_verifier_tells_of_answers_that_are_swapped_in_one_language(tmp_path):
    with Trial(tmp_path, 1, 1, manifest=with_answers_swapped(), suite="p256") as trial:
        trial.open().cast(0, 1, 1)
        trial.close_and_approve()
        trial.count()
        write_record(trial.election)
    notes = command("verify", tmp_path / "election/record", "--json").json["notes"]
    assert any(note.startswith("A translation misleads voters: 'Bees' in") for note in notes)


def test_init_may_be_repeated_on_an_election_whose_languages_the_release_did_not_list(tmp_path):
    (source := tmp_path / "manifest.json").write_text(json.dumps(translated_document()))
    released = json.loads(load_manifest(source).file_bytes)
    del released["ballotmesh_languages"]
    manifest = parse_manifest(json.dumps(released).encode(), "")
    with Trial(tmp_path, 1, 1, manifest=manifest, suite="p256") as trial:
        trial.approve_charter()
    assert "Spanish" not in command("init", tmp_path / "election", source).out
    source.write_text(source.read_text().replace("Abejas", "Avispas"))
    assert "another election" in command("init", tmp_path / "election", source, status=2).err


@pytest.fixture(scope="module")
def with_write_ins():
    draft = load_draft(EXAMPLE)
    draft.contests = [replace(draft.contests[0], write_in=True, reopen_nominations=True)]
    draft.words["reopen", "ar"] = "إعادة الترشح"
    return draft.to_manifest()


def test_a_listed_candidate_s_name_written_in_another_language_is_a_vote_for_her(with_write_ins):
    outcome = count(with_write_ins.contests[0], "2 'عمر سعيد'; 1 Omar Said; 2 Ann Lee")
    assert [one.name for one in outcome.elected] == ["Omar Said"]
    assert outcome.votes["1-omar-said"] == 3


def test_a_run_off_keeps_the_translations(with_write_ins):
    tie = count(with_write_ins.contests[0], "2 Omar Said; 2 Ann Lee")
    (contest,) = run_off_draft(tie, with_write_ins).to_manifest().contests
    assert contest.in_language("es").name == "Presidencia: segunda vuelta"
    arabic = contest.in_language("ar")
    assert [one.name for one in (arabic, *arabic.selections)] == [
        "الرئاسة",
        "آن لي",
        "عمر سعيد",
        "إعادة الترشح",
    ]


def test_a_run_off_is_made_though_its_two_choices_read_as_a_motion_in_one_language():
    document = translated_document()
    for candidate, names in zip(
        document["candidates"][2:],
        (("Keep", "Sí"), ("Sell", "No"), ("Wait", "Esperar")),
        strict=True,
    ):
        candidate["name"] = texts(*names)
    bees = document["contests"][1]
    bees |= {"ballot_subtitle": texts("Bees", "Sin original"), "ballotmesh_threshold": None}
    for selection in bees["ballot_selections"]:
        del selection["ballotmesh_role"]
    manifest = translated_manifest(document)
    tie = decide(manifest.contests[1], {"for": 2, "against": 2, "abstain": 0}, 4)
    (contest,) = run_off_draft(tie, manifest).to_manifest().in_language("es").contests
    assert [(one.name, one.role) for one in contest.selections] == [
        ("Sí", "candidate"),
        ("No", "candidate"),
    ]


def test_a_motion_from_the_floor_is_in_the_agenda_s_languages(tmp_path):
    agenda, folder = tmp_path / "agenda.toml", tmp_path / "meeting"
    item = '[[items]]\nname = "Moción A"\nmotion = true'
    agenda.write_text(f'languages = "es, en, ar"\nfor_ar = "نعم"\n{item}', encoding="utf-8")
    command("agenda", folder, "--file", agenda)
    answer = command("agenda", folder, "--motion", "Que se cierre.", "--json").json
    with Meeting(folder) as meeting:
        items = meeting.agenda.items()
    translated = [items[1].manifest.in_language(tag).contests[0] for tag in ("es", "en", "ar")]
    assert [(one.name, one.selections[0].name) for one in translated] == [
        ("Moción", "A favor"),
        ("Motion", "For"),
        ("Moción", "نعم"),
    ]
    assert "With no English, these are in Spanish: the text of 'Moción'." in answer["warnings"]
    assert floor.blank_motion(items).name == "Moción B"


def test_a_tag_that_names_no_language_does_not_stop_a_run_off(with_write_ins):
    document = json.loads(with_write_ins.file_bytes.replace(b'"en"', b'"zz"'))
    manifest = parse_manifest(json.dumps(document | {"ballotmesh_languages": None}).encode(), "")
    tie = count(manifest.contests[0], "2 Omar Said; 2 Ann Lee")
    assert run_off_draft(tie, manifest).to_manifest().title == "Chair: run-off"
