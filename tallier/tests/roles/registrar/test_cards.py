"""Return-code cards, as Chromium prints them."""

import re
from dataclasses import replace

import pytest
from helpers.cards import read_cards
from helpers.elections import referendum
from helpers.manifest_documents import load_document, town_document
from helpers.public_files import lone_election

from ballotmesh.model.manifest import Draft, DraftContest, Method
from ballotmesh.protocol.return_codes import Codebook, code_text
from ballotmesh.protocol.return_codes.handover import Parties
from ballotmesh.protocol.roll.codes import new_code
from ballotmesh.roles.registrar import cards
from ballotmesh.roles.registrar.letters import TABLE_NAME, mailing
from ballotmesh.roles.registrar.members import Member
from ballotmesh.roles.registrar.stationery import Stationery
from ballotmesh.support.catalogues import catalogue_tags

ADA = Member("1", "Ada Lund", "", "ada@example.org", "1 Quay Lane\nHarbour")
CONTACT = "Kim Aalto, 01632 960000"
PIXELS_IN_MM = 96 / 25.4
RANKED = DraftContest("Mascot", ["Owl", "Fox", "Elk"], method=Method.SCHULZE)


def secret_of(member):
    return member.label.encode().ljust(32)


def write(folder, manifest, *members, is_replacement=False):
    public = replace(lone_election(manifest), code_parties=Parties(b"", b"", b""))
    stationery = Stationery(public, "https://vote.example.org/", CONTACT, is_replacement)
    with mailing(folder / "letters", stationery, ()) as letters:
        for member in members:
            letters.add(member, new_code(), secret=secret_of(member))
    return folder / "letters"


def sheets(printer, paper):
    return len(re.findall(rb"/Type /Page\b", printer.pdf(paper)))


def test_a_card_has_its_own_ballot_s_codes_and_nothing_else_has_any(printer, tmp_path):
    manifest = load_document(tmp_path, town_document())
    members = replace(ADA, group="coast"), Member("2", "Bo Ek", "inland")
    folder = write(tmp_path, manifest, *members)
    ada, bo = read_cards(printer, folder)

    assert list(ada.tables) == ["Mayor", "Council", "Rebuild the pier?"]
    assert list(bo.tables) == ["Mayor", "Council"]
    assert list(bo.tables["Mayor"]) == ["Zoë Müller", "Seán O'Neill", "Left blank"]
    assert list(bo.tables["Council"])[3:] == [
        "Left blank",
        *(f"Number of marks: {n}" for n in "12"),
    ]
    others = "".join((folder / name).read_text() for name in (TABLE_NAME, "letters-0001.html"))
    assert others.count("Have your return-code card at hand") == 2
    for member, card in zip(members, (ada, bo), strict=True):
        rows = [codes for table in card.tables.values() for codes in table.values()]
        for ballot, printed in enumerate(zip(*rows, strict=True), 1):
            sent = Codebook(manifest).column(
                secret_of(member), manifest.styles[member.group], ballot
            )
            assert list(printed) == list(map(code_text, sent))
            assert not any(code in others for code in printed)
    # A camera must have no reason to be pointed at a card.
    assert printer.count("svg, img, a") == 0


def test_a_member_without_an_address_is_not_told_to_wait_for_an_email(printer, tmp_path):
    members = ADA, Member("2", "Bo Ek", "")
    ada, bo = read_cards(printer, write(tmp_path, referendum(), *members, is_replacement=True))
    assert "Wait for a new e-mail" in ada.text
    assert "Wait for a new e-mail" not in bo.text
    assert "Sign in with your letter on another device" in bo.text
    assert all(CONTACT in one.text and "numbered from 1 again" in one.text for one in (ada, bo))


@pytest.mark.parametrize("paper", [pytest.param("A4", marks=pytest.mark.long), "Letter"])
def test_a_short_ballot_takes_one_sheet_with_its_codes_below_the_fold(printer, tmp_path, paper):
    members = [replace(ADA, language=tag) for tag in catalogue_tags()]
    read_cards(printer, write(tmp_path, referendum(), *members, is_replacement=True))
    assert sheets(printer, paper) == len(members)
    assert printer.find("table.contest").rect["y"] > 297 / 2 * PIXELS_IN_MM


@pytest.mark.long
def test_a_long_ballot_runs_on_and_its_names_stay_text(printer, tmp_path):
    names = ["<b>Bold</b> & {{ co }}", "W" * 150, "مريم الأحمد", *(f"Name {n}" for n in range(77))]
    manifest = Draft("Union", contests=[DraftContest("Council", names, seats=12)]).to_manifest()
    [card] = read_cards(printer, write(tmp_path, manifest, replace(ADA, name="<i>Ada</i> " * 18)))
    assert list(card.tables["Council"])[:80] == names
    assert printer.count("i") == 0
    assert sheets(printer, "A4") == 4
    assert printer.run("(card) => card.scrollWidth <= card.clientWidth", printer.find("article"))


def test_a_mixed_contest_is_named_as_having_no_codes(printer, tmp_path):
    manifest = Draft("Union", contests=[RANKED, DraftContest("Roof?", ["Yes", "No"])]).to_manifest()
    [card] = read_cards(printer, write(tmp_path, manifest, ADA))
    assert list(card.tables) == ["Roof?"]
    assert "Mascot has no return codes" in card.text


def test_a_ballot_with_no_codes_at_all_gets_no_card(tmp_path):
    folder = write(tmp_path, Draft("Union", contests=[RANKED]).to_manifest(), ADA)
    assert not list(folder.glob(cards.CARDS_PATTERN))
    assert "return-code" not in (folder / "letters-0001.html").read_text()


def test_cards_are_split_into_files_by_their_length(tmp_path, monkeypatch):
    monkeypatch.setattr(cards, "_ROWS_IN_FILE", 80)
    files = sorted(write(tmp_path, referendum(), *[ADA] * 5).glob(cards.CARDS_PATTERN))
    assert [file.read_text().count("</article>") for file in files] == [2, 2, 1]
