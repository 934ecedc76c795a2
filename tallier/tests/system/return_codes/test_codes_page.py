"""The honest page, with a server that may not be."""

import base64
import json

import pytest
from helpers.cards import codes_on, read_cards
from helpers.coded_societies import coded_society
from helpers.handsets import link_of

from ballotmesh.groups.modp.constants import P
from ballotmesh.model.manifest import Draft, DraftContest, Method
from ballotmesh.roles.officer.polling.box import BallotBox

ZOE = "Zoë Müller"
CHECK = "Cast: now check it with your card"
NO_CODES = "Cast, but NOT checked: no return codes came"


@pytest.fixture
def phone(shared_handset):
    shared_handset.start_afresh()
    return shared_handset


def card_of(society, number, phone):
    return read_cards(phone, society.registrar.folder / "letters")[number - 1]


def cast(phone, *names, changing=None):
    """`changing` alters the server's answer."""
    phone.encrypt(*names)
    if changing:
        phone.network.alter("/api/ballot", changing, times=1)
    phone.press("Cast my ballot")


def heading_after_casting(phone):
    phone.find("button, a", "my receipt")
    return phone.text("main h1")


def vote_again(phone):
    phone.press("my receipt")
    phone.press("Vote again")
    phone.reaches("Mark your ballot")


def test_the_standard_suite_s_codes_and_an_element_outside_its_group(phone, tmp_path):
    def negate(answer):
        element = base64.b64decode(answer["return_codes"]["element"])
        negated = (P - int.from_bytes(element)).to_bytes(len(element))
        answer["return_codes"]["element"] = base64.b64encode(negated).decode()

    with coded_society(tmp_path, suite="standard") as society, society.open().serving() as server:
        card = card_of(society, 1, phone)
        phone.open(link_of(society, 1, server))
        for ballot, names in enumerate([(ZOE, "Bo", "Cy"), ("Ada", "no")], 1):
            cast(phone, *names)
            phone.reaches(CHECK)
            assert codes_on(phone) == card.codes_for(names, ballot)
            vote_again(phone)
        phone.reads("This is the last ballot that it can check")
        cast(phone, changing=negate)
        assert heading_after_casting(phone) == NO_CODES


@pytest.mark.long
def test_the_page_tells_the_server_nothing_of_its_codes_and_keeps_none(society, phone):
    def spoil_zoe(answer):
        answer["return_codes"]["sealed"][0] ^= 1

    with society.serving() as server:
        card = card_of(society, 2, phone)
        phone.open(link_of(society, 2, server))
        screens = []
        for ballot, name in enumerate([ZOE, "Seán O'Neill"], 1):
            cast(phone, name, changing=spoil_zoe)
            phone.reaches(CHECK)
            shown = codes_on(phone)
            assert (shown == card.codes_for([name], ballot)) == (name != ZOE)
            screens.append(phone.texts("main h1, main h2, main button, main form"))
            phone.press("Hide the codes")
            phone.reaches("Your ballot is cast")
            assert phone.sent[-1].path == "/api/ballot"
            if name == ZOE:
                phone.press("Vote again")
        assert screens[0] == screens[1]

        receipt = phone.saved_receipt().decode()
        stored = phone.run("() => JSON.stringify([sessionStorage, localStorage, history.state])")
        kept = stored + receipt + phone.text("main")
        codes = [code for rows in shown.values() for code in rows.values()]
        assert json.loads(receipt)["counter"] == 2
        for secret in ("return_codes", "Seán", *codes, *(one.replace(" ", "") for one in codes)):
            assert secret not in kept
        phone.reload()
        phone.reads(
            "If you have not compared this ballot's codes with your card, it is not checked"
        )


@pytest.mark.long
def test_a_server_cannot_leave_the_codes_out_unremarked(society, phone):
    with society.serving() as server:
        phone.network.alter("/api/voter", lambda answer: answer.pop("return_codes"))
        phone.open(link_of(society, 2, server))
        phone.reaches("Mark your ballot")
        assert "Have your return-code card at hand" in phone.text("main")
        # The last row is not one of hers, so a page that read only hers would not mind.
        for changing in (
            lambda answer: answer.pop("return_codes"),
            lambda answer: answer["return_codes"]["sealed"].pop(),
            lambda answer: answer["return_codes"]["sealed"].__setitem__(-1, "x"),
        ):
            cast(phone, ZOE, changing=changing)
            assert heading_after_casting(phone) == NO_CODES
            vote_again(phone)


@pytest.mark.long
def test_codes_beside_a_ranked_contest_and_a_warning_before_a_ballot_without_any(phone, tmp_path):
    contests = [
        DraftContest("Mascot", ["Owl", "Fox", "Elk"], method=Method.SCHULZE),
        DraftContest("Roof?", ["Yes", "No"]),
    ]
    why = {"reason": "restored", "message": "It was <b>restored</b>."}
    with coded_society(tmp_path, Draft("Union", contests=contests).to_manifest()) as society:
        society.issue("Name\n" + "".join(f"Member {letter}\n" for letter in "ABCDE"))
        BallotBox(society.election).open()
        with society.serving() as server:
            card = card_of(society, 1, phone)
            phone.open(link_of(society, 1, server))
            cast(phone, "Fox", "No")
            phone.reaches(CHECK)
            assert codes_on(phone) == card.codes_for(["No"], 1)
            phone.reads("Mascot has no return codes")
            phone.network.alter("/api/voter", {"return_codes": why})
            vote_again(phone)
            phone.reads("will get no return codes. The ballot box says: It was <b>restored</b>.")
