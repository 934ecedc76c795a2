"""Members' languages: as lists give them, on paper, and nowhere else."""

import re
from dataclasses import replace
from functools import partial
from gettext import NullTranslations
from pathlib import Path
from unittest import mock

import jinja2
import pytest
from helpers.cards import read_cards
from helpers.coded_societies import coded_society
from helpers.elections import command
from helpers.mutations import seeded
from helpers.phones import read_mailing
from helpers.public_files import lone_election
from helpers.translated_ballot import TITLE, translated_manifest
from hypothesis import given
from hypothesis import strategies as st

from ballotmesh.protocol.return_codes import Codebook, code_text
from ballotmesh.protocol.return_codes.handover import Parties
from ballotmesh.protocol.roll.codes import new_code
from ballotmesh.roles import registrar
from ballotmesh.roles.registrar import membership
from ballotmesh.roles.registrar.columns import Role
from ballotmesh.roles.registrar.eligibility import ListOptions
from ballotmesh.roles.registrar.languages import language_in
from ballotmesh.roles.registrar.letters import mailing
from ballotmesh.roles.registrar.mail.messages import message_to
from ballotmesh.roles.registrar.members import Member, open_members
from ballotmesh.roles.registrar.stationery import Stationery
from ballotmesh.support import catalogues

MANIFEST = translated_manifest()
PUBLIC = replace(lone_election(MANIFEST), code_parties=Parties(b"", b"", b""))
STATIONERY = Stationery(PUBLIC, "https://vote.example.org/", "Kim, 01632 960000")
TEMPLATES = sorted(Path(registrar.__file__).parent.rglob("*.j2"))
SECRET = bytes(32)


@pytest.mark.parametrize(
    ("tag", "spellings"),
    [
        ("es", ["ES", "spa", "Spanish", "Español", "espanol", "Castellano", "Spanish (Mexico)"]),
        ("es-MX", ["es_MX", "ES-mx", "es_MX.UTF-8"]),
        ("de", ["Deutsch", "ger", "allemand", "DE - German", "Deutsch / English"]),
        ("fr", ["Français", "fre", "Italian, French", "it or fr", "French\nEnglish"]),
        ("ar", ["Arabic", "العربية", "Polish; Arabic"]),
        ("it", ["Italian", "Italian, Polish"]),
        (None, ["n/a", "-", "?", "none", "D", '"', "Python", "Spanish " * 99]),
    ],
)
def test_languages_as_people_type_them(tag, spellings):
    assert {language_in(text, MANIFEST.languages) for text in spellings} == {tag}


@seeded(100)
@given(st.text("aeEnrsS-_(),/. \n", max_size=12) | st.text(max_size=8))
def test_any_cell_is_a_plain_tag_or_no_language(cell):
    tag = language_in(cell, MANIFEST.languages)
    assert tag is None or re.fullmatch(r"[a-z]{2,3}(-[A-Za-z0-9]{2,8})*", tag)


def read(folder, text, **options):
    (folder / "list.csv").write_text(text, "utf-8")
    with open_members(folder / "list.csv", PUBLIC, print, ListOptions(**options)) as listed:
        return [member.language for member in listed.members], list(listed.languages.describe())


def test_the_registrar_is_told_what_each_language_lacks(tmp_path):
    text = 'Name,Sprache\nAda,\nBo,Spanish\nCy,es\nDi,ar\nEd,de\nFay,Cobol\nGus,""""\n'
    assert read(tmp_path, text, language="es") == (
        ["", "es", "es", "ar", "de", "", ""],
        [
            "Members who read Spanish: 5.",
            "Members who read Arabic (there is no catalogue for it, so Ballotmesh's words are in "
            "Spanish): 1.",
            "Members who read German (the ballot's texts are in Spanish): 1.",
            "Members whose language was not understood, and is taken to be Spanish: 2 ('Cobol' in "
            "row 7, '\"' in row 8). Write it like es or Spanish, or leave the column out with "
            "--column language=",
        ],
    )
    assert read(tmp_path, "Name\nAda\n") == ([""], [])


@pytest.mark.parametrize(
    ("headings", "named", "tag"),
    [
        ("Language,Preferred language", None, "fr"),
        ("Language,Locale", None, "es"),
        ("Second language,Programming language", None, ""),
        ("Language,Taal", ["Taal"], "fr"),
        ("Language,Taal", [], ""),
    ],
)
def test_which_column_is_read(tmp_path, headings, named, tag):
    columns = {} if named is None else {Role.LANGUAGE: named}
    assert read(tmp_path, f"Name,{headings}\nAda,es,fr\n", columns=columns)[0] == [tag]


def write(folder, *tags, stationery=STATIONERY):
    with mailing(folder / "letters", stationery, ()) as letters:
        for tag in tags:
            letters.add(Member("1", "Ada", "", language=tag), new_code(), "1,500", SECRET)
    return folder / "letters"


def test_each_letter_is_in_its_members_language_or_the_next_best(printer, tmp_path):
    stationery = replace(STATIONERY, language="es")
    folder = write(tmp_path, "en", "", "de-CH", "ar", "it", stationery=stationery)
    printer.open(folder / "letters-0001.html")
    tags = ["en", "es", "de", "es", "es"]
    assert printer.values("article", "lang") == tags
    assert [row["letter_language"] for row in read_mailing(folder)] == tags
    assert printer.texts("h1") == [TITLE[n] for n in (0, 1, 1, 2, 1)]
    assert printer.values("h1 bdi", "lang") == ["en", "es", "es", "ar", "es"]
    assert printer.values("h1", "dir") == ["ltr", "ltr", "ltr", "rtl", "ltr"]
    english, spanish, german, *_others = printer.texts("article")
    assert "weight of 1,500." in english and "achine" not in english
    assert "Traducción automática" in spanish
    assert "Gewicht von 1.500." in german and "am Donnerstag, 1. Januar 2099" in german


def test_a_card_has_each_choices_own_codes_in_every_language(printer, tmp_path):
    english, spanish, arabic = read_cards(printer, write(tmp_path, "en", "es", "ar"))
    assert list(spanish.tables) == ["Presidencia", "Abejas"]
    assert list(arabic.tables) == ["الرئاسة", "Bees"]
    table = Codebook(MANIFEST).table(SECRET, MANIFEST.contests[1])
    [against] = (table[row] for row in table if row.selection and row.selection.id == "against")
    assert (
        english.tables["Bees"]["Against"]
        == spanish.tables["Abejas"]["En contra Against"]
        == arabic.tables["Bees"]["معارض Against"]
        == list(map(code_text, against))
    )
    assert printer.values("table.contest", "dir") == ["ltr"] * 4 + ["rtl"] * 2
    assert printer.values("table.contest thead bdi", "lang")[-2:] == ["ar", "en"]
    # The two halves of a code would change places.
    assert set(printer.values("table.contest td", "dir")) == {"ltr"}


@pytest.mark.parametrize("path", TEMPLATES, ids=lambda path: path.name)
def test_a_template_has_no_words_but_the_catalogues(path):
    tree = jinja2.Environment().parse(path.read_text("utf-8"))
    text = " ".join(node.data for node in tree.find_all(jinja2.nodes.TemplateData))
    words = re.sub(r'(?s)<style>.*</style>|<[^>]*>|\w+="[^"]*"', "", text)
    is_for_the_registrar = path.name == "test.txt.j2"
    assert any(map(str.isalpha, words)) == is_for_the_registrar


class MadeUpHebrew(NullTranslations):
    def gettext(self, message):
        return re.sub(r"(<[^>]*>|%\(\w+\)s)|[A-Za-z]", lambda found: found[1] or "א", message)

    def pgettext(self, _context, message):
        return self.gettext(message)


def test_a_right_to_left_catalogue_would_be_laid_out_so(printer, tmp_path, monkeypatch):
    monkeypatch.setattr(catalogues, "catalogue_tags", lambda: ("en", "he"))
    monkeypatch.setattr(catalogues, "translations", lambda _tag: MadeUpHebrew())
    printer.open(write(tmp_path, "he") / "letters-0001.html")
    left = {css: printer.find(css).rect["x"] for css in ("address", ".code", "svg", ".number")}
    assert left["svg"] > left[".code"] and left["address"] < left[".number"]
    assert printer.values(".code span, .key span", "dir") == ["ltr", "ltr"]

    member, facts = Member("1", "Ada", "", language="he"), {"has_card": False, "weight": None}
    letter = message_to(member, STATIONERY, "letter", code="CODE", **facts)
    assert letter.subject.endswith(f"\u200fAda\u200f: \u200f{TITLE[0]}\u200f")
    # An invisible mark would be copied with them.
    assert {"CODE", STATIONERY.link("CODE")} <= set(letter.body.splitlines())


def test_the_roll_is_the_same_whatever_the_languages(tmp_path):
    codes, handed_over = [new_code() for _ in range(4)], []
    with coded_society(tmp_path, MANIFEST) as society:
        for at, tags in enumerate((["", "", "", ""], ["es", "ar", "de-CH", "fr"])):
            rows = "".join(f"{number},{tag}\n" for number, tag in enumerate(tags[:3], 1))
            (tmp_path / "list.csv").write_text(f"No,Language\n{rows}")
            with (
                society.registrar.with_same_key(tmp_path / f"office-{at}") as office,
                mock.patch.object(membership, "new_code", side_effect=codes),
            ):
                office.issue(society.public_file, tmp_path / "list.csv", STATIONERY.url)
                office.add("4", language=tags[3])
                office.set_language(tags[3], ["1"])
                links = [row["voting_link"] for row in read_mailing(office.folder / "letters")]
                roll = office.write_roll().read_bytes()
                handed_over.append((roll, office.secrets_file.stat().st_size, links))
    assert handed_over[0] == handed_over[1]


def test_later_letters_and_cards_follow_the_folders_languages(tmp_path):
    def written(*step, name="letters"):
        folder = command("registrar", step[0], office, *step[1:], "--json").json["letters"]
        text = (Path(folder) / f"{name}-0001.html").read_text("utf-8")
        return re.findall(r'<article lang="(\w+)"', text)

    (tmp_path / "list.csv").write_text("No,Language\n1,\n2,German\n")
    with coded_society(tmp_path, MANIFEST) as society:
        office = society.registrar.folder
        issuing = "credentials", office, society.public_file, tmp_path / "list.csv"
    issuing += "--url", STATIONERY.url, "--language"
    assert "'Spansih' is not a language" in command(*issuing, "Spansih", status=2).err
    assert "Members who read Spanish: 1." in command(*issuing, "Spanish").out
    assert written("reissue", 1, "--confirm", "reissue") == ["es"]
    assert written("add", 3, "--language", "français") == ["fr"]

    command("registrar", "language", office, "en", "--member", 2, "--member", 9, status=2)
    assert written("reissue", 2, "--confirm", "reissue", name="cards") == ["de"]
    changed = command("registrar", "language", office, "", "--member", 2, "--json").json
    assert changed == {"language": "es", "members": ["2"]}
    assert "no catalogue for it" in command("registrar", "language", office, "Arabic").out
    assert written("new-cards", "--confirm", "new cards", name="cards") == ["fr", "en", "en"]


@pytest.mark.parametrize("tag", catalogues.catalogue_tags()[1:])
@pytest.mark.parametrize(
    ("domain", "quoted"),
    [
        ("page", "Check it from another device"),
        ("page", "Proxy %(proxy)s"),
        ("page", "Number of marks: %(marks)s"),
        ("page", "Left blank"),
        ("post", "Ballot %(number)s"),
    ],
)
def test_the_page_and_the_card_are_quoted_as_they_read(tag, domain, quoted):
    filled = partial(re.sub, r"%\(\w+\)s", "N")

    def messages(domain):
        catalogue = catalogues.read_catalogue(tag, domain)
        return {filled(one.id): filled(one.string) for one in catalogue if not one.pluralizable}

    english = filled(quoted)
    quoting = [text for source, text in messages("post").items() if english in source]
    assert quoting and all(messages(domain)[english] in text for text in quoting)
