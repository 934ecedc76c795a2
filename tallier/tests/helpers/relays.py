"""Stands before a server on loopback, notes what passes, and may meddle with it."""

import http.client
import threading
from contextlib import closing, suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Exchange:
    method: str
    path: str
    asked: Message
    sent: bytes
    status: int | None = None
    headers: Message = field(default_factory=Message)
    # None is an answer that breaks off.
    body: bytes | None = None


class Relay(ThreadingHTTPServer):
    """`answer` is given each exchange to complete, and a function that has the server do so."""

    request_queue_size = 128

    def __init__(self, upstream, answer):
        assert upstream.startswith("127.0.0.1:"), f"{upstream} is not on loopback"
        super().__init__(("127.0.0.1", 0), _Handler)
        self.upstream, self.answer = upstream, answer
        self.address = f"127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def forward(self, one):
        with (
            suppress(OSError, http.client.HTTPException),
            closing(http.client.HTTPConnection(self.upstream)) as connection,
        ):
            # A test reads and edits bodies as they are.
            asked = dict(one.asked) | {"Accept-Encoding": "identity"}
            connection.request(one.method, one.path, one.sent or None, asked)
            answer = connection.getresponse()
            one.status, one.headers, one.body = answer.status, answer.headers, answer.read()
            del one.headers["Content-Length"]


class _Handler(BaseHTTPRequestHandler):
    def handle(self):
        # A browser drops its requests when it leaves a page.
        with suppress(ConnectionError):
            super().handle()

    def relay(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        one = Exchange(self.command, self.path, self.headers, sent)
        self.server.answer(one, lambda: self.server.forward(one))
        # A browser would quietly repeat a request that got no byte of an answer.
        length = 1 if one.body is None else len(one.body)
        self.send_response_only(one.status or 200)
        for header in (*one.headers.items(), ("Content-Length", length)):
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(one.body or b"")

    do_GET = do_POST = relay  # noqa: N815
