"""The site, a meeting's results and the projector in each language."""

import re
import shutil
import zipfile
from html.parser import HTMLParser

import jinja2
import pytest
from helpers.elections import command
from helpers.known_meetings import KnownMeeting
from helpers.known_records import files_in
from helpers.ranked_results import counted_folder
from helpers.site_visits import hosted, look_up, visiting
from helpers.translated_ballot import ANSWERS, BEES_TEXT, STATEMENT, TITLE, translated_manifest

from ballotmesh.apps.console.meeting.projector import Projector
from ballotmesh.apps.server.description import describe_results
from ballotmesh.model.manifest import PlainBallot, motion_draft
from ballotmesh.roles.officer.count import reading
from ballotmesh.roles.officer.count.results import results_of
from ballotmesh.roles.officer.intake.casting import cast_ballots
from ballotmesh.roles.officer.meeting import Meeting
from ballotmesh.roles.officer.meeting.conductor import Work
from ballotmesh.roles.officer.meeting.snapshot import snapshot_of_meeting
from ballotmesh.suites import BallotState
from ballotmesh.support import catalogues
from ballotmesh.support.catalogues import LOCALES
from ballotmesh.support.quoting import quoted

PAGES = "index", "track", "challenged", "guardians", "verify"
TAGS = "en", "es", "ar", "de", "fr"
OMAR = "عمر سعيد"


class Reading(HTMLParser):
    """A page's texts, each with its language, or with None where it is marked as not ours."""

    def __init__(self, page):
        super().__init__()
        self.texts, self.links, self._open = [], [], [("", "")]
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        attributes = dict(attrs)
        is_theirs = tag in ("bdi", "style", "script", "title") or attributes.get("translate")
        language = attributes.get("lang", None if is_theirs else self._open[-1][1])
        self.links += [attributes[name] for name in ("href", "src") if name in attributes]
        self.texts.append((attributes.get("aria-label", ""), self._open[-1][1]))
        if tag not in ("meta", "link", "br"):
            self._open.append((tag, language))

    def handle_endtag(self, tag):
        if tag == self._open[-1][0]:
            self._open.pop()

    def handle_data(self, data):
        self.texts.append((" ".join(data.split()), self._open[-1][1]))

    def latin_in(self, language):
        return [text for text, its in self.texts if its == language and re.search("[A-Za-z]", text)]


def read(site, name):
    return Reading((site / f"{name}.html").read_text("utf-8"))


def cast(election, state, *votes):
    ballots = [
        PlainBallot(f"{state}{n}", "everyone", {"chair": frozenset([a]), "bees": frozenset([b])})
        for n, (a, b) in enumerate(votes)
    ]
    cast_ballots(election, lambda: ballots, str(state), state=state)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Poll 1 is counted, and poll 2, which is only in English, is open."""
    with KnownMeeting(tmp_path_factory.mktemp("languages"), 2, 1) as meeting:
        poll = meeting.open(translated_manifest())
        cast(poll, BallotState.CAST, ("omar", "for"), ("omar", "for"), ("ann", "against"))
        cast(poll, BallotState.CHALLENGED, ("omar", "against"))
        meeting.count(poll)
        meeting.open(motion_draft("That we sell the hall.", turnout="2"))
    return meeting.folder


def published(folder, out, *options):
    command("publish", folder, "--out", out, *options)
    return out


@pytest.fixture(scope="module")
def site(folder):
    return published(folder, folder / "site")


def projected(folder, language, poll):
    projector = Projector(folder)
    with Meeting(folder) as meeting:
        snapshot = snapshot_of_meeting(meeting, Work())
    projector.show(snapshot, "")
    projector.language, projector.poll = language, poll
    projector.show(snapshot, "")
    return projector.path.read_text("utf-8")


def test_each_page_leads_to_itself_in_every_language_and_otherwise_stays_in_its_own(site):
    for suffix in ("", *(f"-{tag}" for tag in TAGS)):
        for page in PAGES:
            links = {link.partition("#")[0] for link in read(site, page + suffix).links}
            files = {link for link in links if link and ":" not in link}
            assert [name for name in files if not (site / name).is_file()] == []
            assert {name.removesuffix(".html") for name in files if name.endswith(".html")} == {
                *(f"{page}-{tag}" for tag in TAGS),
                *(other + suffix for other in PAGES),
            }
            assert ("language.js" in files) == (not suffix)


def test_the_ballots_texts_are_in_the_readers_language_or_marked_as_in_another(site):
    spanish, arabic, german = (read(site, f"index-{tag}").texts for tag in ("es", "ar", "de"))
    for text in ("Gana: ", "Aprobada.", BEES_TEXT[1], STATEMENT[1], "66,7\u00a0%"):
        assert (" ".join(text.split()), "es") in spanish
    assert {(OMAR, "ar"), (BEES_TEXT[2], "ar"), (STATEMENT[0], "en"), ("Carried.", "en")} <= {
        *arabic
    }
    assert {("Angenommen.", "de"), ("Omar Said", "en"), (BEES_TEXT[0], "en")} <= {*german}
    assert (TITLE[2], "ar") in arabic
    assert ("Noch nicht ausgezählt: Die Stimmabgabe läuft.", "de") in german
    assert (ANSWERS["against"][2], "ar") in read(site, "challenged-ar").texts


def test_only_a_machine_translation_says_that_it_is_one(site):
    assert "Maschinelle Übersetzung" in (site / "track-de.html").read_text("utf-8")
    assert "Machine" not in (site / "track-ar.html").read_text("utf-8")
    with zipfile.ZipFile(site / "poll-1/record-1.zip") as archive:
        readme = archive.read("README.txt").decode()
    assert re.findall("^=+ (.*) =+$", readme, re.M) == ["English", "español", "Deutsch", "français"]
    assert "Traduction automatique" in readme
    assert readme.count("The record is valid") == 4


def test_the_browsers_language_is_followed_until_the_reader_chooses(browser, site):
    with hosted(site) as base, visiting(browser, (320, 640)) as page:
        page.prefer("ja", "de-CH", "en")
        page.open(f"{base}/index.html#poll-1").shows("h1", "Ergebnisse")
        assert page.run("() => location.href").endswith("/index-de.html#poll-1")
        assert page.fits()
        page.press("English")
        page.shows("h1", "Results")
        page.press("Find your ballot")
        page.shows("h1", "Find your ballot")
        page.press("español")
        page.shows("h1", "Busque su papeleta")
        field, button = "Su código de seguimiento", "Buscar"
        assert look_up(page, "xyzzy " * 16, field, button) == "mistyped"
        page.shows("#answer", "La palabra 1, «xyzzy», no está en ningún código. Revise cómo")
        assert look_up(page, "zoo zoo", field, button) == "mistyped"
        page.shows("#answer", "Un código tiene 16 palabras, y este tiene 2.")


@pytest.fixture
def hebrew_alone(monkeypatch):
    """The only catalogue is a made-up one that runs from right to left."""

    class Garbled:
        def gettext(self, message):
            return re.sub(r"(%\(\w+\)s|<.*?>)|[A-Za-z]", lambda one: one[1] or "א", message)

        def pgettext(self, _context, message):
            return self.gettext(message)

        def ngettext(self, one, many, count):
            return self.gettext(one if count == 1 else many)

    english = catalogues.translations("en")
    for module in (catalogues, reading):
        monkeypatch.setattr(module, "catalogue_tags", lambda: ("en", "he"))
    monkeypatch.setattr(catalogues, "translations", {"en": english, "he": Garbled()}.get)


def test_no_english_is_left_and_no_data_changes_with_other_catalogues(
    site, folder, hebrew_alone, tmp_path, tmp_path_factory
):
    meeting = published(folder, tmp_path / "meeting")
    ranked = shutil.copytree(counted_folder(tmp_path_factory.getbasetemp()), tmp_path / "ranked")
    ranked = published(ranked, tmp_path / "totals", "--totals-only")
    pages = [path.read_text("utf-8") for path in tmp_path.glob("*/*-he.html")]
    pages += [projected(folder, "he", poll) for poll in (0, 1, 2)]
    assert len(pages) == 13
    left = {
        word for page in pages for text in Reading(page).latin_in("he") for word in text.split()
    }
    # Units, a style's id, and another program's name.
    assert {word.strip("().:,\u200f") for word in left if re.search("[A-Za-z]", word)} <= {
        *("UTC", "kB", "everyone")
    }
    assert all('<html lang="he" dir="rtl">' in page for page in pages)
    assert (ranked / "index-he.html").read_text("utf-8").count("<bdi>Di Wu</bdi> (אאאאא-אא)") == 1

    def data(of):
        return {k: v for k, v in files_in(of).items() if not str(k).endswith((".html", ".zip"))}

    assert data(meeting) == data(site)


def test_no_template_has_words_outside_the_catalogues():
    package, templates = LOCALES.parent, jinja2.Environment(extensions=["jinja2.ext.i18n"])
    paths = [*package.glob("apps/site/templates/*"), *package.glob("**/[op]*[wr].html.j2")]
    assert {"overview.html.j2", "projector.html.j2", "README.txt"} <= {path.name for path in paths}
    for path in paths:
        fixed = templates.parse(path.read_text("utf-8")).find_all(jinja2.nodes.TemplateData)
        page = Reading("<html lang=x>" + "".join(one.data for one in fixed))
        assert page.latin_in("x") == page.latin_in("") == [], path.name


def test_a_meetings_page_gets_the_results_in_every_language_at_once(folder):
    with Meeting(folder) as meeting:
        told = describe_results(results_of(meeting.election(1)))
    assert told["contests"][0]["decision"] == ["Winner: Omar Said."]
    assert tuple(told["translations"]) == TAGS
    spanish, arabic = told["translations"]["es"], told["translations"]["ar"]
    assert spanish["contests"][1]["totals"][:2] == [
        ("A favor", "2", "es"),
        ("En contra", "1", "es"),
    ]
    assert spanish["contests"][1]["decision"][0].startswith("Aprobada: 2 a favor, 1 en contra.")
    assert (spanish["language"], arabic["language"]) == ("es", "en")
    assert arabic["contests"][0]["decision"] == [f"Winner: \u2068{OMAR}\u2069."]
    assert [one["language"] for one in arabic["contests"]] == ["ar", "en"]


def test_the_projector_is_in_the_language_that_the_officer_picks(folder):
    assert "<h1>Poll 1 <span>result" in projected(folder, "", 1)
    page = projected(folder, "es", 1)
    for words in ("Aprobada: 2 a favor", BEES_TEXT[1], "ABIERTA, 0 papeletas", "automática"):
        assert words in page


def test_the_main_language_of_most_ballots_leads_and_a_meetings_title_is_theirs():
    translated, english = translated_manifest(), motion_draft("That we sell.").to_manifest()
    spanish = translated.in_language("es")
    assert reading.reading_languages([english, spanish, spanish]) == ["es", "en", "ar", "de", "fr"]
    assert reading.title_to_read(TITLE[0], [english, translated], "ar") == quoted(TITLE[2], "ar")
    assert reading.title_to_read("AGM", [english, translated], "ar") == quoted("AGM")
