"""Leads a voter to every screen of the voting page, with a real server behind it."""

import re
import threading
from unittest import mock

from helpers.coded_societies import coded_society
from helpers.halls import ELECTIONS, empty_hall
from helpers.handsets import link_of
from helpers.translated_ballot import translated_manifest
from helpers.unions import UNION, union_manifest

from ballotmesh.apps.server import limiter, polls
from ballotmesh.apps.server.app import PAGE_FOLDER
from ballotmesh.roles.officer.meeting.abandoning import abandon
from ballotmesh.roles.officer.polling.box import BallotBox
from ballotmesh.roles.officer.polling.closing import close_box

TEMPLATES = set(
    re.findall(r'<template id="(.+?)"', (PAGE_FOLDER / "index.html").read_text("utf-8"))
)
CLOSED = {"reason": "closed", "message": "Voting has closed."}
RESTORED = {"reason": "restored", "message": "The folder was restored."}
TELLERS = '[[contests]]\nname = "Tellers"\nseats = 2\ncandidates = ["Hal", "Ivy", "Jo"]'
_NOTE_COPIES = """
const importNode = document.importNode.bind(document);
window.copies = [];
document.importNode = (content, deep) => {
  const { id } = [...document.querySelectorAll("template")].find((one) => one.content === content);
  const copy = importNode(content, deep);
  window.copies.push([id, [...copy.children]]);
  return copy;
};"""
_IN_VIEW = """() => window.copies
  .filter(([, parts]) => parts.some((part) => part.isConnected)).map(([id]) => id)"""


class Tour:
    """`look` is given the phone at each stop, and must leave the screen as it found it."""

    def __init__(self, handset, look):
        self._handset, self._look = handset, look
        # The templates of which a copy was on the page at some stop.
        self.seen = set()

    def whole(self, folder):
        for leg in (self.lone_election, self.ranked_election, self.meeting):
            (folder / leg.__name__).mkdir()
            leg(folder / leg.__name__)

    def _phone(self, url=None):
        phone = self._handset()
        phone.network.preludes.append(_NOTE_COPIES)
        return phone.open(url) if url else phone

    def _stop(self, phone, heading=None):
        if heading:
            phone.reaches(heading)
        self.seen.update(phone.run(_IN_VIEW))
        self._look(phone)

    def _press(self, phone, button, heading):
        phone.press(button)
        self._stop(phone, heading)

    def lone_election(self, folder):
        """In three languages, and with return codes."""
        with coded_society(folder, translated_manifest()) as society:
            society.issue("Name\nAda Lund\nBo Ek\n")
            BallotBox(society.election).open()
            with society.serving() as server:
                phone = self._phone(server.url)
                self._stop(phone, "Enter your voting code")
                phone.type_code("7K2MQ")
                phone.reads("this has 5")
                self._stop(phone)
                phone.fill("The code in your letter", code := society.letter(1)["voting_code"])
                phone.press("Go on")
                self._test_and_cast(phone)
                words, link = phone.values(".words li", "textContent"), phone.check_link
                self._fates(phone)
                self._use_up_the_card(phone, code)
                self._second_device(link)
                self._look_up(server, words)
                self._trouble(link_of(society, 2, server))

    def _test_and_cast(self, phone):
        self._stop(phone, "Mark your ballot")
        phone.press("Omar Said", "Space")
        self._press(phone, "Review my choices", "Review")
        self._press(phone, "Encrypt my ballot", "Encrypted, but not cast yet")
        phone.press("Test this device instead")
        phone.network.lose("/api/ballot", times=1)
        self._press(phone, "Open this ballot as a test", "The test is not confirmed")
        self._press(phone, "Send it again", "That was a test")
        phone.press("Mark my real ballot")
        phone.encrypt("Omar Said")
        looked = threading.Event()
        phone.network.meddle("/api/ballot", lambda *_: looked.wait(), times=1)
        try:
            self._press(phone, "Cast my ballot", "Sending your ballot")
        finally:
            looked.set()
        self._stop(phone, "Not confirmed")
        self._press(phone, "Send it again", "now check it with your card")
        self._press(phone, "Hide the codes", "Your ballot is cast")

    def _fates(self, phone):
        """A reload asks the box what has become of the ballot."""
        phone.network.answer("/api/ballot", CLOSED, status=403, times=1)
        phone.reload()
        self._stop(phone, "no longer has this ballot")
        for fate, heading in (
            ("cancelled", "its code was withdrawn"),
            ("voted-in-booth", "you voted in a booth"),
            ("voted-on-paper", "you voted on paper"),
            ("withdrawn", "the poll was withdrawn"),
            ("replaced", "a later one replaced it"),
        ):
            phone.network.alter("/api/ballot", {"superseded": fate}, times=1)
            phone.reload()
            self._stop(phone, heading)

    def _use_up_the_card(self, phone, code):
        phone.network.alter("/api/voter", {"return_codes": RESTORED}, times=1)
        phone.press("Vote again")
        phone.type_code(code)
        self._stop(phone, "Mark your ballot")
        phone.network.alter("/api/ballot", {"return_codes": RESTORED}, times=1)
        phone.encrypt()
        self._press(phone, "Cast my ballot", "no return codes came")
        phone.press("Show my receipt")
        phone.press("Vote again")
        phone.encrypt()
        phone.press("Cast my ballot")
        phone.press("Hide the codes")
        self._press(phone, "Vote again", "Mark your ballot")
        phone.encrypt()
        self._press(phone, "Cast my ballot", "your card is used up")

    def _second_device(self, link):
        phone = self._phone()
        phone.network.alter("/api/check", {"receipt": {}}, times=1)
        phone.network.lose("/api/check", times=1)
        self._stop(phone.open(link), "The ballot could not be fetched")
        self._press(phone, "Try again", "The check failed")
        self._stop(phone.open(link), "What the ballot box holds")
        self._stop(phone.open(link), "This link has been used here")
        self._stop(phone.open(link[:-1]), "This page has stopped")
        phone.network.preludes.append("delete Crypto.prototype.subtle")
        phone.reload()
        self._stop(phone, "This browser cannot vote here")

    def _look_up(self, server, words):
        phone = self._phone(f"{server.url}#look-up")
        self._stop(phone, "Look up a tracking code")
        phone.fill("Its sixteen words", " ".join(words))
        self._press(phone, "Look it up", "That ballot is in the box")

    def _trouble(self, link):
        phone = self._phone()
        phone.network.lose("/api/voter", times=1)
        self._stop(phone.open(link), "A new ballot cannot be started")
        phone.press("Try again")
        phone.encrypt()
        phone.network.answer("/api/ballot", CLOSED, status=403)
        self._press(phone, "Cast my ballot", "This ballot was NOT cast")

    def ranked_election(self, folder):
        with coded_society(folder, union_manifest(UNION + TELLERS)) as society:
            society.issue("Name\nAda Lund\n")
            BallotBox(society.election).open()
            with society.serving() as server:
                phone = self._phone(link_of(society, 1, server))
                phone.reaches("Mark your ballot")
                for name in ("Ann", "Bo", "Owl", "Fox", "Flo", "For", "Ivy"):
                    phone.press(name, "Space")
                self._stop(phone)
                phone.press("Flo", "Space")
                phone.fill("Write in another name", "Di Wu")
                phone.key("Enter")
                self._stop(phone)
                self._press(phone, "Review my choices", "Review")
                phone.press("Encrypt my ballot")
                self._press(phone, "Cast my ballot", "now check it with your card")
                phone.press("Hide the codes")
                self._spoiled(phone.check_link)

    def _spoiled(self, link):
        """No honest page makes such a ballot, so this one's worker is told that it read one."""
        phone = self._phone()
        phone.network.preludes.append("""Worker = class extends Worker {
          constructor(...given) {
            super(...given);
            this.addEventListener("message", ({ data }) => data.result?.answers?.set("logo", null));
          }
        }""")
        self._stop(phone.open(link), "What the ballot box holds")

    def meeting(self, folder):
        with (
            mock.patch.object(polls, "FRESH_S", 0),
            mock.patch.object(limiter, "SOONEST_TURN_S", 0.3),
            empty_hall(folder) as hall,
        ):
            hall.issue()
            hall.amend("give_proxy", "2", "1")
            hall.amend("seal")
            phone = self._phone()
            phone.network.lose("/api/agenda")
            self._stop(phone.open(hall.link(1)), "The ballot box does not answer")
            phone.network.stop_meddling()
            phone.reload()
            self._stop(phone, "Waiting for the next poll")
            self._counted_poll(hall, phone)
            self._ended_polls(hall, phone)

    def _counted_poll(self, hall, phone):
        poll = hall.meeting.open(ELECTIONS)
        self._stop(phone, "Choose a ballot")
        self._press(phone, "Poll 1: proxy 1", "Mark the ballot of proxy 1")
        phone.press("Back to the meeting")
        phone.cast_for(1, 1, "Priya Nair")
        self._stop(phone)
        phone.press("Go on")
        phone.press("Poll 1: your own ballot")
        phone.reaches("Mark your ballot")
        hall.meeting.count(poll)
        self._stop(phone, "The poll has closed")
        phone.go_on()
        phone.press("Poll 1: Elections")
        phone.reads("The result, as the server gives it")
        self._stop(phone)
        phone.press("Back to the meeting")

    def _ended_polls(self, hall, phone):
        poll = hall.move(groups=["East plots"])
        phone.reaches("Poll 2: Mark your ballot")
        self._press(phone, "Back to the meeting", "Choose a ballot")
        phone.press("Poll 2: your own ballot")
        phone.reaches("Mark your ballot")
        abandon(poll)
        self._stop(phone, "The poll was withdrawn")
        phone.go_on()
        phone.network.alter("/api/polls/3", {"joint_key": hall.ask("polls/1")[1]["joint_key"]})
        poll = hall.move()
        self._stop(phone, "Do not trust poll 3")
        close_box(poll)
        phone.reaches("Waiting for the next poll")
        self._press(phone, "Poll 3", "The poll cannot be shown")
