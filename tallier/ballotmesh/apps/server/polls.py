"""A meeting's polls as the server has them at hand. It learns of changes only from the folder."""

import hashlib
import json
import time
from collections import OrderedDict
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from ballotmesh.apps.server import refusals
from ballotmesh.apps.server.description import describe_poll, describe_results
from ballotmesh.apps.server.limiter import Limiter
from ballotmesh.apps.server.papers import describe_titles
from ballotmesh.record.merges import Merges
from ballotmesh.roles.officer.count.recount import merges_of
from ballotmesh.roles.officer.count.results import results_of
from ballotmesh.roles.officer.election import Phase
from ballotmesh.roles.officer.meeting import Meeting
from ballotmesh.roles.officer.polling.remote import RemoteBox
from ballotmesh.support.text import printable

# However many phones ask, the folder is read no more often.
FRESH_S = 0.25
# Besides those that are open, which the boards' slots bound.
_ENDED_KEPT = 24
# Loading a poll checks its guardians' signatures, so strangers may not cause it at will.
_LOADS_EACH_MINUTE = 120
_VERSION_DIGITS = 16


class State(StrEnum):
    OPEN = "open"
    CLOSED = "closed"
    COUNTED = "counted"
    WITHDRAWN = "withdrawn"


# A poll in any other phase is not shown to anyone yet.
_STATES = {
    Phase.VOTING: State.OPEN,
    Phase.CLOSED: State.CLOSED,
    Phase.COUNTED: State.COUNTED,
    Phase.ABANDONED: State.WITHDRAWN,
}


class Listing(NamedTuple):
    polls: list[dict[str, object]]
    # The roll's version. A phone asks about its member again only when this changes.
    roll: str
    # Of both.
    version: str


class ServedPoll:
    def __init__(self, box: RemoteBox) -> None:
        self.box = box
        # After the count, only a merge of written names changes the results.
        self._results: dict[str, object] = {}
        self._merges: Merges | None = None

    @cached_property
    def description(self) -> bytes:
        return json.dumps(describe_poll(self.box)).encode()

    @property
    def results(self) -> dict[str, object] | None:
        if self.box.election.phase is not Phase.COUNTED:
            return None
        if (merges := merges_of(self.box.election)) != self._merges:
            self._results, self._merges = describe_results(results_of(self.box.election)), merges
        return self._results


class Polls:
    """For the event loop's thread."""

    def __init__(self, meeting: Meeting) -> None:
        self._meeting = meeting
        self._open: dict[int, ServedPoll] = {}
        # The least recently used comes first.
        self._ended: OrderedDict[int, ServedPoll] = OrderedDict()
        self._loads = Limiter(_LOADS_EACH_MINUTE)
        self._titles: dict[int, dict[str, object]] = {}
        self._listing, self._stale_at = Listing([], "", ""), 0.0

    def get(self, number: int) -> ServedPoll:
        if number in self._open:
            return self._open[number]
        if number in self._ended:
            self._ended.move_to_end(number)
            return self._ended[number]
        phase = self._meeting.polls().get(number)
        if phase not in _STATES:
            raise refusals.no_such_poll()
        if phase is not Phase.VOTING:
            self._loads.spend(None)
        poll = ServedPoll(RemoteBox(self._meeting.election(number)))
        (self._open if phase is Phase.VOTING else self._ended)[number] = poll
        if len(self._ended) > _ENDED_KEPT:
            self._ended.popitem(last=False)
        return poll

    def listing(self) -> Listing:
        if time.monotonic() >= self._stale_at:
            self._listing, self._stale_at = self._list(), time.monotonic() + FRESH_S
        return self._listing

    def keep_hours(self) -> None:
        """Opens each poll whose time has come."""
        for number, phase in self._phases().items():
            if phase is Phase.READY and self._meeting.roll.digest:
                RemoteBox(self._meeting.election(number)).keep_hours()

    def _phases(self) -> dict[int, Phase]:
        """Lets go of the polls that have ended, and so of their keys' tables."""
        phases = self._meeting.polls()
        self._open = {n: poll for n, poll in self._open.items() if phases[n] is Phase.VOTING}
        return phases

    def _list(self) -> Listing:
        polls: list[dict[str, object]] = [
            {"number": number, **self._title(number), "state": self._state(number, phase)}
            for number, phase in self._phases().items()
            if phase in _STATES
        ]
        roll = (self._meeting.roll.digest or b"").hex()[:_VERSION_DIGITS]
        version = hashlib.sha256(json.dumps([polls, roll]).encode()).hexdigest()
        return Listing(polls, roll, version[:_VERSION_DIGITS])

    def _title(self, number: int) -> dict[str, object]:
        if number not in self._titles:
            poll = self._meeting.election(number)
            titles = describe_titles(poll.manifest)
            self._titles[number] = {"title": printable(poll.charter.title), "titles": titles}
        return self._titles[number]

    def _state(self, number: int, phase: Phase) -> State:
        """Past its closing time, a poll is closed to phones though booths may still bring files."""
        if phase is Phase.VOTING and (box := self.get(number).box).why_shut(box.clock()):
            return State.CLOSED
        return _STATES[phase]
