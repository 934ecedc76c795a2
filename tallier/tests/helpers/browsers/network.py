"""What one device sends, and what a test does to it on the way."""

import json
import math
import re
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from helpers.relays import Relay

WATCH = Path(__file__).with_name("watch.js").read_text("utf-8")
_PRELUDE, _LAST_WORDS = "/test-prelude.js", "/test-last-words"
# By each open relay's address. A link that one device shows names that device's relay.
_UPSTREAMS = {}
_USED_ADDRESSES = set()


@dataclass
class _Meddling:
    path: str
    times: float
    act: object


class Network:
    """A device reaches each server through a relay of its own.

    So it has an origin of its own, and shares no storage with the browser's other devices.
    """

    def __init__(self):
        self.sent, self.errors = [], []
        # Scripts that run before those of each page that is loaded from now on.
        self.preludes = []
        self._relays, self._meddlings, self._exits = {}, [], ExitStack()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._exits.close()

    def address_of(self, url):
        """As this device knows it."""
        parts = urlsplit(url)
        if parts.scheme in ("file", "about", "chrome"):
            return url
        upstream = _UPSTREAMS.get(parts.netloc, parts.netloc)
        while upstream not in self._relays:
            relay = self._exits.enter_context(Relay(upstream, self._answer))
            if relay.address not in _USED_ADDRESSES:
                _USED_ADDRESSES.add(relay.address)
                self._relays[upstream], _UPSTREAMS[relay.address] = relay, upstream
                self._exits.callback(_UPSTREAMS.pop, relay.address)
        return url.replace(parts.netloc, self._relays[upstream].address, 1)

    def alter(self, path, change, times=math.inf):
        """`change` is members that replace those of the server's JSON, or edits it in place."""

        def act(one, forward):
            forward()
            answer = json.loads(one.body)
            change(answer) if callable(change) else answer.update(change)
            one.body = json.dumps(answer).encode()

        self.meddle(path, act, times)

    def answer(self, path, content, status=200, times=math.inf):
        """In the server's place, with JSON or with a script's text."""

        def act(one, _forward):
            is_script = isinstance(content, str)
            one.headers["Content-Type"] = "text/javascript" if is_script else "application/json"
            one.headers["Cache-Control"] = "no-store"
            one.status, one.body = status, (content if is_script else json.dumps(content)).encode()

        self.meddle(path, act, times)

    def lose(self, path, arrives=False, times=math.inf):
        """The request, or only its answer."""

        def act(one, forward):
            if arrives:
                forward()
            one.body = None

        self.meddle(path, act, times)

    def meddle(self, path, act, times=math.inf):
        """`act` is as a relay's `answer`. The latest for a path is the one that acts."""
        self._meddlings.insert(0, _Meddling(path, times, act))

    def stop_meddling(self):
        self._meddlings.clear()

    def _answer(self, one, forward):
        if one.path == _PRELUDE:
            one.headers["Content-Type"] = "text/javascript; charset=utf-8"
            one.headers["Cache-Control"] = "no-store"
            scripts = [WATCH, "document.currentScript.remove();", *self.preludes]
            one.body = "\n".join(f"{{\n{script}\n}}" for script in scripts).encode()
        elif one.path == _LAST_WORDS:
            self.errors += json.loads(one.sent)
            one.body = b""
        else:
            self.sent.append(one)
            self._pass_on(one, forward)

    def _pass_on(self, one, forward):
        path = urlsplit(one.path).path
        if meddling := next((m for m in self._meddlings if m.path == path and m.times), None):
            meddling.times -= 1
            meddling.act(one, forward)
        else:
            forward()
        if one.body and one.headers.get_content_type() == "text/html":
            tag = f'<head><script src="{_PRELUDE}"></script>'.encode()
            one.body = re.sub(b"<head>", tag, one.body, count=1)
