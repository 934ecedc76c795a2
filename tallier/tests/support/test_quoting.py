import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ballotmesh.support.language import speaking
from ballotmesh.support.quoting import as_element, as_html, as_text, quoted, unquoted
from ballotmesh.support.text import printable

HEBREW = "שרה"


@pytest.mark.parametrize(
    ("name", "language", "shown"),
    [
        ("Ann", "", "Ann"),
        ("Ana", "es-MX", "Ana"),
        ("Ann", "en", '<bdi lang="en">Ann</bdi>'),
        (HEBREW, "", f"<bdi>{HEBREW}</bdi>"),
        ("<i>", 'x"y', '<bdi lang="x&#34;y">&lt;i&gt;</bdi>'),
    ],
)
def test_a_name_is_set_apart_where_its_language_or_direction_differs(name, language, shown):
    with speaking("es"):
        assert as_html(f"<{quoted(name, language)} 2") == f"&lt;{shown} 2"
        assert as_element(quoted(name, language)).count("<bdi") == 1


def test_plain_text_isolates_a_name_that_would_take_in_the_figure_after_it():
    assert as_text(f"{quoted(HEBREW)}; {quoted('Bo')} 2") == f"\u2068{HEBREW}\u2069; Bo 2"


@settings(derandomize=True)
@given(st.lists(st.sampled_from([*quoted("", ""), *"a<\u202e\u2069\n", HEBREW])).map("".join))
def test_no_name_can_end_its_own_quotation(name):
    sentence = f"{quoted(name, 'fr')} won"
    assert unquoted(sentence) == f"{printable(name)} won"
    assert as_html(sentence).count("<") == 2
    assert as_html(sentence).endswith("</bdi> won")
