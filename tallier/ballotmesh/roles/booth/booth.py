"""The steps of a booth, and the only ways from one to the next."""

import secrets
import time
from dataclasses import dataclass, field
from enum import StrEnum

from ballotmesh.model.manifest import PlainBallot
from ballotmesh.roles.booth.lock import ClerkLock
from ballotmesh.roles.booth.paper import BallotPaper
from ballotmesh.roles.booth.stores import Admission, BallotStore
from ballotmesh.roles.officer.polling.box import new_device
from ballotmesh.suites import BallotState, EncryptedBallot
from ballotmesh.support.errors import BallotmeshError


class Step(StrEnum):
    LOCKED = "locked"
    # The clerk has given the code.
    UNLOCKED = "unlocked"
    MARKING = "being marked"
    # The voter has the code, and the booth does not know whether it will be challenged.
    ENCRYPTED = "encrypted"
    # The voter has chosen to cast, and storing has not succeeded yet.
    CASTING = "casting"


@dataclass
class _Visit:
    """All that the booth knows of a voter. It is in memory only, and goes when they do."""

    admission: Admission
    paper: BallotPaper | None = field(repr=False)
    ballot: EncryptedBallot | None = None
    nonce: bytes = field(default=b"", repr=False)


class Booth:
    """A ballot joins the chain only once it is stored, so an abandoned one leaves no gap."""

    def __init__(self, store: BallotStore, lock: ClerkLock) -> None:
        self.store = store
        self.step = Step.LOCKED
        self._lock = lock
        self._visit: _Visit | None = None
        self._device = new_device(store.booth_name)
        self._first_seed = self._code_seed = store.scheme.first_code_seed(self._device)

    def unlock(self, clerk_code: str) -> None:
        self._require(Step.LOCKED)
        self._lock.require(clerk_code)
        self.step = Step.UNLOCKED

    def release(self, admission: Admission) -> None:
        """For one voter."""
        self._require(Step.UNLOCKED)
        self.store.require_open()
        self._begin_marking(admission)

    def lock(self) -> None:
        """Whatever has not been stored is forgotten, and will never be counted."""
        self._visit, self.step = None, Step.LOCKED

    @property
    def paper(self) -> BallotPaper:
        paper = self._visit_at(Step.MARKING).paper
        assert paper is not None
        return paper

    def encrypt(self) -> bytes:
        """Returns the ballot's code, which binds the booth to what it has encrypted."""
        visit, scheme = self._visit_at(Step.MARKING), self.store.scheme
        plain = self.paper.as_ballot(f"booth-{secrets.token_hex(16)}")
        visit.nonce = scheme.new_nonce()
        visit.ballot = scheme.encrypt(plain, visit.nonce, self._code_seed, int(time.time()))
        visit.paper, self.step = None, Step.ENCRYPTED
        return visit.ballot.code

    def cast(self) -> None:
        """Returns once the ballot is safe, with the booth locked. It may be tried again."""
        visit = self._visit_at(Step.ENCRYPTED, Step.CASTING)
        # Even a failed try may have stored the ballot, so it can never be opened after this.
        visit.nonce, self.step = b"", Step.CASTING
        self._keep(visit, BallotState.CAST)
        self.lock()

    def challenge(self) -> PlainBallot:
        """Returns what the ballot held, and gives the voter a fresh one even if storing fails."""
        visit = self._visit_at(Step.ENCRYPTED)
        self._begin_marking(visit.admission)
        return self.store.scheme.open(self._keep(visit, BallotState.CHALLENGED), visit.nonce)

    def _begin_marking(self, admission: Admission) -> None:
        paper = BallotPaper(self.store.scheme.manifest.styles[admission.style_id])
        self._visit, self.step = _Visit(admission, paper), Step.MARKING

    def _keep(self, visit: _Visit, state: BallotState) -> EncryptedBallot:
        ballot = visit.ballot
        assert ballot is not None
        # Should this fail, nobody knows whether the ballot is on the disk, and so which code the
        # next one must follow. The device's own seed is right either way.
        self._code_seed = self._first_seed
        self.store.keep(self._device, ballot, state, visit.nonce, visit.admission)
        self._code_seed = ballot.code
        return ballot

    def _visit_at(self, *steps: Step) -> _Visit:
        self._require(*steps)
        assert self._visit is not None
        return self._visit

    def _require(self, *steps: Step) -> None:
        if self.step not in steps:
            raise BallotmeshError(f"the booth cannot do that while it is {self.step}")
