"""A member's evening, at the size of a small phone."""

import json
from base64 import b64encode

import pytest
from helpers.browsers.clock import Clock
from helpers.halls import ACCOUNTS, BEEHIVES, ELECTIONS, empty_hall
from helpers.manifest_documents import load_document, text, town_document
from helpers.translated_ballot import texts, translated_document, translated_manifest
from helpers.unions import UNION, union_manifest
from helpers.worded_ballot import worded_document

from ballotmesh.apps.server import limiter, polls
from ballotmesh.apps.server.papers import describe_paper
from ballotmesh.model.manifest import motion_manifest, parse_manifest
from ballotmesh.protocol.log.receipts import Receipt
from ballotmesh.roles.officer.meeting.abandoning import abandon
from ballotmesh.roles.officer.polling.closing import close_box

WAITING = "Waiting for the next poll"
SIGNING_IN = "Enter your voting code"


@pytest.fixture
def hall(tmp_path, monkeypatch):
    monkeypatch.setattr(polls, "FRESH_S", 0)
    monkeypatch.setattr(limiter, "SOONEST_TURN_S", 0.3)
    with empty_hall(tmp_path) as hall:
        hall.issue()
        yield hall


def hears(phone, news):
    phone.until(lambda: phone.values("[role=status]", "textContent") == [news], repr(news))


def set_asleep(phone, is_asleep):
    phone.run(
        """(value) => {
          Object.defineProperty(document, "hidden", { value, configurable: true });
          document.dispatchEvent(new Event("visibilitychange"));
        }""",
        is_asleep,
    )


def stored_in(phone):
    return phone.run("() => JSON.stringify([{ ...sessionStorage }, { ...localStorage }])")


def test_one_sign_in_leads_through_the_evening(hall, handset):
    hall.amend("seal")
    ada = handset()
    clock = Clock(ada)
    ada.open(hall.link(1))
    ada.reaches(WAITING)
    ada.reads("Your group is East plots. Your own vote has the weight 2.5.")

    first = hall.meeting.open(BEEHIVES)
    ada.reaches("Poll 1: Mark your ballot")
    assert ada.texts("#banner") == ["Poll 1"]
    for words in ("at least 2/3 of “For” plus", "25%", "the weight 2.5"):
        assert words in ada.texts("main")[0]
    # WebKit draws such line breaks, and leaves them out of `innerText`.
    motion = ada.find(".text", "beehives")
    assert "two; and\n(b) each" in motion.get_property("textContent")
    assert motion.value_of_css_property("white-space") == "pre-line"
    ada.encrypt("Against")
    ada.press("Test this device instead")
    ada.press("Open this ballot as a test")
    ada.reaches("it was not cast")
    ada.press("Mark my real ballot")
    ada.cast("Against")
    ada.press("Vote again")
    ada.reaches("Mark your ballot")
    ada.press("For", "Space")

    # A new poll takes away neither the marks, nor a receipt that the screen has not shown.
    second = hall.meeting.open(ELECTIONS)
    hears(ada, "Poll 2 is now open.")
    clock.run_for(15)
    set_asleep(ada, True)
    for button in ("Review my choices", "Encrypt my ballot", "Cast my ballot"):
        ada.press(button)
    ada.reaches("Poll 1: Your ballot is cast")
    clock.run_for(60)
    ada.reaches("Poll 1: Your ballot is cast")
    words, check = ada.values(".words li", "textContent"), handset(ada.check_link)
    check.reaches("Poll 1: What the ballot box holds")
    assert check.texts("dd") == ["For"]
    set_asleep(ada, False)
    clock.run_for(11)
    ada.reaches("Poll 2: Mark your ballot")

    ada.reload()
    ada.reaches("Poll 2: Mark your ballot")
    assert "west" not in ada.texts("main")[0]
    ada.press("Statement of Priya Nair")
    ada.find("details p", "I would split the empty plots")
    ada.run("() => every('h1')[0].focus()")
    ada.cast("Zoë Brandt (Growers)", "Hana Sato")
    ada.reload()
    ada.reaches("Poll 2: Your ballot is cast")
    ada.go_on()

    assert list(hall.meeting.count(first).totals.values()) == [
        {"1-for": 25, "1-against": 0, "1-abstain": 0}
    ]
    ada.press("Poll 1: Beehives")
    ada.reads("The result, as the server gives it")
    ada.reads("Carried")
    ada.reads("2.5 for, 0 against")
    ada.press("The receipt for your own ballot")
    receipt = ada.saved_receipt()
    assert Receipt.from_bytes(receipt).is_signed(first.certificate)
    assert json.loads(receipt)["tracking_code"].split() == words
    assert close_box(second).fields.cast == 1
    assert hall.letter(1)["voting_code"].replace("-", "") not in stored_in(ada).replace("-", "")


@pytest.mark.long
def test_a_proxy_is_a_ballot_apart_and_its_giver_is_told(hall, handset):
    ada, bo = handset(hall.link(1)), handset(hall.link(2))
    ada.reaches(WAITING)
    hall.amend("give_proxy", "2", "1")
    ada.reads("You hold proxy 1")
    poll = hall.move()
    bo.reads("moved your vote to a proxy")
    bo.reads("Poll 1 is open")
    assert bo.texts("section button") == []

    ada.reaches("Choose a ballot")
    ada.press("Poll 1: your own ballot")
    ada.cast("For")
    hears(ada, "Also to cast: proxy 1.")
    ada.press("Go on")
    ada.cast_for(1, 1, "Against")
    assert ada.texts("#banner strong") == ["Poll 1", "Proxy 1"]
    ada.go_on()

    hall.amend("return_proxy", "2")
    bo.reaches("Choose a ballot")
    bo.press("Poll 1: your own ballot")
    bo.reads("before it was last moved")
    bo.cast("Abstain")
    hall.amend("seal")
    assert list(hall.meeting.count(poll).totals.values()) == [
        {"1-for": 25, "1-against": 0, "1-abstain": 10}
    ]


def test_a_poll_that_ends_or_is_for_others_gets_plain_words(hall, handset):
    hall.amend("seal")
    first, second = hall.move(), hall.move()
    bo = handset(hall.link(2))
    bo.reaches("Choose a ballot")
    bo.press("Poll 1: your own ballot")
    bo.cast("For")
    bo.press("Vote again")
    bo.encrypt("Against")
    close_box(first)
    bo.reaches("Poll 1: The poll has closed: this ballot was NOT cast")
    bo.reads("cast earlier in this poll stands")
    bo.press("Go on")
    bo.press("Poll 2: your own ballot")
    bo.reaches("Poll 2: Mark your ballot")
    abandon(second)
    bo.reaches("Poll 2: The poll was withdrawn")
    bo.go_on()
    hall.move(groups=["East plots"])
    bo.reads("Your group has no ballot in this poll")

    bo.network.lose("/api/agenda")
    hears(bo, "Out of touch with the ballot box. Still trying.")
    hall.move()
    bo.network.stop_meddling()
    bo.run("() => window.dispatchEvent(new Event('online'))")
    bo.reaches("Poll 4: Mark your ballot")
    hears(bo, "")


@pytest.mark.long
def test_forgetting_the_code_signs_out_every_tab(hall, handset):
    hall.move()
    first = handset(hall.link(1))
    first.cast("For")
    # Scanning the letter again opens another tab.
    second = first.new_tab()
    second.open(hall.link(1))
    second.reaches(WAITING)
    second.press("Leave, and forget my code")
    for tab in (second, first):
        tab.reaches(SIGNING_IN)
        assert tab.run("() => sessionStorage.length") == 0
    second.open(hall.link(1))
    second.reads("This link has been used")
    second.fill("The code in your letter", hall.letter(1)["voting_code"])
    second.press("Go on")
    second.reaches(WAITING)
    second.reload()
    second.press("Receipts of poll 1")
    second.reads("The receipt for your own ballot")


def test_a_sign_in_and_its_link_lapse_overnight(hall, handset):
    hall.move()
    phone = handset()
    clock = Clock(phone)
    phone.open(hall.link(1))
    phone.cast("For")
    clock.sleep_for(12 * 3600 + 1)
    phone.reaches(SIGNING_IN)
    assert phone.run("() => sessionStorage.length") == 0
    phone.open(hall.link(1))
    phone.reads("This link has been used")


def awkward_document():
    document = town_document()
    for candidate, name in zip(
        document["candidates"], ("Zoë  O\u2019Neill", "zoë o'neill"), strict=False
    ):
        candidate |= {
            "name": text(name),
            "party_id": None,
            "ballotmesh_statement": " a\r\n\n\nb\t\a",
        }
    for candidate in document["candidates"][2:4]:
        candidate |= {"name": text(""), "is_write_in": True}
    document["contests"][0] |= {"vote_variation": "majority", "ballotmesh_turnout": "1200 ballots"}
    document["contests"][1] |= {"ballot_title": {"text": []}, "name": "Coun\u202ecil"}
    # JavaScript's `trim` takes this for a space, and would go on to a text that no holder saw.
    document["contests"][1]["ballot_subtitle"] = {"text": [{"value": "\ufeff"}, {"value": "Ei"}]}
    document["contests"].reverse()
    return document


def awkwardly_translated_document():
    document = translated_document()
    ann, omar, *_ = document["candidates"]
    ann |= {"name": texts("Ann Lee", "A.  Lee"), "party_id": None}
    ann["ballotmesh_translated_statement"] = texts(None, " a\r\n\n\nb\t")
    omar["name"] = texts(None, None, "عمر سعيد")
    chair, bees = document["contests"]
    chair |= {
        "ballot_title": texts("Who leads?", "¿Quién?"),
        "ballot_subtitle": texts("Chair", "X"),
    }
    chair["ballotmesh_translated_name"] = texts(None, "Presidencia")
    bees["ballotmesh_translated_name"] = texts(None, "Colmenas")
    omar["ballotmesh_translated_statement"] = texts(None, "Sin original")
    return document


def test_the_page_reads_a_manifest_as_the_tallier_does(hall, handset, tmp_path):
    reading = """async (data) => {
      const [{ fromBase64 }, { readManifest }] = await Promise.all(
        ["./bytes.js", "./meeting/manifest.js"].map((name) => import(name)));
      const styles = [...(await readManifest(fromBase64(data))).styles.values()];
      return JSON.stringify(styles, (name, value) =>
        isNaN(name) && ['""', "[]", "{}"].includes(JSON.stringify(value)) ? undefined : value);
    }"""

    def comparable(value):
        """Without empty members. A lone election's route gives one line of text as `subtitle`.

        Its `rules` are for scripts.
        """
        if isinstance(value, list):
            return list(map(comparable, value))
        if not isinstance(value, dict):
            return value
        value = {"text": value.pop("subtitle", "")} | value | {"rules": []}
        return {
            name: comparable(member) for name, member in value.items() if member not in ("", [])
        }

    documents = [worded_document(), awkward_document()]
    for document in documents:
        # The tallier would know these by their names, and word the rule for a motion.
        [pier] = [contest for contest in document["contests"] if contest["object_id"] == "pier"]
        for selection, role in zip(pier["ballot_selections"], ("for", "against"), strict=True):
            selection["ballotmesh_role"] = role
    page = handset(hall.server.url)
    for manifest in (
        *(item.to_manifest() for item in (ACCOUNTS, BEEHIVES, ELECTIONS)),
        *(load_document(tmp_path, document) for document in documents),
        motion_manifest("That <b>we</b> adjourn.", threshold="75 %", turnout="1"),
        union_manifest(),
        translated_manifest(),
        # As the release stored it: its holders were shown no translation.
        parse_manifest(json.dumps(translated_document()).encode(), "manifest.json"),
        translated_manifest(awkwardly_translated_document()),
        *(union_manifest(UNION.replace("schulze", rule)) for rule in ("irv", "meek-stv")),
    ):
        papers = json.loads(json.dumps(list(map(describe_paper, manifest.styles.values()))))
        read = page.run(reading, b64encode(manifest.file_bytes).decode())
        assert json.loads(read) == comparable(papers)
