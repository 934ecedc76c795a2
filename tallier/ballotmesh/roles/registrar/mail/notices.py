"""Tells each member of every ballot that is cast for them, so that no device votes unnoticed."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from ballotmesh.protocol.log import Point
from ballotmesh.roles.page_client import UnreachableError
from ballotmesh.roles.registrar.mail.desk import MailDesk, Unreached, lack_of_address
from ballotmesh.roles.registrar.mail.failures import LimitError, RefusedError, UnavailableError
from ballotmesh.roles.registrar.mail.histories import Attendance, History, PollFacts
from ballotmesh.roles.registrar.mail.outbox import Outbox, Outgoing, Password, open_outbox
from ballotmesh.roles.registrar.mail.rounds import Outcome
from ballotmesh.roles.registrar.mail.turnout import catch_up, grant_behind
from ballotmesh.roles.watcher import Vote, Watcher, WatcherFolder
from ballotmesh.store.mail import Delivery, MailKind
from ballotmesh.support.errors import BallotmeshError

_IDLE_S = 0.5
# Before trying the server again, or one recipient.
PAUSE_S, LONG_PAUSE_S = 30, 900
_News = History | Attendance


class Notices:
    """A queue with one place for each history. All that it knows is in the copy and the journal."""

    def __init__(
        self, outbox: Outbox, folder: WatcherFolder, notify: Callable[[str], None]
    ) -> None:
        self._outbox, self._folder, self._notify = outbox, folder, notify
        self._desk, self._registrar = outbox.desk, outbox.desk.registrar
        self.outcome = Outcome()
        self._histories: dict[tuple[bytes, int, bytes, int], History] = {}
        # First come, first served. Each has the time before which it is not tried again.
        self._queue: dict[_News, float] = {}
        self._serial = self._entry = 0
        self._breaks: list[list[Point]] = []
        self._lost = self._lost_before = frozenset[bytes]()

    def look_for_losses(self) -> None:
        """Only when the copy has caught up: until then, a ballot that a break moved seems lost."""
        breaks = list(map(self._folder.copy.breaks, self._folder.polls()))
        if breaks != self._breaks:
            self._breaks = breaks
            self._lost = frozenset(vote.ballot_code for vote in self._folder.lost_votes())

    def send_next(self, *, is_last_chance: bool = False) -> bool:
        """False if none is due. At the last chance, a flood's gaps are not waited out."""
        self._read_news()
        now = time.time()
        due = (
            news
            for news, retry_at in self._queue.items()
            if retry_at <= now and (is_last_chance or news.due_at <= now)
        )
        if (news := next(due, None)) is None:
            return False
        if self._draft(news):
            self._outbox.await_turn()
            self._read_news()
        if draft := self._draft(news):
            self._send(news, draft)
        return True

    @property
    def waiting(self) -> int:
        unreachable = self.outcome.without_address | self.outcome.refused
        return sum(news.recipient not in unreachable for news in self._queue)

    def _draft(self, news: _News) -> Outgoing | None:
        """None if there is nothing to send now."""
        found = self._registrar.directory.current(news.recipient)
        if found is None or self._desk.has_reached(news.item, found):
            self._queue.pop(news, None)
            return None
        if lack := lack_of_address(found):
            self.outcome.without_address[found.key] = Unreached.of(found, lack)
            # They may be given an address.
            self._requeue(news, LONG_PAUSE_S)
            return None
        folder = self._folder
        # A check-in may come before its poll has been copied.
        manifest = folder.manifest(news.poll) if news.poll in folder.polls() else None
        stationery = self._registrar.stationery()
        subject = stationery.subject_for(found.member, manifest) if manifest else ""
        poll = PollFacts(news.poll, subject, bool(folder.copy.breaks(news.poll)))
        return Outgoing(news.item, found, news.wording(self._registrar, found, poll))

    def _send(self, news: _News, draft: Outgoing) -> None:
        refused, key = self.outcome.refused, news.recipient
        try:
            self._outbox.send(draft)
        except RefusedError as refusal:
            unreached = Unreached.of(draft.recipient, str(refusal))
            if key not in refused:
                self._notify(f"A notice was refused. {unreached}")
            refused[key] = unreached
            self._requeue(news, PAUSE_S if refusal.is_temporary else LONG_PAUSE_S)
        except UnavailableError:
            # In case it is this message that the server hangs up on.
            self._requeue(news, 0)
            raise
        else:
            if isinstance(news, History):
                news.note_told(time.time())
            del self._queue[news]
            self.outcome.sent += 1
            refused.pop(key, None)
            self.outcome.without_address.pop(key, None)

    def _requeue(self, news: _News, pause_s: float) -> None:
        del self._queue[news]
        self._queue[news] = time.time() + pause_s

    def _read_news(self) -> None:
        for vote in self._folder.votes(self._serial):
            self._add(vote)
            self._serial = vote.serial
        for check_in in self._registrar.directory.check_ins_after(self._entry):
            self._queue[Attendance(check_in)], self._entry = 0, check_in.entry
        if (lost := self._lost) is not self._lost_before:
            self._lost_before = lost
            for history in self._histories.values():
                history.is_lost = history.votes[-1].ballot_code in lost
                self._queue.setdefault(history, 0)

    def _add(self, vote: Vote) -> None:
        grant = grant_behind(vote, self._registrar)
        # A proxy's ballot is reported to the member whose vote it is, too.
        for recipient in dict.fromkeys((grant.holder, grant.member)):
            key = recipient, vote.poll, vote.credential, vote.grant
            history = self._histories.setdefault(key, History(recipient, grant))
            history.votes.append(vote)
            history.is_lost = vote.ballot_code in self._lost
            attempt = self._desk.journal.last_attempt(history.item_for(vote))
            if attempt and attempt.delivery == Delivery.SENT:
                history.note_told(attempt.at)
                self.outcome.sent_before += 1
            self._queue.setdefault(history, 0)


def send_notices(
    desk: MailDesk,
    password: Password,
    watcher: Watcher,
    notify: Callable[[str], None] = lambda _message: None,
    stop: threading.Event | None = None,
    *,
    once: bool = False,
) -> Outcome:
    """Until `stop` is set, or a lone election's log has ended and its notices have gone."""
    with open_outbox(desk, MailKind.NOTICE, password, stop) as outbox:
        notices = Notices(outbox, watcher.folder, notify)
        try:
            if once:
                try:
                    catch_up(watcher)
                    notices.look_for_losses()
                except UnreachableError as error:
                    # What the copy already has is still owed.
                    notices.outcome.failure = str(error)
                while notices.send_next(is_last_chance=True):
                    pass
            else:
                notify(f"Following {watcher.client.url}. Leave this running until voting ends.")
                _follow(notices, watcher, outbox, notify)
        except BallotmeshError as error:
            notices.outcome.failure = str(error)
        except KeyboardInterrupt:
            notices.outcome.failure = "interrupted." if once else ""
        notices.outcome.waiting = notices.waiting
        return notices.outcome


def _follow(
    notices: Notices, watcher: Watcher, outbox: Outbox, notify: Callable[[str], None]
) -> None:
    """The log is copied in another thread, so that neither server's trouble holds up the other."""
    enough = threading.Event()

    def after_round() -> None:
        notices.look_for_losses()
        if watcher.is_over:
            enough.set()

    with ThreadPoolExecutor(1) as pool:
        copying = pool.submit(watcher.follow, enough, after_round)
        try:
            _send_while(copying, notices, outbox, notify)
        finally:
            enough.set()
    copying.result()


def _send_while(
    copying: Future[None], notices: Notices, outbox: Outbox, notify: Callable[[str], None]
) -> None:
    is_held_up, said = False, 0
    while not outbox.stop.is_set():
        has_ended = copying.done()
        if has_ended:
            # An alarm cannot wait behind the queue.
            copying.result()
        try:
            if notices.send_next(is_last_chance=has_ended):
                is_held_up = False
            elif has_ended:
                return
            elif said != notices.outcome.sent:
                said = notices.outcome.sent
                notify(f"Notices sent so far: {said:,}.")
            else:
                outbox.pause(_IDLE_S)
        except UnavailableError as error:
            if not is_held_up:
                notify(f"Notices are held up, and will go as soon as they can: {error}")
            is_held_up = True
            outbox.pause(LONG_PAUSE_S if isinstance(error, LimitError) else PAUSE_S)
