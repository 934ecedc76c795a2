"""Translations in the short file and the agenda."""

import hashlib
import json

import pytest
from helpers.paths import PROJECT
from helpers.translated_ballot import EXAMPLE
from hypothesis import given, settings
from hypothesis import strategies as st

from ballotmesh.model.manifest import load_agenda, load_draft, load_manifest
from ballotmesh.model.manifest.draft_file import draft_as_toml, parse_draft
from ballotmesh.model.manifest.draft_translations import slots_of
from ballotmesh.model.manifest.model import Role
from ballotmesh.support.errors import InputError

SPANISH = 'languages = ["en", "es"]'


def short_file(top, contest='candidates = ["Ann", "Bo"]'):
    return f'title = "Club"\n{top}\n[[contests]]\nname = "Chair"\n{contest}\n'


def manifest_of(*parts):
    return parse_draft(short_file(*parts), "club.toml").to_manifest("club.toml")


def choices(manifest, language):
    return [one.label for one in manifest.in_language(language).contests[-1].selections]


def test_every_text_of_the_example_reaches_the_manifest():
    manifest = load_manifest(EXAMPLE).in_language("ar")
    chair, motion = manifest.contests
    ann = chair.selections[0]
    assert (manifest.title, chair.name, chair.title) == ("انتخابات نادي الميناء", "الرئاسة", "")
    assert (ann.name, ann.party, ann.statement) == ("آن لي", "البحارة", "سأصلح البوابة.")
    assert motion.in_language("es").text == "Que la cuota suba a 40 euros."
    assert choices(manifest, "ar") == ["موافق", "معارض", "ممتنع"]
    assert choices(manifest, "es") == ["A favor", "En contra", "Abstención"]


@pytest.mark.parametrize(
    ("name", "digest"), [("election", "f1b72aa7c1194204"), ("ranked", "2e7826ff9b1fd8c4")]
)
def test_a_file_without_languages_gives_the_bytes_that_it_always_gave(name, digest):
    manifest = load_manifest(PROJECT / f"examples/{name}.toml")
    assert hashlib.sha256(manifest.file_bytes).hexdigest().startswith(digest)


@pytest.mark.parametrize(
    ("languages", "key"),
    [
        ('languages = ["en", "pt-BR"]', "name_pt-BR"),
        ('Languages = "English, pt_br"', "Name_PT_BR"),
        ('language = "EN; Brazilian Portuguese"', '"name.pt-br"'),
        ('languages = ["eng", "pt-BR"]', '"name brazilian portuguese"'),
    ],
)
def test_a_language_may_be_spelled_as_people_do(languages, key):
    manifest = manifest_of(languages, f'{key} = "Presidente"\nmotion = true')
    assert manifest.in_language("pt-BR").contests[0].name == "Presidente"
    assert manifest.languages == ("en", "pt-BR")


@pytest.mark.parametrize(
    ("language", "names"),
    [
        ("de-CH", ["Dafür", "Dagegen", "Enthaltung"]),
        ("fr", ["Pour", "Contre", "Abstention"]),
        ("ja", ["For", "Against", "Abstain"]),
    ],
)
def test_a_motion_s_choices_are_in_the_main_language_and_keep_their_ids(language, names):
    manifest = manifest_of(f'language = "{language}"', "motion = true")
    assert (manifest.languages, choices(manifest, language)) == ((language,), names)
    assert [(one.id, one.role) for one in manifest.contests[0].selections] == [
        (f"1-{role}", role) for role in (Role.FOR, Role.AGAINST, Role.ABSTAIN)
    ]


def test_reopening_and_write_in_lines_are_written_in_each_language():
    contest = 'candidates = ["Ann"]\nseats = 2\nwrite_in = true\nreopen_nominations = true'
    manifest = manifest_of('languages = ["es", "en", "ar"]\nreopen_ar = "إعادة الترشح"', contest)
    assert [choices(manifest, tag)[1] for tag in manifest.languages] == [
        "Reabrir candidaturas",
        "Re-open nominations",
        "إعادة الترشح",
    ]
    last = json.loads(manifest.file_bytes)["candidates"][-1]["name"]["text"]
    assert [one["value"] for one in last] == ["Nombre escrito 2", "Write-in 2"]


def test_a_party_is_translated_once_for_all_its_candidates():
    listed = (
        '{ name = "Ann", party = "Greens" }, { name = "Bo", party = "greens", party_es = "Verdes" }'
    )
    assert choices(manifest_of(SPANISH, f"candidates = [{listed}]"), "es") == [
        "Ann (Verdes)",
        "Bo (Verdes)",
    ]


@pytest.mark.parametrize(
    ("top", "contest", "message"),
    [
        ('title_es = "Club"', "", 'title_es: Spanish is not one of .* languages = ."en", "es"'),
        (SPANISH, 'name_se = "x"', "contest 1, name_se: Northern Sami is not one of"),
        (SPANISH, 'name_en = "x"', "name_en: English is the main language"),
        (SPANISH, 'name_xq = "x"', "unknown key 'name_xq'"),
        (SPANISH, 'text_es = "x"', "text_es: there is no 'text' for it to translate"),
        (SPANISH, 'name_es = "x"\nname_spanish = "y"', "'name_es' is given twice"),
        ('languages = ["en", "ar"]', 'name_ar = "???????"', "name_ar: .* save the file as UTF-8"),
        (SPANISH, "name_es = 3", "name_es: expected text"),
        (SPANISH, 'name_es = "x\\u001b"', "name_es: .* has a control character"),
        (SPANISH, 'name.es = "x"', "line 5.* a key of its own, like name_es"),
        (SPANISH, 'text = { en = "x", es = "y" }', "a key of its own, like name_es"),
        (SPANISH, 'candidates_es = ["Sí"]', "could be in another order"),
        (SPANISH, 'party_es = "x"', "goes beside the 'party'"),
        (SPANISH, 'for_es = "x"', "goes at the top of the file"),
        (f'{SPANISH}\nfor_es = "No"', "", "for_es: 'No' reads as 'against'"),
        ('language = "ar"\nagainst_ar = "نعم"', "", "against_ar: 'نعم' reads as 'for'"),
        ('languages = ["en", "Elvish"]', "", "languages: 'Elvish' is not a language"),
        ('languages = ["es", "Spanish"]', "", "languages: 'Spanish' is listed twice"),
        (f"languages = {['en'] * 25}", "", "at most 24 languages"),
    ],
)
def test_a_translation_that_cannot_be_placed_is_refused(top, contest, message):
    with pytest.raises(InputError, match=f"^club.toml: .*{message}"):
        manifest_of(top, f"{contest}\nmotion = true")


def test_one_party_cannot_have_two_translations():
    listed = ", ".join(f'{{ name = "{n}", party = "Greens", party_es = "{n}s" }}' for n in "AB")
    with pytest.raises(InputError, match="candidate 2, party_es: the same party is 'As' in"):
        manifest_of(SPANISH, f"candidates = [{listed}]")


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.data())
def test_whatever_is_put_in_a_draft_s_slots_is_saved(data):
    draft = load_draft(EXAMPLE)
    expected = {}
    for slot in list(slots_of(draft, draft.tags)):
        slot.put(text := data.draw(st.text('ab"\\ \nم', max_size=3)))
        expected |= {slot.place: text} if text.strip() else {}
    saved = parse_draft(draft_as_toml(draft), "")
    assert {slot.place: slot.text for slot in slots_of(saved)} == expected


def agenda_of(tmp_path, text):
    (tmp_path / "agenda.toml").write_text(text, encoding="utf-8")
    return load_agenda(tmp_path / "agenda.toml")


def test_an_agenda_s_languages_and_words_are_for_every_item_without_its_own(tmp_path):
    motion, own = agenda_of(
        tmp_path,
        'languages = ["en", "ar"]\nfor_ar = "نعم"\n'
        '[[items]]\nname = "Bees"\nname_ar = "النحل"\nmotion = true\n'
        '[[items]]\ntitle = "Hof"\nlanguage = "de"\n[[items.contests]]\nname = "A"\nmotion = true',
    ).items
    assert motion.to_manifest().in_language("ar").title == "النحل"
    assert choices(motion.to_manifest(), "ar") == ["نعم", "Against", "Abstain"]
    assert choices(own.to_manifest(), "ar") == ["Dafür", "Dagegen", "Enthaltung"]


@pytest.mark.parametrize(
    ("top", "message"),
    [("", "item 1, name_es: Spanish is not"), ('title_es = "x"', "a meeting has one title")],
)
def test_an_agenda_s_refusal_names_the_key_that_was_typed(tmp_path, top, message):
    with pytest.raises(InputError, match=message):
        agenda_of(tmp_path, f'{top}\n[[items]]\nname = "A"\nname_es = "B"\nmotion = true')
