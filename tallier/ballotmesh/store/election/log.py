"""A poll's log. Ballots, claims and amendments are in their own tables, and are not copied."""

# mypy: no-warn-return-any

import json
import secrets
import time
from collections.abc import Iterator

from ballotmesh.protocol.log import START, Entry, Item, Kind, Point
from ballotmesh.protocol.roll.claims import Claim
from ballotmesh.store.election.scope import PollScope
from ballotmesh.suites import Device

_POINT = "SELECT position, digest, era, link FROM log WHERE poll = ?1"
_ERAS_DRAWN = 60_000
IS_BALLOT = "kind IN ('remote', 'booth', 'paper')"


class LogTables(PollScope):
    def append(self, entry: Entry, at: float | None = None) -> Point:
        """Call it in the transaction that stores what the entry stands for."""
        point = self.last().after(entry)
        fields = entry.kind, entry.subject, entry.number, entry.content
        statement = "INSERT INTO log VALUES (?1, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL)"
        self._run(statement, *point, *fields, int(time.time() if at is None else at))
        return point

    def append_break(self, after_era: int = 0) -> Point:
        """It is later than every era that is known, even if this computer's clock is behind.

        It is then drawn, or two restores of one backup would sign two logs in one era.
        """
        known, era = max(self.last().era, after_era), time.time_ns() // 10**6
        if era <= known:
            era = known + 1 + secrets.randbelow(_ERAS_DRAWN)
        return self.append(Entry(Kind.BREAK, number=era))

    def break_after(self, position: int, after_era: int) -> None:
        """The entries after that position follow the new break, which stands for any among them."""
        query = """
            SELECT at, kind, subject, number, content FROM log
            WHERE poll = ?1 AND position > ?2 AND kind != 'break' ORDER BY position"""
        rows, era = list(self._rows(query, position)), max(after_era, self.last().era)
        self.cut(position)
        self.append_break(era)
        for at, kind, *rest in rows:
            self.append(Entry(Kind(kind), *rest), at)

    def cut(self, position: int) -> None:
        """Forgets the entries after it, for a restored folder that is given the true ones."""
        self._run("DELETE FROM log WHERE poll = ?1 AND position > ?2", position)

    def last(self) -> Point:
        row = self._row(f"{_POINT} ORDER BY position DESC LIMIT 1")
        return Point(*row) if row else START

    def point_at(self, position: int) -> Point | None:
        row = self._row(f"{_POINT} AND position = ?2", position)
        return Point(*row) if row else None if position else START

    def point_of(self, code: bytes) -> Point | None:
        """Of the ballot with that code."""
        query = f"""
            SELECT position, digest, era, link FROM log INDEXED BY log_by_subject
            WHERE poll = ?1 AND subject = ?2 AND {IS_BALLOT}"""
        row = self._row(query, code)
        return Point(*row) if row else None

    def breaks(self) -> list[Point]:
        query = """
            SELECT position, digest, era, link FROM log INDEXED BY log_breaks
            WHERE poll = ?1 AND kind = 'break' ORDER BY position"""
        return [Point(*row) for row in self._rows(query)]

    def roll_entries(self) -> int:
        """How many of the roll's it has, with the heading. 0 until the log has begun."""
        query = """
            SELECT number + 1 FROM log INDEXED BY log_amendments WHERE poll = ?1 AND kind = 'roll'
            ORDER BY number DESC LIMIT 1"""
        return self._value(query) or 0

    def entries(self, after: int = 0) -> Iterator[Entry]:
        query = """
            SELECT kind, subject, number, content FROM log WHERE poll = ?1 AND position > ?2
            ORDER BY position"""
        return (Entry(Kind(kind), *rest) for kind, *rest in self._rows(query, after))

    def items(self, after: int, most: int, most_bytes: int) -> list[Item]:
        """It ends with the one that passes `most_bytes` of data."""
        query = f"""
            SELECT kind, subject, log.number, content, at, ifnull(data, roll_entries.line),
                claims.line, description
            FROM log
            LEFT JOIN ballots ON {IS_BALLOT} AND ballots.poll = ?1 AND ballots.code = subject
            LEFT JOIN ballot_data ON ballot_data.number = ballots.number
            LEFT JOIN claims ON kind = 'remote' AND claims.poll = ?1 AND claims.code = subject
            LEFT JOIN devices ON kind != 'remote' AND devices.poll = ?1
                AND first_code_seed = code_seed
            LEFT JOIN roll_entries ON kind = 'roll' AND roll_entries.number = log.number
            WHERE log.poll = ?1 AND position > ?2 ORDER BY position LIMIT ?3"""
        items = []
        for kind, *fields, at, data, claim, device in self._rows(query, after, most):
            claim, device = claim and Claim.from_line(claim), device and json.loads(device)
            entry = Entry(Kind(kind), *fields)
            items.append(Item(entry, at, data or b"", claim, device and Device(**device)))
            if (most_bytes := most_bytes - len(data or b"")) <= 0:
                break
        return items

    def keep_signature(self, position: int, signature: bytes) -> None:
        """A recovered folder has another key than the one that signed its box's head."""
        statement = "UPDATE log SET signature = ?3 WHERE poll = ?1 AND position = ?2"
        self._run(statement, position, signature)

    def kept_signature(self, position: int) -> bytes | None:
        return self._value("SELECT signature FROM log WHERE poll = ?1 AND position = ?2", position)
