"""Keeps the log of a poll that has a roll, and signs its heads."""

from ballotmesh.protocol.log import Entry, Head, Item, Kind
from ballotmesh.protocol.roll.claims import Claim
from ballotmesh.roles.officer.election import Election, Phase
from ballotmesh.store.election import ElectionStore
from ballotmesh.suites import EncryptedBallot
from ballotmesh.support.limits import MIB


def log_amendments(store: ElectionStore) -> None:
    """Those of the poll's roll that its log lacks. Call it in a transaction."""
    roll = store.roll.in_force
    for number in range(store.log.roll_entries(), roll.last_entry()[0] + 1):
        store.log.append(Entry(Kind.ROLL, roll.entry_digest(number) or b"", number))


class PollLog:
    """Any thread may use it. What adds to it is called in the transaction that does the deed."""

    def __init__(self, election: Election) -> None:
        self._election, self._stored = election, election.store.log

    def head(self, position: int | None = None) -> Head | None:
        """The latest, unless a position is given. None if the log is shorter than that."""
        stored, election = self._stored, self._election
        if (point := stored.last() if position is None else stored.point_at(position)) is None:
            return None
        if signature := stored.kept_signature(point.position):
            key = election.certificate.key_fingerprint
            return Head(key, point.position, point.digest, point.era, signature)
        return Head.issue(election.certificate, election.signer, point)

    def page(self, after: int, most: int = 1_000, most_bytes: int = MIB) -> tuple[list[Item], Head]:
        """The next items, and the head that ends them: the latest, if there are none."""
        last = self._stored.last().position
        items = self._stored.items(after, max(0, min(most, last - after)), most_bytes)
        head = self.head(min(after + len(items), last))
        assert head
        return items, head

    def begin(self) -> None:
        """A poll that was opened before there were logs enters what it has, as it was stored."""
        election, store = self._election, self._election.store
        if self._stored.roll_entries() or not election.has_registrar:
            return
        with store.transaction():
            if self._stored.roll_entries() or election.phase is not Phase.VOTING:
                return
            self.catch_up()

    def catch_up(self) -> None:
        """Enters whatever the roll and the box have that the log lacks."""
        store, book = self._election.store, self._election.roll
        log_amendments(store)
        for data, _, code in store.box.ballots():
            is_new = self._stored.point_of(code) is None
            if is_new and (book.claimant(code) or book.is_paper_ballot(code)):
                self.add_ballot(self._election.scheme.read(data), book.claim(code))

    def add_ballot(self, ballot: EncryptedBallot, claim: Claim | None) -> None:
        election, code = self._election, ballot.code
        kind = Kind.REMOTE if claim else Kind.BOOTH if election.roll.claimant(code) else Kind.PAPER
        self._stored.append(Entry.of_ballot(kind, code, ballot.digest, claim))

    def add_withdrawals(self, codes: list[bytes]) -> None:
        for code in codes:
            if self._stored.point_of(code):
                self._stored.append(Entry(Kind.WITHDRAWAL, code))

    def close(self) -> None:
        if self._election.phase is Phase.VOTING and self._election.has_registrar:
            self.begin()
            log_amendments(self._election.store)
            self._stored.append(Entry(Kind.CLOSE))

    def abandon(self) -> None:
        election = self._election
        if election.has_registrar and election.roll.chain.digest:
            if election.phase is not Phase.CLOSED:
                self.catch_up()
            self._stored.append(Entry(Kind.ABANDONMENT))
