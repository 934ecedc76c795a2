"""The form keeps a ballot's translations, and takes new ones."""

import pytest
from helpers.console_officer import seated_at
from helpers.translated_ballot import EXAMPLE

from ballotmesh.apps.console import ElectionBackend
from ballotmesh.apps.console.setup.ballot_form import DRAFT_NAME
from ballotmesh.model.manifest import Draft, DraftContest, load_draft, save_draft
from ballotmesh.model.manifest.draft_translations import slots_of

pytestmark = pytest.mark.anyio


def translations(path):
    return {slot.place: slot.text for slot in slots_of(load_draft(path))}


async def test_a_changed_text_loses_its_old_translations_and_the_others_stay(tmp_path):
    save_draft(load_draft(EXAMPLE), saved := tmp_path / DRAFT_NAME)
    with ElectionBackend(tmp_path, None, None) as backend:
        async with seated_at(backend) as officer:
            await officer.sees("Languages en, es, ar", "1. Chair", "[ Load a file ]")
            await officer.reach("languages")
            await officer.tab()
            await officer.press("enter")
            await officer.sees("Candidates")
            await officer.retype("name", "Treasurer")
            await officer.choose("Parties and statements")
            await officer.sees("I will mend the gate.")
            await officer.answer("Done")
            await officer.choose("Keep")
            await officer.sees("Take out the old translations?", "name_es: 'Presidencia'")
            assert not officer.reads("candidate 1")
            await officer.answer("Not yet")
            await officer.sees("Candidates", "Treasurer")
            await officer.choose("Keep")
            await officer.sees("Take out the old translations?")
            await officer.answer("Take out")
            await officer.until(lambda: "Treasurer" in saved.read_text("utf-8"), "it saved")
    kept = translations(EXAMPLE)
    del kept["contest 1, name_es"], kept["contest 1, name_ar"]
    assert translations(saved) == kept


@pytest.mark.long
async def test_a_ballot_is_translated_in_the_form_and_proofread(tmp_path):
    save_draft(Draft("Club", contests=[DraftContest("Bees", motion=True)]), tmp_path / DRAFT_NAME)
    with ElectionBackend(tmp_path, None, None) as backend:
        async with seated_at(backend) as officer:
            await officer.sees("1. Bees")
            await officer.fill("languages", "English, Spanis")
            await officer.choose("Translate")
            await officer.sees("'Spanis' is not a language")
            await officer.answer("OK")
            await officer.retype("languages", "English, Spanish")
            await officer.choose("Translate")
            await officer.sees("· Spanish: Bees")
            await officer.press("down")
            await officer.sees("contest 1, name_es")
            await officer.fill("translation", "Abejas")
            await officer.answer("Done")
            await officer.choose("Proofread")
            await officer.sees(
                "With no Spanish, these are in English: the title.", "Spanish: Abejas"
            )
    assert translations(tmp_path / DRAFT_NAME) == {"contest 1, name_es": "Abejas"}
