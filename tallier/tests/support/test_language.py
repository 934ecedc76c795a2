from decimal import Decimal

import pytest
from hypothesis import given, settings, strategies

from ballotmesh.support.language import current, number, speaking
from ballotmesh.support.language_tags import best_match, direction_of, name_of, read_language
from ballotmesh.support.templates import load_template


@pytest.mark.parametrize(
    ("typed", "tag"),
    [
        *((typed, "es") for typed in ("es", " ES ", "spa", "Spanish", "español", "Espanol")),
        *((typed, None) for typed in ("", "n/a", "xx", "und", "none", "../de")),
        ("pt_br", "pt-BR"),
        ("zh-hant-tw", "zh-Hant-TW"),
        ("iw", "he"),
        ("Deutsch", "de"),
    ],
)
def test_a_language_is_read_as_people_type_it(typed, tag):
    assert read_language(typed) == tag


def test_the_nearest_language_keeps_its_script():
    assert best_match("de-CH", ["de-AT", "de"]) == "de"
    assert best_match("de-at", ["de", "de-AT"]) == "de-AT"
    assert best_match("zh-TW", ["zh", "zh-Hant"]) == "zh-Hant"
    assert best_match("sr-Latn", ["sr", "en"]) is None


def test_direction_follows_the_script():
    assert {direction_of(tag) for tag in ("ar", "he-IL", "fa", "ur", "az-Arab")} == {"rtl"}
    assert {direction_of(tag) for tag in ("en", "az", "ar-Latn", "arn", "")} == {"ltr"}


@settings(derandomize=True, deadline=None)
@given(strategies.text("adeEnrSZ-_@./1 ", max_size=9) | strategies.text(max_size=6))
def test_any_text_can_stand_for_a_tag(text):
    assert best_match(text, [text]) == text
    assert direction_of(text) in ("ltr", "rtl")
    assert name_of(text) or not text
    assert (tag := read_language(text)) is None or read_language(tag) == tag


def test_a_language_is_spoken_only_inside_its_block():
    with pytest.raises(KeyError), speaking("ar", "de-CH", "fr"):
        assert (current().tag, number(Decimal("1234.50"))) == ("de", "1.234,50")
        raise KeyError
    assert (current().tag, number(Decimal("1234.50"))) == ("en", "1,234.50")


@pytest.mark.parametrize(
    ("name", "shown"),
    [("a.html.j2", "<b>&lt;i&gt;%s\ufffd</b>: 2,000"), ("a.txt.j2", "<b><i>%s\ufffd</b>: 2,000")],
)
def test_a_name_stays_text_inside_a_message(tmp_path, name, shown):
    (tmp_path / name).write_text(
        "{% trans num=2000 %}one{% pluralize %}<b>{{ who }}</b>: {{ num }}{% endtrans %}"
    )
    assert load_template(tmp_path / name).render(who="<i>%s\u202e") == shown
