"""Translations that would mislead are refused, and the rest are shown to those who proofread."""

import json

import pytest
from helpers import translated_ballot as ballot
from helpers.translated_ballot import EXAMPLE, texts, translated_document, translated_manifest

from ballotmesh.model.manifest import load_manifest, parse_manifest
from ballotmesh.model.manifest.describing import describe_ballot, translation_warnings
from ballotmesh.model.manifest.draft_file import parse_draft
from ballotmesh.model.manifest.own_words import WORDED_ROLES, choice_name
from ballotmesh.model.manifest.translation_checks import role_in
from ballotmesh.support.catalogues import catalogue_tags
from ballotmesh.support.errors import InputError


def question(*pairs, languages=("en", "es"), more=""):
    other = languages[1]
    listed = ", ".join(f'{{ name = "{a}", name_{other} = "{b}" }}' for a, b in pairs)
    head = f'title = "T"\nlanguages = {list(languages)}\n[[contests]]\nname = "Q"\n'
    return parse_draft(f"{head}candidates = [{listed}]\n{more}", "").to_manifest()


@pytest.mark.parametrize(
    ("pairs", "message"),
    [
        (
            (("For", "En contra"), ("Against", "A favor")),
            "reads as 'against', but it counts as 'for'",
        ),
        ((("Yes", "Sí"), ("No", "Abstención")), "reads as 'abstain', but it counts as 'against'"),
        ((("Yes", "No"), ("No", "Sí"), ("Later", "Luego")), "reads as 'against' and not as 'for'"),
        ((("Keep", "Sí"), ("Sell", "No")), "reads as 'for', but it counts as a candidate"),
        ((("Ann", "Ana"), ("None of them", "Voto en blanco")), "it counts as a candidate"),
        ((("Ann", "Bo"), ("Bo", "Ana")), "'Ann' is 'Bo', which is another's name"),
        ((("Pier", "Muelle"), ("Dock", "MUELLE")), "'Pier' and 'Dock' are both 'MUELLE'"),
    ],
)
def test_a_translation_that_misleads_is_refused(pairs, message):
    roles = 'roles = { Yes = "candidate", No = "candidate" }' if len(pairs) == 3 else ""
    with pytest.raises(InputError, match=f"'Q' in Spanish: .*{message}"):
        question(*pairs, more=roles)


def test_swapped_answers_are_found_in_a_language_without_a_catalogue():
    with pytest.raises(InputError, match="in Arabic: 'Yes' is 'لا', which reads as 'against'"):
        question(("Yes", "لا"), ("No", "نعم"), languages=("en", "ar"))


def test_answers_that_are_only_known_in_translation_need_their_roles():
    pairs, languages = (("نعم", "Yes"), ("لا", "No")), ("ar", "en")
    with pytest.raises(InputError, match="state its role"):
        question(*pairs, languages=languages)
    roles = 'roles = { "نعم" = "for", "لا" = "against" }'
    assert question(*pairs, languages=languages, more=roles).contests[0].is_motion


@pytest.mark.parametrize(
    ("pairs", "more"),
    [
        ((("Yes", "Sí"), ("No", "No")), ""),
        ((("Back it", "A favor"), ("Wait", "Esperar"), ("Sell", "Vender")), ""),
        (
            (("Reject", "En contra"), ("Accept", "A favor")),
            'roles = { Reject = "for", Accept = "against" }',
        ),
    ],
)
def test_a_faithful_translation_is_accepted(pairs, more):
    contest = question(*pairs, more=more).in_language("es").contests[0]
    assert [one.name for one in contest.selections] == [spanish for _, spanish in pairs]


@pytest.mark.parametrize("language", catalogue_tags())
def test_no_catalogue_contradicts_a_role(language):
    for role in WORDED_ROLES:
        assert role_in(choice_name(role, 0, language), language) in (role, "candidate")


def test_contests_that_swap_their_names_are_refused():
    document = translated_document()
    document["contests"][1]["ballot_title"] = texts("Bees", "Chair")
    with pytest.raises(InputError, match="in Spanish, 'Bees' is 'Chair', which is another's name"):
        translated_manifest(document)


def test_a_manifest_that_skipped_the_checks_tells_its_choices_apart_and_warns_its_holders():
    document = translated_document() | {"ballotmesh_languages": ["en", "es"]}
    document["candidates"][3]["name"] = texts("Against", "A favor")
    manifest = parse_manifest(json.dumps(document).encode(), "")
    labels = [one.label for one in manifest.in_language("es").contests[1].selections]
    assert labels == ["A favor [for]", "A favor [against]", "Abstención"]
    assert translation_warnings(manifest)[0] == (
        "A translation misleads voters: 'Bees' in Spanish: 'Against' is 'A favor', which reads as "
        "'for', but it counts as 'against'"
    )


def test_gaps_are_named():
    assert translation_warnings(translated_manifest()) == [
        "With no Arabic, these are in English: 'Ann Lee' in 'Chair'; the statement of 'Ann Lee'; "
        "the name of 'Bees'."
    ]
    assert translation_warnings(load_manifest(EXAMPLE)) == []


@pytest.mark.parametrize(
    ("spanish", "is_doubted"), [("1.500,50", False), ("1 500,50", False), ("1.050,50", True)]
)
def test_a_text_with_other_figures_is_doubted(spanish, is_doubted):
    document = translated_document()
    document["contests"][1]["ballot_subtitle"] = texts("Spend 1,500.50.", f"Gastar {spanish}.")
    doubt = "In Spanish, the text of 'Bees' has other figures than in English."
    assert (doubt in translation_warnings(translated_manifest(document))) == is_doubted


def test_each_translation_is_shown_under_its_original():
    sheet = " ".join(" ".join(describe_ballot(translated_manifest())).split())
    for english, spanish, arabic in (ballot.TITLE, ballot.BEES_TEXT, ballot.ANSWERS["against"]):
        assert f"{english} Arabic: {arabic} Spanish: {spanish}" in sheet
    assert f"allowed: 1) Arabic: {ballot.CHAIR[2]} Spanish: {ballot.CHAIR[1]}" in sheet
    assert f"Spanish: Ann Lee (Navegantes) {' Spanish: '.join(ballot.STATEMENT)}" in sheet
    assert "The names stay as they are in Spanish." in sheet
    assert "own instructions are not translated into Arabic" in sheet


@pytest.mark.parametrize("languages", ["it", "es, it"])
def test_the_officer_is_told_how_to_word_a_motion_that_no_catalogue_can(languages):
    text = f'title = "T"\nlanguages = "{languages}"\n[[contests]]\nname = "Q"\nmotion = true'
    words = 'for_it = "Sì"\nagainst_it = "No"\nabstain_it = "Astensione"\n'
    for top, is_told in (("", True), (words, False)):
        warnings = translation_warnings(parse_draft(top + text, "").to_manifest())
        assert any("for_it, against_it" in warning for warning in warnings) == is_told


def test_a_role_that_is_stated_holds_whatever_its_translation_reads_as():
    pairs, languages = (("أحمر", "Red"), ("أخرى", "Other")), ("ar", "en")
    with pytest.raises(InputError, match="state its role"):
        question(*pairs, languages=languages)
    assert question(*pairs, languages=languages, more='roles = { "أخرى" = "candidate" }')


def test_a_translation_is_proofread_even_where_its_original_is_left_out():
    manifest = parse_manifest(json.dumps(ballot.with_hidden_translations()).encode(), "")
    sheet = list(map(str.strip, describe_ballot(manifest)))
    assert [text for text in ballot.HIDDEN if f"Spanish: {text}" not in sheet] == []
    chair = manifest.in_language("ar").contests[0]
    assert (chair.name, chair.title, chair.text) == (ballot.CHAIR[2], "", "")


def test_a_ranked_candidate_cannot_read_as_an_abstention():
    with pytest.raises(InputError, match="reads as 'abstain', but it counts as a candidate"):
        question(("Ann", "Voto en blanco"), ("Bo", "Bo"), more='method = "irv"')
