"""Gets every share that the count needs, from whichever guardians will give them."""

import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from ballotmesh.protocol import Request
from ballotmesh.protocol.wire import SignedMessage, pb
from ballotmesh.roles.officer.count.approvals import other_request_trouble
from ballotmesh.roles.officer.election import Election
from ballotmesh.roles.officer.session import GuardianView, Session
from ballotmesh.suites import Proof, Share, share_is_right

# Enough that a board never idles, and few enough to fit its receive buffer.
_WINDOW = 3
_FIRST_RETRY_S = 3.0
# A board that answers queries and gives no shares is waited for this many times as long as one
# that is silent: sixteen shares of one ciphertext take a slow board a while.
_NO_SHARES_FACTOR = 4


@dataclass
class _PendingShares:
    """The shares that one guardian has yet to give."""

    # For each ciphertext, the dealers whose shares it has given.
    given: list[set[int]]
    dealers: frozenset[int] = frozenset()
    remaining: dict[int, None] = field(default_factory=dict)
    asked: set[int] = field(default_factory=set)
    needs_lock: bool = True
    # When it was last asked or last answered, even with shares that it had given before.
    busy_at_s: float = 0.0
    retry_s: float = _FIRST_RETRY_S
    progressed_at_s: float = field(default_factory=time.monotonic)

    def require(self, dealers: frozenset[int]) -> None:
        if dealers != self.dealers:
            if not self.remaining:
                self.progressed_at_s = time.monotonic()
            self.dealers = dealers
            self.remaining = {i: None for i, given in enumerate(self.given) if not dealers <= given}
            self.asked.clear()


class ShareCollector:
    def __init__(
        self, election: Election, session: Session, request: Request, approvals: Mapping[int, bytes]
    ) -> None:
        self._election = election
        self._session = session
        self._charter = session.charter
        self._request = request
        endorsements = [pb.Endorsement(guardian=g, signature=s) for g, s in approvals.items()]
        self._lock = pb.Lock(request=request.fields, approvals=endorsements)
        self._wrong = election.store.count.wrong_guardians()
        self._pending = {
            g: _PendingShares([set() for _ in request.targets]) for g in self._charter.guardians
        }
        for index, guardian, dealer in election.store.count.shares_given():
            self._pending[guardian].given[index].add(dealer)
        # Counted as missing, until they give a share.
        self._lapsed: set[int] = set()

    def collect(self, without: Collection[int]) -> tuple[int, ...]:
        """Returns the guardians who are present, once they have given all their shares."""
        session, quorum = self._session, self._charter.terms.quorum
        candidates = set(self._charter.guardians) - set(without)
        session.refusals.clear()
        session.note_progress()
        while True:
            willing = candidates - self._wrong
            present = willing - self._lapsed
            # Without a quorum nothing can be recovered, so no board is asked to compensate yet.
            missing = set(self._charter.guardians) - (
                present if len(present) >= quorum else willing
            )
            for number in willing:
                self._pending[number].require(frozenset({number} | missing))
            if len(present) >= quorum and not any(self._pending[g].remaining for g in present):
                session.watch.show(self._views(without))
                return tuple(sorted(present))
            for number in willing:
                self._ask(number)
            session.mesh.poll(session.addresses.values())
            for _, signed in session.listen():
                if signed.kind == "shares":
                    self._take(signed)
            session.report(
                f"the count needs {quorum} guardians, and has {len(present)}", self._views(without)
            )

    def _ask(self, number: int) -> None:
        pending, session, now_s = self._pending[number], self._session, time.monotonic()
        if not pending.remaining:
            self._lapsed.discard(number)
            return
        waited_s = now_s - pending.progressed_at_s
        if (
            session.board_trouble(number)
            or waited_s > _NO_SHARES_FACTOR * session.watch.absent_after_s
        ):
            self._lapsed.add(number)
        # Delivered and unanswered: the board restarted, or else it is slower than we thought.
        quiet_s = now_s - max(pending.busy_at_s, pending.progressed_at_s)
        is_delivered = session.mesh.link.unsettled(session.addresses[number]) == 0
        if pending.asked and is_delivered and quiet_s > pending.retry_s:
            pending.asked.clear()
            pending.needs_lock = True
            pending.retry_s = min(2 * pending.retry_s, session.watch.absent_after_s)
        if pending.needs_lock:
            pending.needs_lock = not self._send(number, pb.Message(lock=self._lock))
        for index in pending.remaining:
            if pending.needs_lock or len(pending.asked) >= _WINDOW:
                break
            if index not in pending.asked:
                chunk = self._request.chunk(index, pending.dealers - pending.given[index])
                if not self._send(number, pb.Message(decrypt=chunk)):
                    break
                pending.asked.add(index)
                pending.busy_at_s = now_s

    def _send(self, number: int, message: pb.Message) -> bool:
        """All on one lane, so that the lock arrives before the ciphertexts."""
        message.serial = self._session.mesh.serial
        envelope = self._election.sign(message, self._charter, number)
        return self._session.mesh.link.send(self._session.addresses[number], envelope, bulk=True)

    def _take(self, signed: SignedMessage) -> None:
        number, answer = signed.message.sender, signed.message.shares
        if (
            answer.request_digest != self._request.digest
            or answer.index >= len(self._request.targets)
            or number in self._wrong
            or not self._charter.is_from_guardian(signed)
        ):
            return
        pending, context = self._pending[number], self._election.certificate.context
        pending.busy_at_s = time.monotonic()
        given = pending.given[answer.index]
        shares = [
            Share(number, s.dealer, s.share, Proof.from_wire(s.proof.challenge, s.proof.response))
            for s in answer.shares
            if s.dealer not in given
        ]
        ciphertext = self._request.targets[answer.index].ciphertext
        if not all(share_is_right(context, ciphertext, share) for share in shares):
            self._election.store.count.add_wrong_share(number, signed.envelope)
            self._wrong.add(number)
        elif shares:
            self._election.store.count.add_shares(answer.index, shares)
            given.update(share.dealer for share in shares)
            self._note_given(number, answer.index)

    def _note_given(self, number: int, index: int) -> None:
        pending = self._pending[number]
        pending.progressed_at_s = time.monotonic()
        if pending.dealers <= pending.given[index]:
            pending.remaining.pop(index, None)
            pending.asked.discard(index)
        self._lapsed.discard(number)
        self._session.refusals.pop(number, None)
        self._session.note_progress()

    def _views(self, without: Collection[int]) -> list[GuardianView]:
        views, total = [], len(self._request.targets)
        for number, pending in self._pending.items():
            activity, trouble = "decrypts" if pending.remaining else "has given its shares", ""
            if number in self._wrong:
                activity, trouble = "is left out", "signed a wrong share, and is left out."
            elif number in without:
                activity, trouble = "is left out", "is absent."
            elif number in self._lapsed:
                activity = "is counted as missing"
                trouble = (
                    other_request_trouble(self._session, self._request, number)
                    or self._session.board_trouble(number)
                    or "answers, but gives no shares."
                )
            done = 0 if trouble else total - len(pending.remaining)
            views.append(self._session.view(number, activity, trouble, done, total))
        return views
