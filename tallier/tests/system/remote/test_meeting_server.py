"""One server for a meeting. It shares nothing but the folder with whoever runs the polls."""

import gc
import json
import socket
import subprocess
import sys
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace
from unittest import mock
from urllib.parse import urlsplit

import pytest
from helpers.elections import command
from helpers.halls import empty_hall
from helpers.known_meetings import KnownMeeting
from helpers.societies import request

from ballotmesh.apps.server import connections, limiter, polls
from ballotmesh.protocol.roll.exchange import HEADER, MOST_BODY_BYTES, request_header
from ballotmesh.protocol.wire import Signer
from ballotmesh.roles.officer.meeting.abandoning import abandon
from ballotmesh.roles.officer.polling.closing import close_box
from ballotmesh.roles.officer.polling.remote import Hours, RemoteBox
from ballotmesh.support.documents import to_base64

# Only ends a wait that would never end.
GIVE_UP_S = 60


@pytest.fixture
def empty(tmp_path, monkeypatch):
    monkeypatch.setattr(polls, "FRESH_S", 0)
    with empty_hall(tmp_path) as hall:
        yield hall


@pytest.fixture
def hall(empty):
    empty.issue()
    return empty


@contextmanager
def slow_checking():
    take, is_checking, may_go_on = RemoteBox.take, threading.Event(), threading.Event()

    def take_slowly(box, submissions):
        is_checking.set()
        may_go_on.wait(GIVE_UP_S)
        return take(box, submissions)

    with mock.patch.object(RemoteBox, "take", take_slowly):
        yield is_checking, may_go_on


def states(hall):
    return {poll["number"]: poll["state"] for poll in hall.ask("agenda")[1]["polls"]}


def test_it_runs_from_before_the_roll_until_after_the_count(empty):
    hall = empty
    assert (states(hall), hall.ask("election")[0]) == ({}, 200)
    hall.issue()
    standing = {"group": "East plots", "weight": "2.5", "is_given": False, "proxies": []}
    assert hall.ask("member", hall.question(1)) == (200, standing)
    hall.amend("seal")
    first, second, third, unopened = hall.move(), hall.move(), hall.move(), hall.meeting.put()
    assert states(hall) == {1: "open", 2: "open", 3: "open"}
    for number in (unopened.number, 0, 99, "9" * 5000, "-1", "%D9%A1"):
        assert hall.ask(f"polls/{number}")[1]["reason"] == "no-such-poll"

    sent = [hall.seal(1, poll).submission for poll in (first, second, third)]
    receipts = [hall.post(number, one)[1] for number, one in enumerate(sent, 1)]
    hall.meeting.count(first)
    close_box(second)
    abandon(third)
    assert states(hall) == {1: "counted", 2: "closed", 3: "withdrawn"}
    places = [hall.ask(f"polls/{number}/voter", hall.question(1))[1] for number in (1, 2, 3)]
    assert [place["ballots"][0]["standing"] for place in places] == receipts
    assert [place["shut"]["reason"] for place in places] == ["closed", "closed", "withdrawn-poll"]
    assert [bool(place["results"]) for place in places] == [True, False, False]
    assert places[0]["results"]["contests"][0]["totals"][0] == ["For", "2.5"]
    assert hall.post(1, sent[0]) == (200, receipts[0])
    assert hall.post(3, sent[2])[1]["superseded"] == "withdrawn"
    assert hall.post(2, hall.seal(2, second).submission) == (403, "closed")


def test_the_agenda_is_sent_again_only_when_a_poll_or_the_roll_has_changed(hall):
    def is_news():
        nonlocal version
        answer = hall.ask(f"agenda?since={version}")[1]
        version = answer["version"]
        return "polls" in answer

    version = ""
    assert [is_news(), is_news()] == [True, False]
    poll = hall.move()
    assert [is_news(), is_news()] == [True, False]
    hall.amend("give_proxy", "2", "1")
    assert [is_news(), is_news()] == [True, False]
    RemoteBox(poll, Hours(closes_at=1))
    assert (is_news(), states(hall)) == (True, {1: "closed"})


def test_a_close_keeps_each_ballot_that_has_a_receipt_and_no_other(hall):
    hall.amend("seal")
    closing, other = hall.move(), hall.move()
    early, late, elsewhere = (hall.seal(*one) for one in ((1, closing), (2, closing), (2, other)))
    assert hall.post(1, early.submission)[0] == 200
    with slow_checking() as (is_checking, may_go_on), ThreadPoolExecutor(2) as threads:
        racing = threads.submit(hall.post, 1, late.submission)
        is_checking.wait(GIVE_UP_S)
        queued = threads.submit(hall.post, 2, elsewhere.submission)
        assert close_box(closing).fields.cast == 1
        may_go_on.set()
        assert (racing.result(), queued.result()[0]) == ((403, "closed"), 200)
    stored = hall.meeting.store.database.rows("SELECT poll, code FROM ballots")
    assert sorted(stored) == [(1, early.ballot.code), (2, elsewhere.ballot.code)]


def test_many_polls_leave_no_threads_and_a_bounded_number_of_boxes(hall, monkeypatch):
    monkeypatch.setattr(polls, "_ENDED_KEPT", 2)
    made = weakref.WeakSet()

    def remembered(election):
        made.add(box := RemoteBox(election))
        return box

    monkeypatch.setattr(polls, "RemoteBox", remembered)
    threads = []
    for number in range(1, 9):
        poll = hall.move()
        assert hall.post(number, hall.seal(1, poll).submission)[0] == 200
        abandon(poll)
        states(hall)
        assert hall.ask(f"polls/{number}")[0] == 200
        threads.append(threading.active_count())
    gc.collect()
    assert (len(made), len(set(threads))) == (2, 1)


def test_strangers_in_the_hall_spend_nobody_s_allowance(hall):
    poll = hall.move()
    forged = hall.question(1) | {"signature": hall.question(2)["signature"]}
    for route in ("member", "polls/1/voter"):
        assert {hall.ask(route, forged)[1]["reason"] for _ in range(70)} == {"wrong-signature"}
        assert hall.ask(route, hall.question(1))[0] == 200
    # With those, more than a lone election allows an address.
    assert {hall.ask("agenda")[0] for _ in range(500)} == {200}
    greedy = hall.question(2)
    assert 429 in (hall.ask("member", greedy)[0] for _ in range(1000))
    assert hall.post(1, hall.seal(1, poll).submission)[0] == 200


@pytest.mark.parametrize(("phones", "wait_s"), [(200, 2), (3000, 15), (9000, 20)])
def test_waiting_phones_share_the_turns(phones, wait_s):
    now = 0
    pacer = limiter.Pacer(lambda: now)
    due = sorted(pacer.wait_s() for _ in range(phones))
    for _ in range(3):
        waits = []
        for turn in due:
            now = turn
            waits.append(pacer.wait_s())
        due = [asked + waited for asked, waited in zip(due, waits, strict=True)]
    assert [min(waits), max(waits)] == pytest.approx([wait_s] * 2, abs=0.02)


def test_a_crowd_does_not_push_out_a_ballot_that_is_being_checked(hall, monkeypatch):
    monkeypatch.setattr(connections, "MOST_CONNECTIONS", 6)
    sealed = hall.seal(1, hall.move())
    with slow_checking() as (is_checking, may_go_on), ThreadPoolExecutor(1) as thread:
        sending = thread.submit(hall.post, 1, sealed.submission)
        is_checking.wait(GIVE_UP_S)
        with ExitStack() as crowd:
            for _ in range(12):
                crowd.enter_context(socket.create_connection(address_of(hall.server)))
            assert hall.ask("agenda")[0] == 200
        may_go_on.set()
        assert sending.result()[0] == 200


def address_of(server):
    parts = urlsplit(server.url)
    return parts.hostname, parts.port


def test_only_the_registrar_is_heard_and_before_its_body_is_read(empty):
    hall, panel = empty, empty.meeting.panel.digest

    def send(body, header, **headers):
        answer = request(hall.server, "POST", "/api/registrar", body, {HEADER: header} | headers)
        return answer[0], answer[1].get("reason", answer[1])

    def signed(body):
        return request_header(hall.registrar._signer, panel, body)

    # These promise a body and send none, so only an early answer can arrive.
    promise = {"Content-Length": "1000"}
    other_panel = request_header(hall.registrar._signer, bytes(32), b"")
    for header in ("", "é", request_header(Signer(bytes(32)), panel, b""), other_panel):
        assert send(b"", header, **promise) == (403, "wrong-signature")
    too_large = {"Content-Length": str(MOST_BODY_BYTES + 1)}
    assert send(b"", signed(b""), **too_large) == (413, "too-large")
    assert send(b"junk", signed(b"")) == (403, "wrong-signature")
    assert send(b"junk", signed(b"junk")) == (422, "refused-roll")
    assert send(b"", signed(b""))[1]["entries"] == 0

    (members := hall.registrar.folder.parent / "members.csv").write_text("Name\nAda\nBo\n")
    hall.registrar.issue(hall.meeting.panel_file, members, hall.server.url)
    assert hall.ask("member", hall.question(1))[1]["reason"] == "not-open"
    body = b'{"entries": 0}\n' + hall.registrar.write_roll().read_bytes()
    assert send(body, signed(body))[1]["digest"] == to_base64(hall.registrar.roll.digest)
    assert hall.ask("member", hall.question(1))[0] == 200


def test_the_command_serves_a_meeting_and_sets_one_poll_s_times(hall, tmp_path):
    KnownMeeting(tmp_path / "bare").close()
    assert "names no registrar" in command("serve", tmp_path / "bare", status=1).err
    folder = hall.meeting.folder
    assert "every poll" in command("serve", folder, "--poll", "1", status=2).err
    hall.move(), hall.meeting.put()
    options = "--port", "0", "--poll", "2", "--opens", "2020-01-01", "--json"
    serving = sys.executable, "-m", "ballotmesh", "serve", folder, *options
    with subprocess.Popen(serving, stdout=subprocess.PIPE) as process:
        try:
            hall.server = SimpleNamespace(url=json.loads(process.stdout.readline())["url"])
            while states(hall) != {1: "open", 2: "open"}:
                time.sleep(0.05)
        finally:
            process.kill()
