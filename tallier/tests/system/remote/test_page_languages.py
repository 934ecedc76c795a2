"""The voting page in the voter's language, which changes nothing but what the voter reads."""

import gzip
import json
import re
from dataclasses import replace
from operator import itemgetter

import pytest
from helpers.coded_societies import coded_society
from helpers.halls import empty_hall
from helpers.handsets import link_of
from helpers.page_languages import choose, marked_as
from helpers.societies import request
from helpers.translated_ballot import (
    ANSWERS,
    BEES_TEXT,
    STATEMENT,
    TITLE,
    texts,
    translated_document,
    translated_manifest,
)
from helpers.watchers import proxy, watcher_folder
from selenium.webdriver.support.select import Select

from ballotmesh.apps.page_check import PageCheck, checking
from ballotmesh.apps.server import catalogue_module, limiter, polls
from ballotmesh.apps.server.app import page_files
from ballotmesh.apps.server.papers import describe_paper
from ballotmesh.model.manifest import Style, motion_manifest
from ballotmesh.model.manifest.describing import describe_rules
from ballotmesh.model.manifest.model import Method
from ballotmesh.protocol.return_codes import COLUMNS
from ballotmesh.roles.officer.polling.box import BallotBox
from ballotmesh.roles.officer.return_codes.releasing import NoCodes
from ballotmesh.roles.watcher import Watcher
from ballotmesh.support.catalogues import catalogue_tags
from ballotmesh.support.documents import to_base64
from ballotmesh.support.language import speaking

DOCUMENT = translated_document()
DOCUMENT["candidates"][1]["ballotmesh_translated_statement"] = texts(None, "Solo en español.")
MANIFEST = translated_manifest(DOCUMENT)
FOR, AGAINST = ANSWERS["for"], ANSWERS["against"]


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    with coded_society(tmp_path_factory.mktemp("club"), MANIFEST) as society:
        society.issue("Name\nAda Lund\nBo Ek\nCy Holm\n")
        BallotBox(society.election).open()
        with society.serving(requests_each_minute=10**6) as society.server:
            yield society


@pytest.fixture
def phone(handset):
    return handset()


def test_the_browser_s_languages_pick_the_words_and_the_ballot(club, phone):
    for wishes, chosen, heading, title in (
        (["es-MX", "en"], "es", "Marque su papeleta", ("es", "auto", TITLE[1])),
        (["ja", "ar-EG", "fr"], "ar", "Remplissez votre bulletin", ("ar", "rtl", TITLE[2])),
        (["de-CH", "es"], "de", "Füllen Sie Ihren Stimmzettel aus", ("es", "auto", TITLE[1])),
        (["ja"], "en", "Mark your ballot", ("en", "auto", TITLE[0])),
    ):
        phone.start_afresh()
        phone.prefer(*wishes)
        phone.open(link_of(club, 3, club.server)).reaches(heading)
        assert (phone.values("select", "value"), marked_as(phone, "#title")) == ([chosen], [title])
        assert len(phone.all("#chooser p")) == (chosen != "en")
    names = [name.lower() for name in phone.values("option", "textContent")]
    assert names == ["english", "español", "العربية", "deutsch", "français"]

    phone.start_afresh()
    phone.network.alter("/api/election", {"titles": [[tag, "Wahl", tag] for tag in ("de", "tr")]})
    phone.prefer("tr-TR", "en-US")
    phone.open(club.server.url).find("#code")
    assert (phone.values("select", "value"), phone.values("html", "lang")) == (["tr"], ["de"])


def test_a_change_of_language_keeps_the_marks_and_is_told_to_nobody(club, phone, handset):
    phone.open(link_of(club, 1, club.server)).reaches("Mark your ballot")
    phone.press("Omar Said", "Space")
    phone.press("Statement")
    asked = len(phone.sent)
    choose(phone, "ar")
    phone.press(AGAINST[2], "Space")
    assert phone.values("fieldset", "dir") == ["rtl", "rtl"]
    assert marked_as(phone, "details[open] p") == [("en", "auto", STATEMENT[0])]
    assert len(phone.all(".statement")) == 1
    choose(phone, "es")
    assert "Solo en español." in phone.values(".statement p", "textContent")
    assert phone.texts(":checked ~ bdi") == ["Omar Said", AGAINST[1]]
    assert marked_as(phone, "details[open] p") == [("es", "auto", STATEMENT[1])]
    assert BEES_TEXT[1] in phone.text("main")
    assert len(phone.sent) == asked
    for button in ("Revisar mis opciones", "Cifrar mi papeleta", "Depositar mi papeleta"):
        phone.press(button)
    phone.reaches("compruébela con su tarjeta")
    assert phone.texts("th") == ["Omar Said", AGAINST[1]]
    choose(phone, "ar")
    assert phone.values("main section", "dir") == ["rtl", "rtl"]
    choose(phone, "de")
    phone.press("Codes ausblenden")
    phone.reaches("Ihr Stimmzettel ist abgegeben")
    saved = phone.download("Meinen Beleg speichern")
    assert saved.name == "Wahlbeleg.json"
    receipt = saved.read_bytes()

    second = handset()
    second.prefer("ar")
    second.open(phone.check_link).reaches("What the ballot box holds")
    assert second.texts("dd") == ["عمر سعيد", AGAINST[2]]

    phone.reload()
    phone.reaches("Ihr Stimmzettel ist abgegeben")
    choose(phone, "en")
    assert phone.saved_receipt() == receipt
    posts = [one for one in phone.sent if one.method == "POST"]
    german, reloaded = (one for one in posts if one.path == "/api/ballot")
    assert german.sent == reloaded.sent
    assert {one.asked["Accept-Language"] for one in phone.sent} == {
        posts[0].asked["Accept-Language"]
    }
    claim = json.loads(german.asked["Ballotmesh-Claim"])
    assert set(claim) == {"credential", "counter", "ballot_code", "nonce_proof", "signature"}

    choose(phone, "fr")
    phone.press("Terminer et oublier mon code")
    phone.find("#code")
    assert phone.text("h1") == "Enter your voting code"
    assert phone.run("() => sessionStorage.length") == 0


def test_typed_text_and_a_refusal_outlast_a_change(club, phone):
    phone.open(club.server.url).type_code("7K2MQ")
    Select(phone.named("select", "Language")).select_by_visible_text("français")
    phone.shows("#code-notice", "et celui-ci en compte 5.")
    assert phone.values("#code", "value") == ["7K2MQ"]
    phone.fill("Le code de votre lettre", club.letter(2)["voting_code"])
    joined = {"sentences": ["Voting has closed.", "The ballot is not valid: %(cause)s."]}
    for more, shown in (
        ({"message": "Voting has closed."}, "Le vote est clos."),
        (
            joined | {"values": {"cause": "<b>5%%"}},
            "clos. Le bulletin n\u2019est pas valable : <b>5%%.",
        ),
    ):
        phone.network.answer("/api/voter", {"reason": "closed"} | more, status=403, times=1)
        phone.press("Continuer")
        phone.shows("#code-notice", shown)

    # A letter that is scanned in this tab may be another member's.
    phone.open(link_of(club, 2, club.server)).reaches("Mark your ballot")


def test_a_server_cannot_speak_in_the_page_s_voice(club, phone):
    cast, bold = "Your ballot is cast", {"message": "<strong>Cast</strong>", "values": {}}
    waiting = {"sentences": ["There have been too many requests. Try again in %(seconds)s s."]}
    wait = "There have been too many requests. Try again in {} s.".format
    phone.open(club.server.url).type_code(club.letter(2)["voting_code"][:5])
    phone.fill("The code in your letter", club.letter(2)["voting_code"])
    for more, shown in (
        (waiting | {"values": {"seconds": 7}}, wait(7)),
        ({"message": cast}, f"The ballot box says: {cast}"),
        ({"message": "<strong>5%% %(x)s"}, "The ballot box says: <strong>5%% %(x)s"),
        (waiting | {"values": {"seconds": cast}}, f"The ballot box says: {wait(cast)}"),
        (
            waiting | {"values": {"seconds": bold}},
            f"The ballot box says: {wait('[object Object]')}",
        ),
    ):
        phone.network.answer("/api/voter", {"reason": "closed"} | more, status=403, times=1)
        phone.run('() => every("#code-notice").map((one) => one.replaceChildren())')
        phone.press("Go on")
        phone.find("#code-notice:not(:empty)")
        assert (phone.text("#code-notice"), phone.count("#code-notice strong")) == (shown, 0)

    phone.network.alter("/api/election", {"titles": [[tag, "", tag] for tag in (cast, "", "it")]})
    phone.reload()
    phone.shows("select", re.compile("[Ii]taliano"))
    assert phone.values("option", "value") == ["it", *catalogue_tags()]


def test_the_server_s_sentences_are_the_catalogues(club):
    [messages] = re.findall("refusals = (.*);", catalogue_module.catalogue_module().decode())
    stranger = json.dumps({"credential": to_base64(bytes(32))})
    unknown, unread = (request(club.server, "POST", "/api/voter", x)[1] for x in (stranger, "%"))
    said = {unknown["message"], *unread["sentences"], *(one.message for one in NoCodes)}
    assert said <= set(json.loads(messages))
    assert unread["message"] == unread["sentences"][0] % unread["values"]
    assert f"first {COLUMNS} ballots" in NoCodes.NO_COLUMN.message


def test_a_browser_that_runs_no_script_is_told_so_in_every_language():
    [page] = (file.content.decode() for file in page_files() if not file.route)
    unscripted = re.search("<noscript>(.*)</noscript>", page)[1]
    assert re.findall('lang="(.*?)"', unscripted) == list(catalogue_tags()[1:])
    assert "necesita JavaScript" in unscripted


def test_the_page_words_each_rule_as_the_proofreading_does(club, phone):
    wording = """async (contests) => {
      const [{ rulesOf }, { plain }] = await Promise.all(
        ["./ballot-texts.js", "./language/saying.js"].map((name) => import(name)));
      return contests.map((contest) => plain(rulesOf(contest) ?? ""));
    }"""
    [plain] = motion_manifest("That we adjourn.", turnout="1").contests
    chair, bees = MANIFEST.contests
    contests = [
        *(bees, plain, *motion_manifest("That we stay.", turnout="12000").contests),
        replace(chair, turnout=motion_manifest("That we go.", turnout="25%").contests[0].turnout),
        *(replace(chair, method=method) for method in Method),
        *(replace(chair, limit=limit, threshold=bees.threshold) for limit in (1, 2)),
        replace(chair, limit=2, method=Method.MAJORITY),
    ]
    paper = json.loads(json.dumps(describe_paper(Style("all", tuple(contests)))))
    phone.open(club.server.url).reaches("Enter your voting code")
    for tag in catalogue_tags():
        choose(phone, tag)
        with speaking(tag):
            expected = [" ".join(describe_rules(one.in_language(tag))) for one in contests]
        assert phone.run(wording, paper["contests"]) == expected


def test_a_watcher_finds_a_changed_translation(club, monkeypatch):
    files = [file for file in page_files() if file.route in ("", catalogue_module.ROUTE)]
    monkeypatch.setattr(checking, "page_files", lambda: files)
    with proxy(club.server) as middle, watcher_folder(club.registrar.folder) as folder:
        (watcher := Watcher(folder, middle.url, print)).catch_up()

        def findings(old, new):
            middle.alter = lambda one: setattr(one, "body", one.body.replace(old.encode(), new))
            return [finding.fault for finding in PageCheck(watcher).findings]

        assert findings("nothing of the kind", b"") == []
        assert findings(f'"{FOR[1]}"', b'"En contra"') == [
            "gives another ballot paper than the guardians signed"
        ]
        assert findings(TITLE[2], b"") == ["gives another title than the guardians signed"]
        assert findings("NO se ha depositado", b"se ha depositado") == [
            "is not this installation's"
        ]


def test_a_watcher_asks_as_a_reader_of_any_language(club, monkeypatch):
    files = [file for file in page_files() if not file.route]
    monkeypatch.setattr(checking, "page_files", lambda: files)

    def alter(one):
        if one.asked["Accept-Language"] == "ar":
            one.body = one.body.replace(FOR[2].encode(), AGAINST[2].encode())

    with proxy(club.server) as middle, watcher_folder(club.registrar.folder) as folder:
        (watcher := Watcher(folder, middle.url, print)).catch_up()
        middle.alter, found = alter, []
        for at in range(5):
            monkeypatch.setattr(checking.secrets, "choice", itemgetter(at))
            found.append(len(PageCheck(watcher).findings))
        assert found == [0, 0, 1, 0, 0]

        # An honest paper is not cut short, however long its languages make it.
        monkeypatch.setattr(checking, "_MOST_ANSWER_BYTES", 1000)
        check = PageCheck(watcher)
    assert (check.papers, [one for one in check.findings if one.route == "api/voter"]) == (1, [])


def test_the_page_is_packed_for_a_browser_that_can_unpack_it(club):
    def fetched(encodings):
        route = f"/{catalogue_module.ROUTE}"
        _, body, headers = request(club.server, "GET", route, None, {"Accept-Encoding": encodings})
        return headers["Content-Encoding"], body

    whole, (encoding, packed) = catalogue_module.catalogue_module(), fetched("br, gzip")
    assert (encoding, gzip.decompress(packed)) == ("gzip", whole)
    assert fetched("identity") == fetched("gzip;q=0") == (None, whole)


@pytest.mark.long
def test_a_meeting_in_spanish_from_the_lobby_to_the_result(phone, tmp_path, monkeypatch):
    monkeypatch.setattr(polls, "FRESH_S", 0)
    monkeypatch.setattr(limiter, "SOONEST_TURN_S", 0.3)
    with empty_hall(tmp_path) as hall:
        hall.issue()
        hall.amend("seal")
        phone.open(hall.link(1)).reaches("Waiting for the next poll")
        choose(phone, "es")
        phone.reads("Su propio voto tiene un peso de 2,5.")
        poll = hall.meeting.open(MANIFEST)
        phone.reaches("Votación 1: Marque su papeleta")
        assert (phone.text("#poll-title"), phone.count("option[value=ar]")) == (TITLE[1], 1)
        phone.press(FOR[1], "Space")
        for button in ("Revisar mis", "Cifrar mi", "Depositar mi", "Continuar"):
            phone.press(button)
        hall.meeting.count(poll)
        phone.reads("Escrutada.")
        phone.press(f"Votación 1: {TITLE[1]}")
        phone.reaches("Escrutada")
        assert f"{FOR[1]}\t2,5" in phone.texts("tr")
        assert {tag for tag, *_ in marked_as(phone, "[data-slot=decision]")} == {"es"}
        choose(phone, "ar")
        assert ("ar", "rtl") in [one[:2] for one in marked_as(phone, "th") if FOR[2] in one[2]]

        swapped = MANIFEST.file_bytes.replace(FOR[1].encode(), AGAINST[1].encode())
        phone.network.alter("/api/polls/2", {"manifest": to_base64(swapped)})
        choose(phone, "es")
        phone.press("Volver a la asamblea")
        hall.meeting.open(MANIFEST)
        phone.reaches("No confíe en la votación 2")
        phone.reads("su texto no es el que firmaron sus guardianes")
        phone.press("Salir y olvidar mi código")
        phone.reaches("Enter your voting code")
