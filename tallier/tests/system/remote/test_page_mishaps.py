"""The voting page under a voter's thumb: taps, Back, reloads, lost answers and shared devices."""

import json
import shutil
import sqlite3
from contextlib import closing
from unittest import mock

import pytest
from helpers.browsers.clock import Clock
from helpers.browsers.engines import Chromium
from helpers.browsers.network import Network
from helpers.handsets import Handset, link_of
from helpers.societies import keyed_trial
from helpers.worded_ballot import QUESTION, SMALL_PRINT, SMITHS, worded_document

from ballotmesh.apps.server import app, running
from ballotmesh.protocol.log.receipts import Receipt
from ballotmesh.protocol.tracking import tracking_words
from ballotmesh.roles.officer.polling.closing import close_box
from ballotmesh.roles.officer.polling.log import PollLog
from ballotmesh.support.errors import BallotmeshError

CAST = "Your ballot is cast"
AGAIN = "Send it again"


@pytest.fixture(scope="module")
def keyed_folder(tmp_path_factory):
    """Of the suite that a browser encrypts faster."""
    folder = tmp_path_factory.mktemp("worded")
    with (
        mock.patch("helpers.societies.town_document", worded_document),
        keyed_trial(folder, suite="p256"),
    ):
        return folder


@pytest.fixture
def server(society):
    with society.serving() as server:
        yield server


@pytest.fixture
def phone(society, server, handset):
    return handset(link_of(society, 1, server))


def ballots_in(society):
    return society.election.store.database.value("SELECT count(*) FROM ballots")


def words_on(phone):
    return phone.values(".words li", "textContent")


def cast_unconfirmed(phone, arrives):
    phone.encrypt("Ada")
    words = words_on(phone)
    phone.network.lose("/api/ballot", arrives, times=1)
    phone.press("Cast my ballot")
    phone.reaches("Not confirmed")
    assert words_on(phone) == words
    return words


def test_the_question_and_the_parties_are_on_every_screen(phone, handset):
    def shows_wording():
        for words in ("Motion 1", QUESTION, SMALL_PRINT, SMITHS[1]):
            assert words in screen.texts("main")[0]

    screen = phone
    phone.reads(SMITHS[0])
    shows_wording()
    phone.press(SMITHS[1], "Space")
    phone.press("Review my choices")
    phone.reaches("Review")
    shows_wording()
    phone.press("Change my choices")
    phone.cast()
    screen = handset(phone.check_link)
    screen.reaches("What the ballot box holds")
    shows_wording()


@pytest.mark.parametrize("fate", ["a later one replaced it", "its code was withdrawn"])
def test_sent_again_a_superseded_ballot_is_not_called_cast(society, phone, fate):
    cast_unconfirmed(phone, arrives=True)
    if "replaced" in fate:
        society.vote(1, counter=2)
    else:
        society.registrar.reissue("1")
        society.hand_over()
    phone.press("Send it again")
    phone.reaches(f"This ballot does not count: {fate}")


def test_a_reload_keeps_the_receipt_and_asks_whether_it_still_counts(society, phone):
    words = cast_unconfirmed(phone, arrives=False)
    phone.reload()
    phone.reaches(CAST)
    receipt = phone.saved_receipt()
    phone.reload()
    phone.reaches(CAST)
    assert (words_on(phone), phone.saved_receipt(), ballots_in(society)) == (words, receipt, 1)
    assert Receipt.from_bytes(receipt).is_signed(society.election.certificate)
    society.vote(1, counter=2)
    phone.reload()
    phone.reaches("a later one replaced it")


def test_a_receipt_needs_a_head_that_ends_with_its_ballot(society, phone):
    other = json.loads(society.offer(society.seal(2).submission).to_bytes())
    swaps = [{"head": None}, {"position": 9}, {key: other[key] for key in ("head", "position")}]
    phone.encrypt("Ada")
    for swap, button in zip(swaps, ["Cast my ballot", AGAIN, AGAIN], strict=True):
        phone.network.alter("/api/ballot", swap, times=1)
        phone.sent.clear()
        phone.press(button)
        phone.until(lambda: any(sent.status for sent in phone.sent), "the answer")
        phone.reaches("Not confirmed")
    phone.press(AGAIN)
    phone.reaches(CAST)
    receipt, certificate = Receipt.from_bytes(phone.saved_receipt()), society.election.certificate
    assert receipt.head_in(certificate) == PollLog(society.election).head(3)
    data, _ = society.election.store.remote.ballot_since(receipt.ballot_code, 0)
    assert society.election.scheme.read(data).timestamp % (24 * 3600) == 12 * 3600


def test_a_reload_does_not_pass_the_earlier_ballot_off_as_the_new_one(phone):
    phone.cast("Ada")
    phone.press("Vote again")
    phone.encrypt("Bo")
    phone.reload()
    phone.reaches("Enter your voting code")


def test_a_receipt_outlasts_a_box_that_has_lost_its_ballot(phone):
    phone.cast("Ada")
    receipt = phone.saved_receipt()
    refusal = {"reason": "closed", "message": "Voting has closed."}
    phone.network.answer("/api/ballot", refusal, status=403)
    phone.reload()
    phone.reaches("no longer has this ballot")
    assert phone.saved_receipt() == receipt


def test_signing_in_gives_the_last_receipt_even_after_the_close(society, server, handset):
    society.vote(1)
    words = tracking_words(society.vote(1, counter=2).ballot.code)
    before = handset(link_of(society, 1, server))
    before.reaches("Mark your ballot")
    close_box(society.election)
    linked, typed = handset(link_of(society, 1, server)), handset(server.url)
    typed.type_code(society.letter(1)["voting_code"])
    for phone in (linked, typed):
        phone.reads("Voting has closed. Your earlier ballot stands")
    for phone in (before, linked, typed):
        phone.press("The last ballot cast with this code")
        assert json.loads(phone.saved_receipt())["tracking_code"].split() == words


def test_back_retraces_the_steps_and_forward_skips_none(society, phone):
    phone.encrypt("Ada")
    phone.driver.back()
    phone.reaches("Review")
    phone.driver.back()
    phone.reaches("Mark your ballot")
    assert phone.field("Ada").is_selected()
    phone.run("""() => new Promise((resolve) => {
      window.addEventListener("popstate", ({ state }) => state || resolve());
      history.forward();
    })""")
    phone.encrypt("Bo")
    phone.press("Back to the review")
    phone.reaches("Review")
    assert phone.texts("dd") == ["Left blank", "Ada", "Bo", "Left blank"]
    phone.press("Encrypt my ballot")
    phone.press("Cast my ballot")
    phone.reaches(CAST)
    assert ballots_in(society) == 1


@pytest.mark.parametrize("button", ["Change my choices", "Vote again"])
def test_the_second_tap_of_a_double_tap_marks_nothing(society, server, handset, button):
    phone = handset()
    clock = Clock(phone)
    phone.open(link_of(society, 1, server))
    if button == "Vote again":
        phone.cast()
    else:
        phone.press("Review my choices")
    target = phone.find("button", button)
    clock.stop()
    clock.run_for(1)
    phone.tap(target)
    phone.reaches("Mark your ballot")
    box = phone.middle_of(phone.field(SMITHS[0]))
    for marks in (0, 1):
        clock.run_for(0.3)
        phone.tap_at(*box)
        phone.until(lambda marks=marks: phone.count("input:checked") == marks, f"{marks} marks")


def use_three_links(voter, society, server):
    """Each in a tab of its own, as a scan opens it."""
    links = [link_of(society, 1, server)]
    voter.open(links[0]).cast("Ada")
    links.append(voter.check_link)
    checker = voter.new_tab().open(links[1])
    checker.reaches("What the ballot box holds")
    for phone in (voter, checker):
        phone.press("Finish")
        phone.reaches("Enter your voting code")
        assert phone.run("() => sessionStorage.length") == 0
    voter.driver.forward()
    voter.reaches("Enter your voting code")
    # This one casts nothing.
    links.append(link_of(society, 2, server))
    leaver = voter.new_tab().open(links[2])
    leaver.press("Leave, and forget my code")
    leaver.reaches("Enter your voting code")
    return links


def try_as_the_next_user(device, links, society, server):
    for link in links:
        device.sent.clear()
        stranger = device.new_tab().open(link)
        stranger.reads("This link has been used")
        assert {sent.method for sent in stranger.sent} == {"GET"}
        assert stranger.values("main input", "value") in ([], [""])
    voter = device.new_tab().open(link_of(society, 1, server))
    voter.type_code(society.letter(1)["voting_code"])
    voter.reaches("Mark your ballot")
    device.new_tab().open(link_of(society, 3, server)).reaches("Mark your ballot")


@pytest.mark.long
def test_no_link_that_was_used_lets_the_next_user_in(society, server, handset):
    device = handset()
    try_as_the_next_user(device, use_three_links(device, society, server), society, server)


@pytest.mark.long
@pytest.mark.browser
@pytest.mark.chromium_only("it reads Chromium's own history")
def test_no_link_in_a_real_profile_s_history_lets_the_next_user_in(society, server, tmp_path):
    listed = """() => {
      const within = (root) => every("*", root).flatMap((one) =>
        one.shadowRoot ? within(one.shadowRoot) : one.matches("a#link") ? [one.href] : []);
      return within(document);
    }"""
    with Network() as network:
        with Chromium(tmp_path) as browser, Handset(browser, network=network) as device:
            use_three_links(device, society, server)

        with closing(sqlite3.connect(tmp_path / "profile/Default/History")) as history:
            links = [url for (url,) in history.execute("SELECT url FROM urls WHERE url LIKE '%=%'")]
        assert len(links) == 3
        with Chromium(tmp_path) as browser, Handset(browser, network=network) as device:
            device.open("chrome://history")
            page = network.address_of(server.url)
            assert set(device.until(lambda: device.run(listed), "the list")) <= {page, f"{page}#"}
            try_as_the_next_user(device, links, society, server)


def test_a_browser_that_refuses_storage_can_vote(society, server, handset):
    phone = handset()
    phone.network.preludes.append("""for (const name of ["localStorage", "sessionStorage"]) {
      const get = () => { throw new DOMException("", "SecurityError"); };
      Object.defineProperty(window, name, { get });
    }""")
    phone.open(link_of(society, 1, server))
    phone.cast("Ada")
    assert ballots_in(society) == 1


def test_serving_without_the_page_s_curve_says_what_to_do(society, tmp_path, monkeypatch):
    shutil.copytree(app.PAGE_FOLDER, tmp_path / "page", ignore=shutil.ignore_patterns("p256.js"))
    monkeypatch.setattr(running, "PAGE_FOLDER", tmp_path / "page")
    with pytest.raises(BallotmeshError, match="Install npm"):
        running.Server(society.election, running.Settings(port=0), print)


def test_without_the_qr_library_the_link_is_text_and_the_officer_is_told(
    society, handset, tmp_path, monkeypatch, capsys
):
    shutil.copytree(app.PAGE_FOLDER, tmp_path / "page", ignore=shutil.ignore_patterns("qr.js"))
    for module in (app, running):
        monkeypatch.setattr(module, "PAGE_FOLDER", tmp_path / "page")
    with society.serving() as server:
        phone = handset(link_of(society, 1, server))
        phone.cast("Ada")
        assert (phone.count("svg"), "#check=" in phone.check_link) == (0, True)
    assert "without its QR code" in capsys.readouterr().out
