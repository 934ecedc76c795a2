"""Fetches what a voter's browser would, and says where it differs from what it should be."""

import secrets
from base64 import b64decode
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from http import HTTPStatus
from typing import Any, NamedTuple

import msgspec

from ballotmesh.apps.page_check.browser import EncodingError, fetch
from ballotmesh.apps.server.app import PAGE_FOLDER, PAGE_HEADERS, PageFile, page_files
from ballotmesh.apps.server.description import describe_key, describe_page
from ballotmesh.apps.server.papers import describe_paper, describe_titles
from ballotmesh.model.manifest import Style
from ballotmesh.protocol.roll.entries import KEY_BYTES
from ballotmesh.protocol.roll.rules import LONE_POLL
from ballotmesh.roles.officer.count.reading import reading_languages
from ballotmesh.roles.page_client import Answer, UnreachableError
from ballotmesh.roles.watcher import Watcher
from ballotmesh.support import limits
from ballotmesh.support.errors import InputError
from ballotmesh.support.hashing import tagged_hash
from ballotmesh.support.jsonfile import parse_json
from ballotmesh.support.text import printable

_POLICY = "Content-Security-Policy"
# Each has a browser load or go to something that the files do not name.
_FORBIDDEN_HEADERS = ("Refresh", "Link", "Speculation-Rules", "Service-Worker-Allowed")
# So that an altered file is kept whole, as evidence.
_SLACK_BYTES = limits.MIB
# Each takes one request, from an allowance that the watcher's address shares.
_GROUPS_EACH_CHECK = 20
_DESCRIPTION, _PAPER = "api/election", "api/voter"
_MOST_ANSWER_BYTES = 4 * limits.MAX_MANIFEST_BYTES
_FAULTS = {
    "title": "gives another title than the guardians signed",
    "titles": "gives another title than the guardians signed",
    "style": "gives another ballot paper than the guardians signed",
    "words": "gives other words for tracking codes",
    "check_window_s": "gives another time for a second device's check",
}


class Finding(NamedTuple):
    route: str
    fault: str
    served: bytes = b""

    def __str__(self) -> str:
        return f"{self.route or 'index.html'} {self.fault}"


class PageCheck:
    """One visit. Raises UnreachableError if not even the first file comes.

    `then` runs once all that any visitor gets is fetched. The watcher needs a round by its end.
    """

    def __init__(self, watcher: Watcher, then: Callable[[], None] = lambda: None) -> None:
        self._watcher, self._folder = watcher, watcher.folder
        self.findings: list[Finding] = []
        # The routes that did not answer. One of them must not hide what the others show.
        self.unreached: list[str] = []
        self.files = self.papers = 0
        # Or a server could alter the page for the readers of every language but one.
        self._language = secrets.choice(self._voters_languages())
        for file in sorted(page_files(), key=lambda file: bool(file.route)):
            self._check_file(file)
        self._check_missing_libraries()
        description = self._fetch(_DESCRIPTION, _MOST_ANSWER_BYTES)
        then()
        assert watcher.listing
        # A meeting's page itself holds each poll's wording to what its guardians signed.
        if watcher.listing.is_meeting:
            self._check_panel(description)
        else:
            self._check_election(description)

    def _voters_languages(self) -> Sequence[str]:
        """A meeting's are taken from its first poll."""
        manifest = self._folder.manifest(LONE_POLL)
        return reading_languages([manifest] if manifest else [])

    def _check_file(self, file: PageFile) -> None:
        if (answer := self._fetch(file.route, len(file.content) + _SLACK_BYTES)) is None:
            return
        # A server that was built without npm lacks them, and the page then says so.
        if answer.status == HTTPStatus.NOT_FOUND and file.route.startswith("libraries/"):
            return
        self.files += 1
        if answer.status != HTTPStatus.OK:
            self.findings.append(Finding(file.route, f"is answered with HTTP {answer.status}"))
        elif answer.body != file.content:
            self.findings.append(Finding(file.route, "is not this installation's", answer.body))
        else:
            self.findings += (Finding(file.route, fault) for fault in _header_faults(answer, file))

    def _check_missing_libraries(self) -> None:
        for types in sorted((PAGE_FOLDER / "libraries").glob("*.d.ts")):
            route = f"libraries/{types.name.removesuffix('.d.ts')}.js"
            if not (PAGE_FOLDER / route).exists():
                fault = "cannot be checked, since this installation was built without npm"
                self.findings.append(Finding(route, fault))

    def _check_panel(self, description: Answer | None) -> None:
        if (served := self._compare(_DESCRIPTION, description, describe_page())) is None:
            return
        with suppress(KeyError, TypeError, ValueError):
            if tagged_hash("panel", b64decode(served["panel"])) == self._folder.copy.pinned:
                return
        self.findings.append(Finding(_DESCRIPTION, "gives another panel"))

    def _check_election(self, description: Answer | None) -> None:
        expected = describe_page()
        if certificate := self._folder.certificate(LONE_POLL):
            expected |= describe_key(certificate)
        if manifest := self._folder.manifest(LONE_POLL):
            expected |= {"title": printable(manifest.title), "titles": describe_titles(manifest)}
        self._compare(_DESCRIPTION, description, expected)
        if manifest and self._watcher.is_open(LONE_POLL):
            groups = self._folder.copy.groups()
            secrets.SystemRandom().shuffle(groups)
            for group in groups[:_GROUPS_EACH_CHECK]:
                if style := manifest.style_for_group(group):
                    self._check_paper(group, style)

    def _check_paper(self, group: str, style: Style) -> None:
        credential = self._folder.copy.some_credential(group, secrets.token_bytes(KEY_BYTES))
        question = msgspec.json.encode({"credential": credential})
        expected = {"style": describe_paper(style)}
        # A paper repeats a text for each language that lacks it, and so can outgrow its manifest.
        most_bytes = len(msgspec.json.encode(expected)) + _MOST_ANSWER_BYTES
        answer = self._fetch(_PAPER, most_bytes, question)
        # A refusal, as of a member who has voted in a booth, shows a voter no ballot.
        if answer and answer.status < HTTPStatus.BAD_REQUEST:
            self._compare(_PAPER, answer, expected)
            self.papers += 1

    def _compare(
        self, route: str, answer: Answer | None, expected: Mapping[str, object]
    ) -> dict[str, Any] | None:
        """Returns all that was served, if it can be read."""
        if answer is None:
            return None
        served: Any = None
        with suppress(InputError):
            served = parse_json(answer.body, "")
        if answer.status != HTTPStatus.OK or not isinstance(served, dict):
            self.findings.append(Finding(route, "cannot be read", answer.body))
            return None
        faults = set()
        for name, value in msgspec.json.decode(msgspec.json.encode(expected)).items():
            if served.get(name) != value:
                faults.add(_FAULTS.get(name, "gives another key than the guardians made"))
        self.findings += (Finding(route, fault, answer.body) for fault in sorted(faults))
        return served

    def _fetch(self, route: str, most_bytes: int, body: bytes | None = None) -> Answer | None:
        try:
            return fetch(self._watcher.client, self._language, route, most_bytes, body)
        except EncodingError:
            self.findings.append(Finding(route, "is packed in a way that cannot be checked"))
        except UnreachableError:
            if not route:
                raise
            self.unreached.append(route)
        return None


def _header_faults(answer: Answer, file: PageFile) -> Iterator[str]:
    for name, value in PAGE_HEADERS.items():
        served = answer.headers.get_all(name, [])
        # A browser enforces every policy, so a proxy's own can only add to it.
        if not (value in served if name == _POLICY else set(served) == {value}):
            yield f"comes with a missing or changed {name} header"
    if answer.headers.get_all("Content-Type") != [f"{file.media_type}; charset=utf-8"]:
        yield "comes with a missing or changed Content-Type header"
    yield from (
        f"comes with a {name} header" for name in _FORBIDDEN_HEADERS if name in answer.headers
    )
