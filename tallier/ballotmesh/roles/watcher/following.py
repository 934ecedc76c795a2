"""Brings the copy of one poll's log up to the head that the server has listed."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice

from ballotmesh.protocol import Certificate
from ballotmesh.protocol.log import Fork, Head, Point
from ballotmesh.protocol.roll.entries import MOST_NUMBER
from ballotmesh.protocol.watching import ListedLog, Page
from ballotmesh.roles.watcher import alarms
from ballotmesh.roles.watcher.checking import ItemChecker, points_after
from ballotmesh.roles.watcher.folder import WatcherFolder
from ballotmesh.roles.watcher.log_server import LogServer
from ballotmesh.support.errors import InputError
from ballotmesh.support.spelling import counted


class FollowedLog:
    """For one round, under the folder's lock. A false answer raises InputError."""

    def __init__(self, folder: WatcherFolder, server: LogServer, listed: ListedLog) -> None:
        self._folder, self._copy, self._server = folder, folder.copy, server
        self._listed, self.poll = listed, listed.poll
        self._certificate = self._fresh_certificate()
        self._name = f"the log of poll {self.poll}" if self._certificate.panel else "the log"

    def take_head(self) -> None:
        """Even a watcher who is not named can do this."""
        head, latest = self._listed.head, self._copy.latest_head(self.poll)
        if head == latest:
            return
        self._keep(head)
        # A restore that was served may be given up for the closed log. The audit judges that.
        if latest is None or (self._listed.is_closed and head.era < latest.era):
            return
        if (head.era, head.position) < (latest.era, latest.position):
            raise alarms.shrunk(self._name, head, latest)

    def take_entries(self, notify: Callable[[str], None]) -> None:
        copy, poll, goal = self._copy, self.poll, self._listed.head
        if copy.manifest(poll) is None:
            self._folder.read_manifest(poll, data := self._server.manifest(poll))
            copy.set_manifest(poll, data)
        before = copy.last(poll)
        if goal.is_at(before):
            return
        point, scheme = self._last_in_common(before), self._folder.scheme(poll)
        checker = ItemChecker(self._certificate, scheme, copy.roll)
        while (point.era, point.position) < (goal.era, goal.position):
            page = self._server.page(poll, point, scheme.max_ballot_bytes)
            point = self._take_page(point, page, checker)
        if point.era != before.era:
            notify(self._break_news(is_given_up=point.era < before.era))
        if copy.is_abandoned(poll):
            notify(f"Poll {poll} is abandoned: the officer has signed that it is never counted.")

    def _fresh_certificate(self) -> Certificate:
        """After a succession, another key may sign the heads."""
        folder, poll = self._folder, self.poll
        kept = folder.certificate(poll)
        is_same = kept and kept.key_fingerprint == self._listed.head.key_fingerprint
        if kept and is_same and len(kept.lineage.steps) >= self._listed.successions:
            return kept
        served = folder.read_ceremony(poll, data := self._server.ceremony(poll))
        if kept and kept.key_fingerprint != served.key_fingerprint:
            raise alarms.replaced_poll(poll)
        if kept and kept.lineage.merged(served.lineage.to_list()) is kept.lineage:
            return kept
        self._copy.set_ceremony(poll, data)
        return served

    def _last_in_common(self, last: Point) -> Point:
        """Two logs of an honest officer part only at a break that one of them lacks."""
        kept = {(point.position, point.era) for point in self._copy.breaks(self.poll)}
        parting = min((at for at, _ in kept ^ set(self._listed.breaks)), default=MOST_NUMBER)
        is_restored = self._listed.head.era != last.era
        return (is_restored and self._copy.point_at(self.poll, max(parting - 1, 0))) or last

    def _take_page(self, start: Point, page: Page, checker: ItemChecker) -> Point:
        self._keep(page.start)
        self._keep(page.end)
        points = points_after(start, page.items)
        if not (points and page.start.is_at(start) and page.end.is_at(points[-1])):
            raise InputError("it does not give the entries that lead to its head")
        with self._copy.transaction():
            checker.take_whole(page.items, self._server.credentials())
            for index, cause in checker.faults(page.items):
                raise alarms.invalid(self._name, points[index].position, cause)
            self._copy.grow(self.poll, start, zip(points, page.items, strict=True))
        self._require_heads_on(points)
        return points[-1]

    def _keep(self, head: Head) -> None:
        """It is kept even if it forks, since it is then evidence."""
        if not head.is_signed(self._certificate):
            raise InputError("the officer did not sign its head")
        copy, poll = self._copy, self.poll
        point = copy.point_at(poll, head.position)
        if point and point.era == head.era and not head.is_at(point):
            raise self._forked(head)
        for other in copy.heads_between(poll, head.era, head.position, head.position):
            if other.digest != head.digest:
                raise self._forked(head, other)
        copy.keep_head(poll, head)

    def _require_heads_on(self, points: Sequence[Point]) -> None:
        """A head may have been kept long before the entries that it covers."""
        first, last = points[0].position, points[-1].position
        for era in {point.era for point in points}:
            for head in self._copy.heads_between(self.poll, era, first, last):
                point = points[head.position - first]
                if point.era == era and not head.is_at(point):
                    raise self._forked(head)

    def _forked(self, stray: Head, rival: Head | None = None) -> alarms.AlarmError:
        self._copy.keep_head(self.poll, stray, set_aside=True)
        fork = Fork(stray, rival) if rival else self._fork_from_copy(stray)
        fork = fork and replace(fork, ceremony=self._certificate.to_file())
        proof = self._folder.keep_fork(fork) if fork and fork.holds(self._certificate) else None
        return alarms.forked(self._name, stray.position, proof)

    def _fork_from_copy(self, stray: Head) -> Fork | None:
        copy, poll, position = self._copy, self.poll, stray.position
        start = copy.point_at(poll, position)
        for head in copy.heads_between(poll, stray.era, position, MOST_NUMBER):
            if start and (point := copy.point_at(poll, head.position)) and head.is_at(point):
                entries = [item.entry for item in islice(copy.items(head), position, None)]
                return Fork(stray, head, start.digest if entries else b"", entries)
        return None

    def _break_news(self, *, is_given_up: bool) -> str:
        news = f"The officer has restored her folder, and signed a break in {self._name}."
        if is_given_up:
            news = f"The officer has given up a restore, and taken back {self._name} as it closed."
        copy, poll = self._copy, self.poll
        remedy = f"Give her {copy.path} now, for `ballotmesh refill`."
        if copy.is_abandoned(poll):
            return news
        if copy.saw_abandonment(poll):
            return f"{news} That log no longer says that it is abandoned, as it did. {remedy}"
        if lost := copy.lost_count(poll):
            return f"{news} It lacks {counted(lost, 'ballot')} that this watcher has. {remedy}"
        return f"{news} It has every ballot that this watcher had."
