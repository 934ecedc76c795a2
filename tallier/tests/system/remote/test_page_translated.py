"""Every screen in a made-up language, which is written from right to left in Hebrew letters."""

import re
from string import ascii_letters

import pytest
from babel.messages import Catalog
from helpers.halls import ELECTIONS
from helpers.page_languages import choose, marked_as
from helpers.page_tours import RESTORED, TELLERS, TEMPLATES, Tour
from helpers.translated_ballot import translated_manifest
from helpers.unions import UNION, union_manifest
from tools.catalogues.domains import extract

from ballotmesh.apps.server import catalogue_module
from ballotmesh.model.manifest import motion_manifest
from ballotmesh.support.catalogues import PAGE_DOMAIN

LETTERS = str.maketrans(ascii_letters, 2 * "".join(map(chr, range(0x5D0, 0x5D0 + 26))))
# Results are worded by the server, from other catalogues.
READING = """() => {
  const copy = document.body.cloneNode(true);
  const others = "noscript, option, [translate=no], [data-slot=decision], [data-slot=notes]";
  for (const part of copy.querySelectorAll(others)) part.replaceWith(" ");
  for (const part of copy.querySelectorAll("*")) part.append(" ");
  const attributes = ["aria-label", "title", "placeholder", "download"].flatMap((name) =>
    every(`[${name}]`).map((one) => one.getAttribute(name).replace(/.json$/, "")));
  const objections = every("input, textarea").map((one) => one.validationMessage);
  return [document.title, copy.textContent, ...attributes, ...objections].join(" ");
}"""
STATE = """() => [
  document.querySelector("main").textContent,
  every("main *").indexOf(document.activeElement),
  every("input, textarea, details").map((one) => [one.value, one.checked, one.open]),
]"""


def made_up(english):
    pieces = re.split(r"(%\(\w+\)s|</?strong>)", english)
    return "".join(one if at % 2 else one.translate(LETTERS) for at, one in enumerate(pieces))


def words_in(text):
    return set(re.findall("[A-Za-z]+", text))


def users_words():
    manifests = (
        *(translated_manifest(), union_manifest(UNION + TELLERS), ELECTIONS.to_manifest()),
        motion_manifest("That we adjourn."),
    )
    texts = ["East plots", "Di Wu", "UTC GMT", RESTORED["message"]]
    for manifest in manifests:
        texts.append(manifest.title)
        for contest in manifest.contests:
            texts += [contest.name, contest.title, contest.text]
            texts += [f"{one.label} {one.statement}" for one in contest.selections]
    return words_in(" ".join(texts))


@pytest.mark.long
def test_no_screen_keeps_any_english_or_loses_anything_by_a_change(handset, tmp_path, monkeypatch):
    catalogue = Catalog("he")
    for one in filter(lambda message: message.id, extract(PAGE_DOMAIN)):
        forms = (
            (made_up(one.id[1]),) * catalogue.num_plurals if one.pluralizable else made_up(one.id)
        )
        catalogue.add(one.id, forms, one.locations, context=one.context)
    monkeypatch.setattr(catalogue_module, "_catalogues", lambda: {"he": catalogue})
    allowed, left = users_words(), set()

    def look(phone):
        if phone.run('() => every(".order:not([hidden])").map((one) => (one.open = true))'):
            phone.find(".order li")
        before = phone.run(STATE)
        choose(phone, "he")
        left.update(words_in(phone.run(READING)) - allowed - words_in(phone.text("#title")))
        assert (phone.values("html", "dir"), phone.fits()) == (["rtl"], True)
        choose(phone, "en")
        assert phone.run(STATE) == before

    (tour := Tour(handset, look)).whole(tmp_path)
    assert (left, TEMPLATES - tour.seen) == (set(), set())


def test_a_catalogue_s_plurals_gaps_and_markup(society, handset, monkeypatch):
    catalogue = Catalog("pl")
    catalogue.add(("%(num)s vote", "%(num)s votes"), ("głos", "głosy", "głosów"))
    catalogue.add("Enter your voting code", "<img src=x> 100%% <strong>kod</strong>")
    catalogue.add("Go on", "Dalej", flags=["fuzzy"])
    monkeypatch.setattr(catalogue_module, "_catalogues", lambda: {"pl": catalogue})
    counting = """async (counts) => {
      const [{ ngettext }, { plain }] = await Promise.all(
        ["./language/phrases.js", "./language/saying.js"].map((name) => import(name)));
      return counts.map((count) => plain(ngettext("%(num)s vote", "%(num)s votes", count)));
    }"""
    with society.serving() as server:
        (phone := handset()).prefer("pl")
        phone.open(server.url).reaches("<img src=x> 100% kod")
        assert (phone.count("img"), phone.texts("h1 strong")) == (0, ["kod"])
        assert marked_as(phone, "button") == [("en", "ltr", "Go on")]
        assert phone.all("#chooser p") == []
        forms = phone.run(counting, [1, 2, 5, 1001, 1012, 1022])
    assert forms == ["głos", "głosy", "głosów", "głosów", "głosów", "głosy"]
