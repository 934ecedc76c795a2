import re
from functools import cache

import pytest
from tools.catalogues.domains import DOMAINS, extract

from ballotmesh.support.catalogues import catalogue_tags, read_catalogue

TAGS = catalogue_tags()[1:]
PLACEHOLDER, MARKUP = re.compile(r"%\(\w+\)s"), re.compile(r"<[^>]*>|[<>]")
extracted = cache(extract)


def forms(text):
    return (text,) if isinstance(text, str) else tuple(text)


def by_key(catalogue):
    return {(one.context, forms(one.id)): one for one in catalogue if one.id}


def faults(english, translated):
    """What would crash, lose a name or a figure, or add markup."""
    if not translated:
        yield "is empty"
    if "%" in PLACEHOLDER.sub("", translated.replace("%%", "")):
        yield "has a stray %"
    given = [set(PLACEHOLDER.findall(form)) for form in english]
    if not set.intersection(*given) <= set(PLACEHOLDER.findall(translated)) <= set.union(*given):
        yield "has other placeholders"
    if sorted(MARKUP.findall(translated)) not in [sorted(MARKUP.findall(one)) for one in english]:
        yield "has other markup"


def test_the_languages_are_there():
    assert {"es", "fr", "de"} <= set(TAGS)


@pytest.mark.parametrize("domain", DOMAINS)
def test_the_catalogues_are_current(domain):
    for tag in TAGS:
        kept = by_key(read_catalogue(tag, domain))
        assert kept.keys() == by_key(extracted(domain)).keys(), "run `make catalogues`"


@pytest.mark.parametrize("domain", DOMAINS)
def test_every_message_is_translated_with_its_placeholders_and_markup(domain):
    found = [
        (tag, english[0], fault)
        for tag in TAGS
        for (_, english), message in by_key(read_catalogue(tag, domain)).items()
        for form in forms("" if message.fuzzy else message.string)
        for fault in faults(english, form)
    ]
    assert found == []


@pytest.mark.parametrize(
    "translated", ["", "<b>%(who)s</b> 5%", "<b>%(whom)s</b>", "<b>x</b>", "<i>%(who)s</i>"]
)
def test_a_damaged_translation_is_found(translated):
    assert list(faults(["<b>%(who)s</b> won"], translated))


def test_a_message_in_two_catalogues_has_one_translation():
    for tag in TAGS:
        seen = {}
        for domain in DOMAINS:
            for key, message in by_key(read_catalogue(tag, domain)).items():
                assert seen.setdefault(key, message.string) == message.string, (tag, key)
