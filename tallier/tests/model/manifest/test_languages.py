"""A manifest's texts in each of its languages."""

import json
import pickle

import pytest
from helpers import translated_ballot as ballot
from helpers.manifest_documents import town_document
from helpers.translated_ballot import texts, translated_document, translated_manifest

from ballotmesh.model.manifest import parse_manifest
from ballotmesh.model.manifest.describing import describe_rules
from ballotmesh.support.errors import InputError
from ballotmesh.support.language import speaking


def parsed(document):
    return parse_manifest(json.dumps(document).encode(), "manifest.json")


def identities(manifest):
    return manifest.hash, [
        (contest.id, contest.description_hash, one.id, one.description_hash, one.role)
        for contest in manifest.styles["everyone"].contests
        for one in (*contest.selections, *contest.placeholders)
    ]


@pytest.mark.parametrize("index", range(3))
def test_each_language_has_its_own_texts_and_the_same_ballot(index):
    main = translated_manifest()
    manifest = main.in_language(ballot.LANGUAGES[index])
    chair, bees = manifest.styles["everyone"].contests
    assert manifest.languages == ballot.LANGUAGES
    assert (manifest.title, chair.name, chair.title) == (
        ballot.TITLE[index],
        ballot.CHAIR[index],
        "",
    )
    assert chair.selections[0].label == f"Ann Lee ({ballot.PARTY[index]})"
    assert bees.text == ballot.BEES_TEXT[index]
    assert [one.name for one in bees.selections] == [one[index] for one in ballot.ANSWERS.values()]
    assert identities(manifest) == identities(main)
    assert manifest.in_language("en") == main == pickle.loads(pickle.dumps(main))
    assert main.styles["everyone"].in_language(manifest.language).contests == (chair, bees)


def test_a_gap_is_filled_from_the_main_language_and_says_so():
    chair, bees = translated_manifest().in_language("es").in_language("ar").contests
    ann, omar = chair.selections
    assert (bees.name, ann.statement) == (ballot.BEES[0], ballot.STATEMENT[0])
    assert [bees.language_of("name"), bees.language_of("text")] == ["en", "ar"]
    assert [ann.language_of(member) for member in ("name", "party", "statement")] == [
        "en",
        "ar",
        "en",
    ]
    assert omar.language_of("name") == "ar"


@pytest.mark.parametrize(("wanted", "given"), [("es-MX", "es"), ("de", "en"), ("", "en")])
def test_a_reader_gets_the_nearest_language(wanted, given):
    assert translated_manifest().in_language(wanted).language == given


def test_a_name_beside_a_different_title_has_translations_of_its_own():
    document = translated_document()
    document["contests"][1] |= {
        "name": "Motion 1",
        "ballotmesh_translated_name": texts(None, "Moción 1"),
    }
    bees = translated_manifest(document).in_language("es").contests[1]
    assert (bees.name, bees.title) == ("Moción 1", "Abejas")


def test_the_rule_quotes_the_choices_of_its_language():
    with speaking("es"):
        rules = describe_rules(translated_manifest().in_language("es").contests[1])
    assert rules[0].endswith(
        "«A favor» necesita al menos 2/3 de la suma de «A favor» y «En contra»."
    )


def test_translations_that_no_holder_was_shown_are_not_offered():
    manifest = parsed(translated_document())
    assert manifest.languages == ("en",)
    assert manifest.in_language("es").title == ballot.TITLE[0]


@pytest.mark.parametrize("tag", ["", "Klingon", "en_US", "<b>", "x" * 500, None])
def test_a_stored_manifest_opens_whatever_its_tags(tag):
    document = town_document()
    document["name"]["text"] = [
        {"value": "One", "language": tag},
        {"value": "Two", "language": tag},
    ]
    assert (parsed(document).title, parsed(document).languages) == ("One", ("en",))


def test_a_new_manifest_gets_one_spelling_of_each_tag_and_the_main_text_first():
    document = translated_document()
    document["candidates"][2]["name"]["text"] = [
        {"value": "A favor", "language": "Spanish"},
        {"value": "For", "language": "EN"},
    ]
    manifest = translated_manifest(document)
    names = [manifest.in_language(tag).contests[1].selections[0].name for tag in ("en", "es")]
    assert (manifest.languages, names) == (ballot.LANGUAGES, ["For", "A favor"])
    assert translated_manifest(json.loads(manifest.file_bytes)).file_bytes == manifest.file_bytes


def test_a_manifest_may_list_fewer_languages_than_it_has():
    document = translated_document() | {"ballotmesh_languages": ["Spanish", "en"]}
    manifest = translated_manifest(document)
    assert (manifest.languages, manifest.title) == (("es", "en"), ballot.TITLE[1])
    assert manifest.in_language("ar") is manifest


@pytest.mark.parametrize(
    ("added", "message"),
    [
        ({"value": "?", "language": "Elvish"}, "name: 'Elvish' is not a language"),
        ({"value": "Otra", "language": "ES"}, "name: has two texts in 'es'"),
    ],
)
def test_a_new_manifest_with_an_unclear_language_is_refused(added, message):
    document = translated_document()
    document["name"]["text"].append(added)
    with pytest.raises(InputError, match=message):
        translated_manifest(document)


@pytest.mark.parametrize("listed", [["en", "en"], ["en", "../x"], [f"a{c}" for c in "abcde" * 5]])
def test_a_bad_list_of_languages_is_refused_in_a_record_too(listed):
    with pytest.raises(InputError, match="ballotmesh_languages"):
        parsed(translated_document() | {"ballotmesh_languages": listed})


def test_two_texts_in_one_offered_language_are_refused_in_a_record_too():
    document = translated_document() | {"ballotmesh_languages": ["en", "es"]}
    document["candidates"][2]["name"]["text"].insert(1, {"value": "\ufeff", "language": "es"})
    with pytest.raises(InputError, match=r"candidates.2..name: has two texts in 'es'"):
        parsed(document)
