"""Tells a cheating guardian from a false accuser, by signed entries alone.

A relay can withhold entries or pass off one board's copies as another's. So a verdict is `proven`
only if it follows from what the culprit itself signed, whatever else was kept from us.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ballotmesh.protocol.certificate import coefficient_is_sound, entry_position
from ballotmesh.protocol.charter import Charter
from ballotmesh.protocol.wire import SignedMessage, pb
from ballotmesh.protocol.wire.digests import announcement_digest, transcript_digest
from ballotmesh.protocol.wire.entries import (
    COMMIT,
    CONFIRM,
    ECHO,
    FIRST_COEFFICIENT,
    backup_position,
    coefficient_positions,
)
from ballotmesh.support.hashing import tagged_hash

# One author's entries by position, as one board holds them.
_Entries = Mapping[int, SignedMessage]
_SCALAR_BYTES = 32


@dataclass(frozen=True)
class Verdict:
    culprits: tuple[int, ...]
    # False: the culprits are only the likeliest, and the holders must decide.
    proven: bool
    # It completes a sentence that begins with their names.
    deed: str


def _proven(culprit: int, deed: str) -> Verdict:
    return Verdict((culprit,), True, deed)


class Judge:
    def __init__(self, charter: Charter, complaint: SignedMessage) -> None:
        self._charter = charter
        self._complaint = complaint.message.complaint
        self.accuser = complaint.message.sender
        self.accused = self._complaint.accused
        # By the board that showed them, and then by author.
        self._shown: dict[int, dict[int, dict[int, SignedMessage]]] = defaultdict(
            lambda: defaultdict(dict)
        )
        self._self_evident: Verdict | None = None

    def hear(self, witness: int, signed: SignedMessage) -> bool:
        """Takes an entry that `witness` holds. True if it fills a gap."""
        position = entry_position(self._charter, signed)
        if position is None:
            return False
        entries = self._shown[witness][signed.message.sender]
        is_new = position not in entries
        if entries.get(position) != signed:
            entries[position] = signed
            self._self_evident = self._self_evident or self._fault_in(signed)
        return is_new

    def verdict(self) -> Verdict:
        """The best that the entries heard so far allow."""
        if self.accused not in self._charter.guardians or self.accused == self.accuser:
            return _proven(self.accuser, "complained of nobody")
        return (
            self._self_evident
            or self._contradiction()
            or self._test_complaint()
            or self._suspicion()
        )

    def _fault_in(self, signed: SignedMessage) -> Verdict | None:
        author, suite = signed.message.sender, self._charter.suite
        if not signed.is_canonical():
            return _proven(author, "signed a malformed message")
        if signed.kind == "coefficient" and not coefficient_is_sound(self._charter, signed):
            if not suite.is_element(signed.message.coefficient.commitment):
                return _proven(author, "announced a key outside the group")
            return _proven(author, "announced a key with a false proof")
        if signed.kind == "backup" and not suite.is_element(signed.message.backup.pad):
            return _proven(author, "dealt a backup outside the group")
        if signed.kind == "confirm" and author == self.accuser:
            return _proven(author, "complained of a key that it also confirmed")
        return None

    def _copies(self, author: int, position: int) -> Iterator[pb.Message]:
        for authors in self._shown.values():
            if signed := authors[author].get(position):
                yield signed.message

    def _announcements(self, author: int) -> set[bytes]:
        return {copy.commit.announcement_digest for copy in self._copies(author, COMMIT)}

    def _commitments(self, entries: _Entries) -> list[bytes] | None:
        positions = coefficient_positions(self._charter.terms.quorum)
        if not all(position in entries for position in positions):
            return None
        return [entries[position].message.coefficient.commitment for position in positions]

    def _contradiction(self) -> Verdict | None:
        for author in self._charter.guardians:
            committed = self._announcements(author)
            if len(committed) > 1:
                return _proven(author, "told different boards of different keys")
            for authors in self._shown.values():
                commitments = self._commitments(authors[author])
                if (
                    committed
                    and commitments
                    and announcement_digest(self._charter.digest, author, commitments)
                    not in committed
                ):
                    return _proven(author, "announced a key other than the one it committed to")
        return None

    def _evidence(self) -> _Entries | None:
        """The accused's entries, once they are exactly those that the complaint names."""
        shown = self._shown[self.accuser][self.accused]
        entries = {position: shown[position] for position in sorted(shown) if position < CONFIRM}
        digest = tagged_hash("evidence", *(signed.digest for signed in entries.values()))
        return entries if digest == self._complaint.evidence_digest else None

    def _test_complaint(self) -> Verdict | None:
        """Reached only when no entry is faulty by itself."""
        evidence, fault = self._evidence(), self._complaint.fault
        if evidence is None or fault == pb.FAULT_COPIED_KEY:
            return None
        if fault == pb.FAULT_BAD_BACKUP:
            return self._test_backup(evidence)
        if fault == pb.FAULT_ECHO_DIFFERS and ECHO in evidence:
            own = {copy.echo.transcript for copy in self._copies(self.accuser, ECHO)}
            if evidence[ECHO].message.echo.transcript not in own:
                return None
        return self._false_complaint()

    def _false_complaint(self) -> Verdict:
        return _proven(self.accuser, f"falsely accused {self._charter.name(self.accused)}")

    def _test_backup(self, evidence: _Entries) -> Verdict | None:
        suite = self._charter.suite
        own = next(self._copies(self.accuser, FIRST_COEFFICIENT), None)
        if own is None:
            return None
        secret = int.from_bytes(self._complaint.opened_key)
        commitments = self._commitments(evidence)
        entry = evidence.get(backup_position(self.accuser))
        if (
            entry is None
            or commitments is None
            or secret >= suite.order
            or suite.generator_power(secret) != own.coefficient.commitment
        ):
            return self._false_complaint()
        pad, sealed = entry.message.backup.pad, entry.message.backup.sealed
        binding = self._charter.digest, self.accused, self.accuser
        mask = tagged_hash("backup", *binding, pad, suite.power(pad, secret))
        value = int.from_bytes(sealed) ^ int.from_bytes(mask)
        if (
            len(sealed) == _SCALAR_BYTES
            and value < suite.order
            and suite.generator_power(value) == suite.polynomial_at(commitments, self.accuser)
        ):
            return self._false_complaint()
        if own.coefficient.commitment != self._key_dealt_to(evidence):
            return None
        return _proven(self.accused, f"dealt {self._charter.name(self.accuser)} a false backup")

    def _key_dealt_to(self, evidence: _Entries) -> bytes | None:
        """The accuser's key as the dealer's own Echo fixes it.

        An accuser can sign any number of keys, and under the wrong one no backup opens.
        """
        if ECHO not in evidence or evidence[ECHO].message.echo.transcript != self._transcript():
            return None
        # With no contradiction found, any whole announcement is the one committed to.
        announced = (self._commitments(authors[self.accuser]) for authors in self._shown.values())
        return next((commitments[0] for commitments in announced if commitments), None)

    def _transcript(self) -> bytes | None:
        """None until every guardian's Commit has been heard."""
        announcements = [self._announcements(author) for author in self._charter.guardians]
        if not all(announcements):
            return None
        return transcript_digest(self._charter.digest, map(min, announcements))

    def _suspicion(self) -> Verdict:
        owners = defaultdict(set)
        for author in self._charter.guardians:
            for copy in self._copies(author, FIRST_COEFFICIENT):
                owners[copy.coefficient.commitment].add(author)
        for authors in owners.values():
            if len(authors) > 1:
                return Verdict(tuple(sorted(authors)), False, "announced the same key")
        if strays := self._stray_echoes():
            return Verdict(strays, False, "signed a list of keys that nobody announced")
        return Verdict((self.accuser,), False, "complained, and has not shown why")

    def _stray_echoes(self) -> tuple[int, ...]:
        if (transcript := self._transcript()) is None:
            return ()
        return tuple(
            author
            for author in self._charter.guardians
            if any(copy.echo.transcript != transcript for copy in self._copies(author, ECHO))
        )
