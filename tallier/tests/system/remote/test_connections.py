"""Idle, slow and crowding connections, all on loopback, with and without TLS."""

import http.client
import resource
import select
import socket
import ssl
from contextlib import ExitStack, closing, suppress
from urllib.parse import urlsplit

import pytest

from ballotmesh.apps.server import connections

# Only ends a wait that would never end.
GIVE_UP_S = 60
ROOM = 40
GET = b"GET /api/election HTTP/1.1\r\nHost: x\r\n\r\n"


class Door:
    def __init__(self, server, trust, stack):
        self.address = ("127.0.0.1", urlsplit(server.url).port)
        self.trust, self.stack = trust, stack

    def silent(self, source="127.0.0.1"):
        return self.stack.enter_context(
            socket.create_connection(self.address, GIVE_UP_S, (source, 0))
        )

    def speaking(self, source="127.0.0.1"):
        line = self.silent(source)
        if self.trust:
            line = self.trust.wrap_socket(line, server_hostname="127.0.0.1")
        return self.stack.enter_context(line)


@pytest.fixture(params=["http", "https"])
def door(request, society, certificate):
    settings, trust = {}, None
    if request.param == "https":
        settings = dict(zip(("certificate", "private_key"), certificate, strict=True))
        trust = ssl.create_default_context(cafile=certificate[0])
    with society.serving(**settings) as server, ExitStack() as stack:
        yield Door(server, trust, stack)


def status_on(line, request=GET):
    line.sendall(request)
    with closing(http.client.HTTPResponse(line)) as response:
        response.begin()
        response.read()
        return response.status


def is_ended(line, wait_s=GIVE_UP_S):
    """Without reading from it."""
    poll = select.poll()
    poll.register(line, select.POLLRDHUP)
    return bool(poll.poll(1000 * wait_s))


def test_900_silent_connections_shut_nobody_out(door):
    # Both ends are in this process, which may have only 1,024 files.
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 4096), hard))
    crowd = [door.silent() for _ in range(connections.MOST_CONNECTIONS)]
    assert status_on(door.speaking()) == 200
    assert is_ended(crowd[0])


def test_an_address_that_keeps_reconnecting_ends_only_its_own(door, monkeypatch):
    monkeypatch.setattr(connections, "MOST_CONNECTIONS", ROOM)
    monkeypatch.setattr(connections, "PATIENCE_S", 10 * GIVE_UP_S)
    voters = [door.speaking(f"127.0.0.{number}") for number in (2, 2, 3)]
    crowd = [door.silent() for _ in range(5 * ROOM)]
    assert is_ended(crowd[4 * ROOM])
    assert [status_on(voter) for voter in voters] == [200] * 3


def test_a_browser_is_not_singled_out_among_many_addresses(door, monkeypatch):
    monkeypatch.setattr(connections, "MOST_CONNECTIONS", ROOM)
    for number in range(ROOM):
        door.silent(f"127.0.1.{number + 1}")
    browser = [door.speaking() for _ in range(6)]
    assert [status_on(line) for line in browser] == [200] * 6


def test_idle_and_slow_connections_are_ended(door, monkeypatch):
    answered, refused = door.speaking(), door.speaking()
    monkeypatch.setattr(connections, "PATIENCE_S", 1)
    silent = door.silent()
    assert status_on(answered) == 200
    answered.sendall(b"GET / HTTP/1.1\r\nSlow: ")
    assert status_on(refused, b"POST / HTTP/1.1\r\nHost: x\r\nContent-Length: 9999\r\n\r\n") == 405
    for _ in range(10 * GIVE_UP_S):
        for line in (answered, refused):
            with suppress(OSError):
                line.sendall(b"x")
        if all(is_ended(line, 0.1) for line in (silent, answered, refused)):
            return
    pytest.fail("a connection that never finished its request is still open")


def test_a_connection_that_reads_no_answer_is_ended(door, monkeypatch):
    deaf = door.speaking()
    monkeypatch.setattr(connections, "PATIENCE_S", 1)
    monkeypatch.setattr(connections, "_SLOWEST_BYTES_EACH_S", 10**9)
    deaf.sendall(b"GET /libraries/p256.js HTTP/1.1\r\nHost: x\r\n\r\n" * 300)
    for _ in range(10 * GIVE_UP_S):
        # The server's goodbye is queued behind the answers, so only a write finds it gone.
        with suppress(OSError):
            deaf.sendall(GET)
        if is_ended(deaf, 0.1):
            return
    pytest.fail("it is still open")
