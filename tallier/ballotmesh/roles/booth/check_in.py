"""A booth for an election with a roll, where the registrar vouches for each cast ballot."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ballotmesh.roles.booth.stores import Admission, BallotStore, Contents, FileStore
from ballotmesh.roles.registrar import Registrar
from ballotmesh.suites import BallotState, Device, EncryptedBallot
from ballotmesh.support.errors import InputError


class CheckInStore(BallotStore):
    """The check-in names the ballot's code, so nobody can put another ballot in its place."""

    def __init__(self, store: BallotStore, registrar: Registrar) -> None:
        super().__init__(store.scheme, store.certificate, store.booth_name)
        if registrar.election[1].key_fingerprint != store.certificate.key_fingerprint:
            raise InputError("is the registrar of another election", registrar.folder)
        self.registrar, self._store = registrar, store

    def require_open(self) -> None:
        self._store.require_open()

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
            self.registrar.check_in(admission.member, ballot.code)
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
            "in: ballotmesh booth REGISTRAR/public-election.json --registrar REGISTRAR"
        )
    with Registrar(registrar_folder) as registrar:
        yield CheckInStore(store, registrar)
        registrar.write_roll()
