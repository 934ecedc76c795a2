"""A voter looks up a tracking code while the poll is open."""

import json
import re

import pytest
from helpers.halls import empty_hall
from helpers.societies import request
from helpers.watchers import proxy, watcher_folder

from ballotmesh.apps.page_check import PageCheck
from ballotmesh.protocol.roll.claims import CHALLENGE_COUNTER
from ballotmesh.protocol.tracking import TRACKED_BYTES, tracking_words
from ballotmesh.roles.watcher import Watcher
from ballotmesh.support.documents import to_base64


def look_up(server, tracked):
    question = json.dumps({"tracking_code": to_base64(tracked)})
    return request(server, "POST", "/api/log/look-up", question)[:2]


def test_it_finds_cast_ballots_and_does_not_tell_of_a_later_one(society):
    first = society.vote(1).ballot.code
    test = society.vote(2, counter=CHALLENGE_COUNTER).ballot.code
    with society.serving() as server:
        before = status, answer = look_up(server, first[:TRACKED_BYTES])
        assert (status, answer["position"], answer["ballot_code"]) == (200, 2, to_base64(first))
        society.vote(1, counter=2)
        assert look_up(server, first[:TRACKED_BYTES]) == before
        assert look_up(server, test[:TRACKED_BYTES])[1]["reason"] == "no-such-ballot"
        # A shorter beginning would let a stranger list the codes.
        assert look_up(server, first[:1])[1]["reason"] == "malformed"


@pytest.mark.long
def test_on_the_page(tmp_path, handset):
    with empty_hall(tmp_path) as hall, proxy(hall.server) as middle:
        hall.issue()
        _, poll = hall.move(), hall.move()
        sealed = hall.seal(1, poll)
        hall.post(2, sealed.submission)
        words, phone = tracking_words(sealed.ballot.code), handset(middle.url)

        def ask(typed):
            phone.fill("Its sixteen words", typed)
            phone.press("Look it up")

        phone.reaches("Enter your voting code")
        phone.press("Look up a tracking code")
        phone.reaches("Look up a tracking code")
        ask(hall.letter(1)["voting_code"])
        phone.reads("A tracking code has 16 words")
        ask(" ".join(["qqqq", *words[1:]]))
        phone.reads("Word 1, “qqqq”, is in no tracking code")
        assert not any(one.sent for one in middle.exchanges)
        ask(" ".join(reversed(words)))
        phone.reads("No cast ballot has that code")
        ask("\n".join(f"{at}. {word[:4].upper()}" for at, word in enumerate(words, 1)))
        phone.reaches("That ballot is in the box")
        phone.reads("entry 3 of the log of poll 2")
        assert phone.texts("main li") == words

        phone.press("Look up another")
        phone.reaches("Look up a tracking code")
        middle.alter = lambda one: setattr(
            one, "body", one.body.replace(b'"position":3', b'"position":4')
        )
        ask(" ".join(words))
        phone.reads(re.compile("did not sign its answer|is in the box"))
        assert phone.texts("h1") == ["Look up a tracking code"]
        middle.alter = lambda _one: None
        phone.press("Back to voting")
        phone.reaches("Enter your voting code")


@pytest.mark.long
@pytest.mark.chromium_only("a watcher imitates Chromium")
def test_on_the_page_whose_requests_a_watcher_imitates(tmp_path, handset):
    with empty_hall(tmp_path) as hall, proxy(hall.server) as middle:
        hall.issue()
        hall.move()
        handset(middle.url).reaches("Enter your voting code")
        browsers = {one.path: one.asked for one in reversed(middle.exchanges)}
        with watcher_folder(tmp_path / "eve") as folder:
            (watcher := Watcher(folder, middle.url, print)).catch_up(as_stranger=True)
            middle.exchanges.clear()
            PageCheck(watcher)
    watchers = {one.path: one.asked for one in middle.exchanges}
    for path in ("/", "/page.css", "/main.js", "/worker.js", "/api/election"):
        ours, theirs = watchers[path], browsers[path]
        assert set(ours) - {"Accept-Language"} == set(theirs) - {"Accept-Language"}
        assert all(ours[name] == theirs[name] for name in ours if name.startswith("Sec-Fetch"))
