"""Reminds those who still have a ballot to cast. It needs no code, and sends none."""

from collections.abc import Callable

from ballotmesh.protocol.roll.rules import LONE_POLL, Grant
from ballotmesh.roles.registrar.directory import Enrolled
from ballotmesh.roles.registrar.mail.desk import MailDesk
from ballotmesh.roles.registrar.mail.messages import Wording, message_to
from ballotmesh.roles.registrar.mail.outbox import Password, open_outbox
from ballotmesh.roles.registrar.mail.rounds import Outcome, Round
from ballotmesh.roles.registrar.mail.turnout import Turnout, catch_up
from ballotmesh.roles.watcher import Watcher
from ballotmesh.store.mail import MailItem, MailKind
from ballotmesh.support.errors import BallotmeshError, InputError
from ballotmesh.support.hashing import joined
from ballotmesh.support.progress import Progress, unwatched


class Reminders:
    """For one open poll. Each number of a round reminds a member once, however often it is run."""

    def __init__(self, desk: MailDesk, watcher: Watcher, poll: int | None, number: int) -> None:
        self._desk, self._registrar, self._watcher = desk, desk.registrar, watcher
        catch_up(watcher)
        self._poll = poll or self._only_open_poll()
        self._topic = joined(self._poll, number)
        self._turnout = Turnout(desk.registrar, watcher, self._poll)
        self._refresh()
        manifest = watcher.folder.manifest(self._poll)
        assert manifest
        self._manifest = manifest

    def members(self) -> list[Enrolled]:
        return list(filter(self._uncast, self._registrar.directory.everyone()))

    def send(
        self,
        password: Password,
        notify: Callable[[str], None] = lambda _message: None,
        progress: Progress = unwatched,
    ) -> Outcome:
        with open_outbox(self._desk, MailKind.REMINDER, password) as outbox:
            sending = Round(outbox, self._item_for, self._wording_for, notify)
            return sending.send(self.members(), progress)

    def _item_for(self, found: Enrolled) -> MailItem:
        return MailItem(MailKind.REMINDER, found.key, self._topic)

    def _wording_for(self, found: Enrolled) -> Wording | None:
        # A round may take hours, and "you have not voted" would alarm one who just has.
        self._refresh()
        if not (uncast := self._uncast(found)):
            return None
        registrar, stationery = self._registrar, self._registrar.stationery()
        return message_to(
            found.member,
            stationery,
            "reminder",
            poll=self._poll if registrar.public.panel else 0,
            subject=stationery.subject_for(found.member, self._manifest),
            url=registrar.url,
            closes=None if registrar.public.panel else self._manifest.end,
            has_own=any(not grant.slip for grant in uncast),
            proxies=[(x.slip, registrar.directory.with_key(x.member)) for x in uncast if x.slip],
            was_reissued=found.credential != found.key,
        )

    def _uncast(self, found: Enrolled) -> list[Grant]:
        """The votes that they hold, their own or others', that have no ballot."""
        roll = self._registrar.roll
        return [
            grant
            for grant in (roll.grant_of(found.key), *roll.proxies_held(found.key))
            if grant.holder == found.key
            and self._manifest.style_for_group(roll.owner(grant.member).group)
            and not self._turnout.has_voted(grant.member)
        ]

    def _refresh(self) -> None:
        self._turnout.refresh()
        if not self._watcher.is_open(self._poll):
            what = f"poll {self._poll}" if self._registrar.public.panel else "voting"
            raise BallotmeshError(f"{what} is not open, so nobody is reminded.")

    def _only_open_poll(self) -> int:
        if not self._registrar.public.panel:
            return LONE_POLL
        polls = list(filter(self._watcher.is_open, self._watcher.folder.polls()))
        if not polls:
            raise BallotmeshError("no poll is open, so nobody is reminded.")
        if polls[1:]:
            raise InputError(f"polls {', '.join(map(str, polls))} are open. Choose with --poll.")
        return polls[0]
