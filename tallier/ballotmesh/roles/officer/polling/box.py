"""The ballot box. Ballots go in whole and once, and none comes out."""

import dataclasses
import json
import secrets
import time
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from ballotmesh.roles.officer.election import Election, Phase
from ballotmesh.store.roll import Credential
from ballotmesh.suites import BallotError, BallotState, Device, EncryptedBallot
from ballotmesh.support import limits
from ballotmesh.support.spelling import quote

_MOST_REFUSALS_KEPT = 1_000
# JSON readers in other languages lose digits past 53 bits.
_DEVICE_NUMBER_BITS = 48


@dataclass(frozen=True)
class Turnout:
    cast: int
    # All that voters challenged, whether or not the boards decrypt them.
    challenged: int
    # The other ballots that do not count.
    withheld: int
    refused: int
    # Those of the withheld ones whose batch the officer withdrew.
    withdrawn: int = 0


class Refusal(NamedTuple):
    # Unix seconds.
    at: int
    source: str
    cause: str


def new_device(location: str) -> Device:
    device_id, session_id, launch_code = (secrets.randbits(_DEVICE_NUMBER_BITS) for _ in range(3))
    return Device(device_id, session_id, launch_code, location)


class BallotBox:
    def __init__(self, election: Election) -> None:
        self._election = election
        self._database = election.database

    def open(self) -> None:
        with self._database.transaction():
            self._election.require("open the poll", Phase.READY, Phase.VOTING)
            if self._election.has_registrar:
                self._election.require_roll("open the poll")
            self._election.enter(Phase.VOTING)

    def add_device(self, device: Device) -> bytes:
        """Returns the code seed of the device's first ballot."""
        seed = self._election.scheme.first_code_seed(device)
        with self._database.transaction():
            self._election.require("take ballots", Phase.VOTING)
            description = json.dumps(dataclasses.asdict(device))
            self._database.run("INSERT OR IGNORE INTO devices VALUES (?, ?)", seed, description)
        return seed

    def deposit(
        self, ballot: EncryptedBallot, state: BallotState, source: str, nonce: bytes = b""
    ) -> bool:
        """Stores a ballot whose proofs hold. False if it is in the box already.

        A challenged ballot brings the nonce that opens it. Without one, or past the charter's
        number, it is withheld from the boards. Raises BallotError, having stored nothing. Within
        a transaction of the caller's, the ballot is safe only once that ends.
        """
        if nonce and state is BallotState.CAST:
            raise ValueError("a cast ballot's nonce must not be kept")
        if nonce:
            self._election.scheme.open(ballot, nonce)
        with self._database.transaction():
            self._election.require("take ballots", Phase.VOTING)
            if self.holds(ballot, state):
                return False
            self._require_chained(ballot)
            claimant = self.require_voter(ballot, state)
            if state is BallotState.CHALLENGED and not (nonce and self._may_challenge()):
                state = BallotState.WITHHELD
            self._insert(ballot, state, source, nonce)
            if claimant:
                self.settle(claimant.member)
        return True

    def require_voter(self, ballot: EncryptedBallot, state: BallotState) -> Credential | None:
        """Where there is a roll, a ballot is cast only after its signature or its check-in."""
        if not self._election.has_registrar:
            return None
        claimant = self._election.roll.claimant(ballot.code)
        if claimant is None and state is BallotState.CAST:
            cause = "no member was checked in with it. Take the registrar's latest roll first."
            raise BallotError("credential", cause, "", ballot.id)
        if claimant and (state is not BallotState.CAST or ballot.style_id != claimant.style_id):
            cause = "its member was checked in to cast a ballot of their own style"
            raise BallotError("credential", cause, "", ballot.id)
        return claimant

    def settle(self, member: bytes) -> None:
        """Withholds all of a member's ballots but the one that counts. Call it in a transaction."""
        for code, _, counts in self._election.roll.latest_ballots_of(member):
            state = BallotState.CAST if counts else BallotState.WITHHELD
            self._database.run("UPDATE ballots SET state = ? WHERE code = ?", state, code)

    def holds(self, ballot: EncryptedBallot, state: BallotState) -> bool:
        """Whether it is in the box. Raises BallotError if what is there rules it out."""
        if self._is_repeat(ballot, state):
            return True
        self._require_original(ballot)
        return False

    def starts_chains(self, code_seed: bytes) -> bool:
        """Whether any number of ballots may follow it: it is a device's, or a declared break."""
        query = (
            "SELECT 1 FROM devices WHERE first_code_seed = ?1"
            " UNION SELECT 1 FROM chain_breaks WHERE code_seed = ?1"
        )
        return bool(self._database.value(query, code_seed))

    def has_code(self, code: bytes) -> bool:
        return bool(self._database.value("SELECT 1 FROM ballots WHERE code = ?", code))

    def has_follower(self, code: bytes) -> bool:
        return bool(self._database.value("SELECT 1 FROM ballots WHERE code_seed = ?", code))

    def declare_break(self, code_seed: bytes) -> None:
        """Lets ballots follow a code that is missing or already followed. The record says so."""
        with self._database.transaction():
            self._election.require("take ballots", Phase.VOTING)
            self._database.run("INSERT OR IGNORE INTO chain_breaks VALUES (?)", code_seed)

    def chain_breaks(self) -> list[bytes]:
        """The declared breaks that no later ballot or device has mended."""
        query = """
            SELECT code_seed FROM chain_breaks JOIN ballots USING (code_seed)
            WHERE code_seed NOT IN (SELECT first_code_seed FROM devices) GROUP BY code_seed
            HAVING count(*) > 1 OR code_seed NOT IN (SELECT code FROM ballots) ORDER BY code_seed"""
        return [code_seed for (code_seed,) in self._database.rows(query)]

    def note_refusal(self, source: str, cause: str) -> None:
        with self._database.transaction():
            statement = "INSERT INTO refusals VALUES (NULL, ?, ?, ?)"
            number = self._database.run(statement, int(time.time()), source, cause).lastrowid
            statement = "DELETE FROM refusals WHERE number <= ? - ?"
            self._database.run(statement, number, _MOST_REFUSALS_KEPT)

    def refusals(self, most: int = _MOST_REFUSALS_KEPT) -> list[Refusal]:
        """The latest first."""
        query = "SELECT at, source, cause FROM refusals ORDER BY number DESC LIMIT ?"
        return [Refusal(*row) for row in self._database.rows(query, most)]

    def turnout(self) -> Turnout:
        counts = dict(self._database.rows("SELECT state, count(*) FROM ballots GROUP BY state"))
        cast, decrypted, undecrypted = (counts.get(state, 0) for state in BallotState)
        query = """
            SELECT count(nonce), count(*) FILTER (
                WHERE source IN (SELECT source FROM batches WHERE withdrawn))
            FROM ballots WHERE state = ?"""
        [(past_charter, withdrawn)] = self._database.rows(query, BallotState.WITHHELD)
        refused = self._database.value("SELECT max(number) FROM refusals") or 0
        return Turnout(
            cast, decrypted + past_charter, undecrypted - past_charter, refused, withdrawn
        )

    def withdrawn_batches(self) -> list[list[bytes]]:
        query = """
            SELECT batches.number, code FROM ballots JOIN batches USING (source)
            WHERE state = ? AND withdrawn ORDER BY batches.number, code"""
        by_batch = groupby(self._database.rows(query, BallotState.WITHHELD), itemgetter(0))
        return [[code for _, code in rows] for _, rows in by_batch]

    def withdrawn_codes(self) -> set[bytes]:
        return {code for batch in self.withdrawn_batches() for code in batch}

    def source_of(self, ballot_id: str) -> str | None:
        """Where the ballot with this id came from, if it is in the box."""
        source: str | None = self._database.value(
            "SELECT source FROM ballots WHERE id = ?", ballot_id
        )
        return source

    def _is_repeat(self, ballot: EncryptedBallot, state: BallotState) -> bool:
        rows = list(self._database.rows("SELECT code, state FROM ballots WHERE id = ?", ballot.id))
        for code, stored_state in rows:
            if code != ballot.code:
                cause = "another ballot in the box has its id"
                raise BallotError("repeated-ballot", cause, "", ballot.id)
            # A superseded ballot was cast too, and must never be opened.
            was_cast = stored_state == BallotState.CAST or self._election.roll.claimant(code)
            if bool(was_cast) != (state is BallotState.CAST):
                cause = "it cannot be both cast and challenged"
                raise BallotError("ballot-state", cause, "", ballot.id)
        return bool(rows)

    def _require_original(self, ballot: EncryptedBallot) -> None:
        """A copied vote would let its copier read the original from the totals."""
        query = "SELECT id FROM copy_keys JOIN ballots USING (number) WHERE key = ?"
        for key in ballot.copy_keys:
            if (original := self._database.value(query, key)) is not None:
                cause = f"it is a copy, in whole or in part, of ballot {quote(original)}"
                raise BallotError("copied-ballot", cause, "", ballot.id)

    def _require_chained(self, ballot: EncryptedBallot) -> None:
        """The verifier's rule, applied while a break can still be kept out of the record."""
        if self.starts_chains(ballot.code_seed):
            return
        if not self.has_code(ballot.code_seed):
            cause = "the ballot or device that its code follows is not in the box"
            raise BallotError("ballot-chain", cause, "", ballot.id)
        if self.has_follower(ballot.code_seed):
            cause = "another ballot already follows the one that its code follows"
            raise BallotError("ballot-chain", cause, "", ballot.id)

    @cached_property
    def _most_challenged(self) -> int:
        longest = max(
            sum(len(contest.selections) for contest in style.contests)
            for style in self._election.scheme.manifest.styles.values()
        )
        allowed = self._election.certificate.charter.terms.most_challenged
        return min(allowed, limits.MAX_CHALLENGED_SELECTIONS // max(longest, 1))

    def _may_challenge(self) -> bool:
        query = "SELECT count(*) FROM ballots WHERE state = ?"
        return bool(self._database.value(query, BallotState.CHALLENGED) < self._most_challenged)

    def _insert(
        self, ballot: EncryptedBallot, state: BallotState, source: str, nonce: bytes
    ) -> None:
        run = self._database.run
        fields = ballot.id, ballot.code, ballot.code_seed, state, source, nonce or None
        number = run("INSERT INTO ballots VALUES (NULL, ?, ?, ?, ?, ?, ?)", *fields).lastrowid
        run("INSERT INTO ballot_data VALUES (?, ?)", number, ballot.data)
        for key in ballot.copy_keys:
            run("INSERT INTO copy_keys VALUES (?, ?)", key, number)
