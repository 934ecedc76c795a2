"""The roll's chain, as it stands or as it stood at an earlier entry."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from ballotmesh.protocol.roll.entries import Amendment, Change, Enrolment, Heading, heading_in
from ballotmesh.protocol.roll.facts import RollFacts
from ballotmesh.protocol.roll.rules import EVERY_POLL, Closing, Credential, Grant, Roll
from ballotmesh.support import limits

Run = Callable[..., sqlite3.Cursor]
_GRANT = "SELECT entry, member, holder, slip FROM grants"


class RollChain(Roll):
    """`run` executes SQL where the roll's tables are. With `until`, the chain is only to read."""

    def __init__(self, run: Run, until: int = limits.MAX_AMENDMENTS) -> None:
        self._run, self._until = run, until

    def credential(self, key: bytes) -> Credential | None:
        return next(iter(self._credentials("key", key)), None)

    def credentials_of(self, member: bytes) -> list[Credential]:
        return self._credentials("member", member)

    def is_member(self, member: bytes) -> bool:
        """False once they are struck off."""
        return any(credential.is_valid for credential in self.credentials_of(member))

    def owner(self, member: bytes) -> Credential:
        """Their first credential, for their group and their weight."""
        return self._credentials("key", member)[0]

    def grant_to(self, holder: bytes, entry: int) -> Grant | None:
        """None unless that entry gave them a vote. Entry 0 gave each member their own."""
        grants = self._grants("entry = ?2", entry) if entry else [Grant(0, holder, holder)]
        return next((grant for grant in grants if grant.holder == holder), None)

    def grants_of(self, member: bytes) -> list[Grant]:
        """Every one that their vote has been held under, in order."""
        return [Grant(0, member, member), *self._grants("member = ?2", member)]

    def grant_of(self, member: bytes) -> Grant:
        return self.grants_of(member)[-1]

    def proxies_held(self, holder: bytes) -> list[Grant]:
        return self._grants("holder = ?2 AND slip AND ifnull(ended > ?1, 1)", holder)

    def most_proxies(self) -> int:
        query = "SELECT line FROM roll_entries WHERE change = 'proxy-cap' AND number <= ?1"
        return sum(Amendment.from_line(line).most_proxies for (line,) in self._rows(query))

    def is_on_paper(self, member: bytes, poll: int) -> bool:
        query = "SELECT 1 FROM check_ins WHERE poll = ? AND member = ? AND code IS NULL"
        return bool(self._run(query, poll, member).fetchall())

    def is_checked_in(self, member: bytes, poll: int) -> bool:
        query = "SELECT 1 FROM check_ins WHERE poll = ? AND member = ?"
        return bool(self._run(query, poll, member).fetchall())

    def is_claimed(self, code: bytes, poll: int) -> bool:
        """Whether a voter signed that ballot, or was checked in with it."""
        query = """
            SELECT 1 FROM check_ins WHERE poll = ?1 AND code = ?2
            UNION ALL SELECT 1 FROM claims WHERE poll = ?1 AND code = ?2"""
        return bool(self._run(query, poll, code).fetchall())

    def paper_weight(self, poll: int) -> int | None:
        query = """
            SELECT weight FROM check_ins CROSS JOIN credentials ON key = check_ins.member
            WHERE poll = ? AND code IS NULL LIMIT 1"""
        return next((weight for (weight,) in self._run(query, poll).fetchall()), None)

    def closing_of(self, poll: int) -> Closing | None:
        query = """
            SELECT entry, claims_digest, poll = ?3 FROM closings
            WHERE (poll = ?2 OR poll = ?3) AND entry <= ?1"""
        rows = self._rows(query, poll, EVERY_POLL)
        return min(map(Closing._make, rows), default=None)

    def closed_polls(self) -> list[int]:
        query = "SELECT poll FROM closings WHERE entry <= ?1 AND poll != ?2 ORDER BY poll"
        return [poll for (poll,) in self._rows(query, EVERY_POLL)]

    def entry_digest(self, number: int) -> bytes | None:
        query = "SELECT digest FROM roll_entries WHERE number = ?2 AND number <= ?1"
        return next((digest for (digest,) in self._rows(query, number)), None)

    def last_entry(self) -> tuple[int, bytes]:
        query = "SELECT number, digest FROM roll_entries WHERE number <= ?1 ORDER BY 1 DESC LIMIT 1"
        return next(iter(self._rows(query)), (0, b""))

    def lines(self, skipped: int = 0) -> Iterator[bytes]:
        """As the registrar's file has them, without the first `skipped` entries."""
        query = "SELECT line FROM roll_entries WHERE number BETWEEN ? AND ? ORDER BY number"
        if not skipped:
            yield from (line for (line,) in self._run(query, 0, 0))
            enrolments = self.first_credentials(self.weight_decimals is not None)
            yield from map(Enrolment.to_line, enrolments)
        yield from (line for (line,) in self._run(query, skipped or 1, self._until))

    def first_credentials(self, with_weights: bool) -> Iterator[Enrolment]:
        query = "SELECT key, style, weight * ? FROM credentials WHERE entry = 0 ORDER BY key"
        return (Enrolment(*row) for row in self._run(query, with_weights))

    def weights(self) -> Counter[tuple[str, int]]:
        """How many members have each group and weight."""
        query = """
            SELECT style, weight, count(*) FROM credentials
            WHERE entry <= ?1 AND (is_valid OR ended > ?1) GROUP BY 1, 2"""
        return Counter({(group, weight): count for group, weight, count in self._rows(query)})

    def facts(self) -> RollFacts | None:
        """Of the whole roll, with nothing of any poll."""
        if (digest := self.digest) is None:
            return None
        query = "SELECT change, count(*) FROM roll_entries WHERE number <= ?1 GROUP BY 1"
        changes = Counter(dict(self._rows(query)))
        members, weights = Counter[str](), Counter[str]()
        for (group, weight), count in self.weights().items():
            members[group] += count
            weights[group] += count * weight
        query = "SELECT count(*) FROM grants WHERE entry <= ?1 AND slip AND ifnull(ended > ?1, 1)"
        [(proxies,)] = self._rows(query)
        query = """
            SELECT digest FROM closings CROSS JOIN roll_entries ON number = entry
            WHERE entry <= ?1"""
        closing_points = frozenset(point for (point,) in self._rows(query))
        return RollFacts(
            digest,
            members,
            weights,
            members.total(),
            weights.total(),
            self.weight_decimals is not None,
            self.weight_decimals or 0,
            changes[Change.ADDITION],
            changes[Change.REVOCATION],
            changes[Change.REISSUE],
            proxies,
            self.most_proxies(),
            bool(changes[Change.SEAL]),
            closing_points,
        )

    def _heading(self) -> Heading | None:
        rows = self._run("SELECT line FROM roll_entries WHERE number = 0").fetchall()
        return heading_in(rows[0][0]) if rows else None

    def _weight_ever(self) -> int:
        query = "SELECT ifnull(sum(weight), 0) FROM credentials WHERE key = member"
        return int(self._run(query).fetchall()[0][0])

    def _add_entry(self, number: int, change: Change | None, digest: bytes, line: bytes) -> None:
        self._run("INSERT INTO roll_entries VALUES (?, ?, ?, ?)", number, change, digest, line)

    def _insert_credential(self, credential: Credential, entry: int) -> bool:
        key, group, member, _, weight = credential
        statement = "INSERT OR IGNORE INTO credentials VALUES (?, ?, ?, ?, 1, ?, 0)"
        return bool(self._run(statement, key, group, member, entry, weight).rowcount)

    def _invalidate(self, key: bytes, entry: int) -> None:
        self._run("UPDATE credentials SET is_valid = 0, ended = ? WHERE key = ?", entry, key)

    def _add_grant(self, entry: int, member: bytes, holder: bytes) -> None:
        self._run("UPDATE grants SET ended = ? WHERE member = ? AND ended IS NULL", entry, member)
        statement = """
            INSERT INTO grants SELECT ?1, ?2, ?3, (?2 != ?3) * (ifnull(max(slip), 0) + 1), NULL
            FROM grants WHERE holder = ?3"""
        self._run(statement, entry, member, holder)

    def _insert_check_in(
        self, entry: int, poll: int, member: bytes, holder: bytes, code: bytes
    ) -> bool:
        if self.is_claimed(code, poll):
            return False
        row = poll, entry, member, holder, code or None
        self._run("INSERT INTO check_ins VALUES (?, ?, ?, ?, ?)", *row)
        return True

    def _add_closing(self, poll: int, entry: int, claims_digest: bytes) -> None:
        self._run("INSERT INTO closings VALUES (?, ?, ?)", poll, entry, claims_digest)

    def _credentials(self, column: str, value: bytes) -> list[Credential]:
        query = f"""
            SELECT key, style, member, is_valid OR ended > ?1, weight FROM credentials
            WHERE {column} = ?2 AND entry <= ?1"""
        return [
            Credential(key, group, member, bool(is_valid), weight)
            for key, group, member, is_valid, weight in self._rows(query, value)
        ]

    def _grants(self, condition: str, value: object) -> list[Grant]:
        # The plus keeps SQLite from searching by entry.
        query = f"{_GRANT} WHERE {condition} AND +entry <= ?1"
        return sorted(map(Grant._make, self._rows(query, value)))

    def _rows(self, query: str, *values: object) -> list[Any]:
        """?1 is `until`, and the given values are ?2, ?3 and so on."""
        return self._run(query, self._until, *values).fetchall()
