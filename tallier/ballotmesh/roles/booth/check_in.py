"""A booth for an election with a roll, where the registrar vouches for each cast ballot."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from ballotmesh.protocol.roll.rules import LONE_POLL
from ballotmesh.roles.booth.stores import Admission, BallotStore, Contents, FileStore
from ballotmesh.roles.registrar import Registrar
from ballotmesh.suites import BallotState, Device, EncryptedBallot
from ballotmesh.support.errors import BallotmeshError, InputError


class CheckInStore(BallotStore):
    """The check-in names the ballot's code, so nobody can put another ballot in its place."""

    def __init__(self, store: BallotStore, registrar: Registrar) -> None:
        super().__init__(store.scheme, store.certificate, store.booth_name)
        if registrar.public.scope.pinned != store.certificate.pinned_fingerprint:
            raise InputError("is the registrar of another election", registrar.folder)
        self.registrar, self._store = registrar, store
        self._poll = store.certificate.charter.poll or 0

    def require_open(self) -> None:
        self._store.require_open()
        if closing := self.registrar.roll.closing_of(self._poll):
            why = "The roll is sealed" if closing.is_seal else f"Poll {self._poll} is closed"
            raise BallotmeshError(f"{why}, so nobody can be checked in.")

    def look_up(self, text: str) -> tuple[Admission, str]:
        """For one member's vote, whoever holds it. With it, what the clerk should know."""
        registrar, poll = self.registrar, self._poll or LONE_POLL
        found = registrar.find(text)
        member, proxy = found.member, registrar.proxy_of(found)
        if (style := self.scheme.manifest.style_for_group(member.group)) is None:
            raise BallotmeshError(f"{member} has no ballot in this poll.")
        if registrar.roll.is_on_paper(found.key, poll):
            raise BallotmeshError(f"{member} was given a paper ballot, and that is final.")
        notes = [f"{member}."]
        if proxy:
            notes.append(f"ONLY THEIR PROXY, {proxy}, may cast this vote.")
        if givers := registrar.givers_to(found):
            notes.append(f"Proxy for {', '.join(map(str, givers))}: look up each in turn.")
        if registrar.roll.is_checked_in(found.key, poll):
            # Only a member's last check-in has its time kept, which may be another poll's.
            at = datetime.fromtimestamp(found.checked_in_at or 0)
            when = "in this poll" if self._poll else f"on {at:%a at %H:%M}"
            notes.append(f"VOTED IN A BOOTH {when}. Enter lets them replace it.")
        else:
            notes.append("Enter releases the booth for them.")
        return Admission(style.id, member.label), " ".join(notes)

    def keep(
        self,
        device: Device,
        ballot: EncryptedBallot,
        state: BallotState,
        nonce: bytes,
        admission: Admission,
    ) -> None:
        # A check-in whose ballot was never stored cancels nothing, so it is safe to make first.
        if state is BallotState.CAST:
            self.registrar.check_in(admission.member, ballot.code, self._poll)
        self._store.keep(device, ballot, state, nonce, admission)

    def contents(self) -> Contents:
        return self._store.contents()


@contextmanager
def checking_in(store: BallotStore, registrar_folder: Path | None) -> Iterator[BallotStore]:
    """The store itself, if the election has no roll."""
    if registrar_folder is None and not store.certificate.charter.terms.registrar_key:
        yield store
        return
    if registrar_folder is None or not isinstance(store, FileStore):
        raise InputError(
            "where there is a roll, a booth runs on the registrar's computer, which checks members "
            "in: ballotmesh booth REGISTRAR/public-election.json --registrar REGISTRAR. For a "
            "meeting's poll, use that poll's public-election.json, from the officer."
        )
    with Registrar(registrar_folder) as registrar:
        yield CheckInStore(store, registrar)
        registrar.write_roll()
