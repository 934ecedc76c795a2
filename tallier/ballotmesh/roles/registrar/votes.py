"""Who casts each member's vote, and where: proxies, and check-ins for booths and paper."""

from collections.abc import Iterable

from ballotmesh.protocol.roll.entries import Amendment, Change
from ballotmesh.protocol.roll.rules import LONE_POLL
from ballotmesh.roles.registrar.directory import Enrolled
from ballotmesh.roles.registrar.folder import RegistrarFolder
from ballotmesh.roles.registrar.members import Member, identity_of
from ballotmesh.support import limits
from ballotmesh.support.errors import BallotmeshError, InputError


class Votes(RegistrarFolder):
    def allow_proxies(self, most: int) -> None:
        """Once only: how many one member may hold."""
        if not 0 < most <= limits.MAX_PROXIES:
            raise InputError(f"a cap on proxies is from 1 to {limits.MAX_PROXIES:,}")
        with self._store.transaction():
            if self.roll.most_proxies() != most:
                self._amend(Amendment(Change.PROXY_CAP, most_proxies=most))

    def give_proxy(self, giver: str, holder: str, most: int | None = None) -> int:
        """Returns its number on the holder's page. `most` is as for `allow_proxies`."""
        with self._store.transaction():
            given, holding = self.find(giver), self.find(holder)
            if most is not None:
                self.allow_proxies(most)
            if not self.roll.most_proxies():
                raise BallotmeshError(
                    "the roll allows no proxies yet. Say how many one member may hold, with "
                    "--most-proxies N. That cannot be changed later."
                )
            if given == holding or self.roll.grant_of(given.key).holder != holding.key:
                self._amend(Amendment(Change.PROXY, given.credential, proxy=holding.credential))
            return self.roll.grant_of(given.key).slip

    def return_proxy(self, giver: str) -> None:
        with self._store.transaction():
            self._amend(Amendment(Change.PROXY_RETURN, self.find(giver).credential))

    def proxy_of(self, giver: Enrolled) -> Member | None:
        grant = self.roll.grant_of(giver.key)
        return self._directory.with_key(grant.holder) if grant.slip else None

    def givers_to(self, holder: Enrolled) -> list[Member]:
        return [
            self._directory.with_key(grant.member) for grant in self.roll.proxies_held(holder.key)
        ]

    def check_in(self, text: str, ballot_code: bytes, poll: int = 0) -> None:
        """Vouches that this very ballot is the member's vote. Doing it again changes nothing."""
        with self._store.transaction():
            member, key, *_ = self.find(text)
            if not self.roll.is_claimed(ballot_code, poll or LONE_POLL):
                self._amend(Amendment(Change.CHECK_IN, key, ballot_code=ballot_code, poll=poll))
                self._store.note_check_in(identity_of(member.label))

    def check_in_on_paper(self, members: Iterable[str], poll: int = 0) -> None:
        """One paper ballot is handed out for each of these members' votes, or for none."""
        with self._store.transaction():
            for found in map(self.find, members):
                try:
                    self._amend(Amendment(Change.PAPER_CHECK_IN, found.credential, poll=poll))
                except InputError as error:
                    raise InputError(error.cause, place=str(found.member)) from None
