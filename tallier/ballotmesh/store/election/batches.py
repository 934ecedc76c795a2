"""The batches: which ballots in the box came from which plaintext file."""

# mypy: no-warn-return-any

import json
import secrets
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple, TypeAlias

from ballotmesh.store.election.scope import PollScope
from ballotmesh.suites import BallotState

# A row's folded id, or else its number among the rows that have none.
Label: TypeAlias = str | int


@dataclass(frozen=True)
class Batch:
    number: int
    # Of the last file that added to it.
    name: str
    ballots: int
    finished: bool
    withdrawn: bool
    lacks_ids: bool
    # The officer said that it was like no other.
    declared_new: bool
    source: str

    def __str__(self) -> str:
        state = ", withdrawn" if self.withdrawn else "" if self.finished else ", unfinished"
        ballots = f"{self.ballots:,} ballot{'' if self.ballots == 1 else 's'}"
        return f"batch {self.number} ({self.name}, {ballots}{state})"


class BatchFile(NamedTuple):
    """A file as it was when it was cast. Only the batch key makes sense of the digests."""

    path: str
    modified_ns: int
    rows: int
    key_id: bytes
    rows_digest: bytes
    marks_digest: bytes


class BatchTables(PollScope):
    def create(self, name: str, *, declared_new: bool) -> Batch:
        source = f"batch {secrets.token_hex(16)}"
        number = self._value("SELECT count(*) + 1 FROM batches WHERE poll = ?1")
        statement = "INSERT INTO batches VALUES (?1, ?2, ?3, 0, 0, ?4, 0)"
        self._run(statement, number, source, declared_new)
        self._run("INSERT INTO imports VALUES (?1, ?2, ?3, 0)", source, name)
        return Batch(number, name, 0, False, False, False, declared_new, source)

    def all(self) -> list[Batch]:
        query = """
            SELECT batch, name, stored, finished, withdrawn, lacks_ids, declared_new, source
            FROM batches JOIN imports USING (poll, source) WHERE poll = ?1 ORDER BY batch"""
        return [
            Batch(number, name, stored, bool(done), bool(gone), bool(lacks), bool(new), source)
            for number, name, stored, done, gone, lacks, new, source in self._rows(query)
        ]

    def standing(self) -> list[Batch]:
        return [batch for batch in self.all() if not batch.withdrawn]

    def withdraw(self, batch: Batch) -> None:
        for change in (
            f"UPDATE ballots SET state = {BallotState.WITHHELD.value}",
            "UPDATE batches SET withdrawn = 1",
            "UPDATE imports SET finished = 1",
            "DELETE FROM over_votes",
        ):
            self._run(f"{change} WHERE poll = ?1 AND source = ?2", batch.source)
        self._run("DELETE FROM batch_rows WHERE poll = ?1 AND batch = ?2", batch.number)

    def withdrawn_codes(self) -> list[list[bytes]]:
        """For each withdrawn batch that has ballots."""
        query = """
            SELECT batch, code FROM ballots CROSS JOIN batches USING (poll, source)
            WHERE poll = ?1 AND state = ?2 AND withdrawn ORDER BY batch, code"""
        by_batch = groupby(self._rows(query, BallotState.WITHHELD), itemgetter(0))
        return [[code for _, code in rows] for _, rows in by_batch]

    def add_file(self, batch: Batch, file: BatchFile) -> None:
        self._run("INSERT INTO batch_files VALUES (?1, ?, ?, ?, ?, ?, ?, ?)", batch.number, *file)

    def files(self) -> defaultdict[int, list[BatchFile]]:
        """By the number of their batch."""
        files = defaultdict(list)
        for _, number, *fields in self._rows("SELECT * FROM batch_files WHERE poll = ?1"):
            files[number].append(BatchFile(*fields))
        return files

    def add_rows(self, batch: Batch, ids: Mapping[Label, str], lacks_ids: bool) -> None:
        for label, ballot_id in ids.items():
            statement = "INSERT OR REPLACE INTO batch_rows VALUES (?1, ?2, ?3, ?4)"
            self._run(statement, ballot_id, batch.number, label)
        statement = "UPDATE batches SET lacks_ids = ?3 WHERE poll = ?1 AND batch = ?2"
        self._run(statement, batch.number, lacks_ids)

    def rows_with(self, labels: Iterable[Label]) -> defaultdict[int, dict[Label, str]]:
        """By the number of their batch: the ids that rows with these labels have in the box."""
        query = """
            SELECT batch, label, ballot_id FROM batch_rows INDEXED BY batch_rows_by_label
            WHERE poll = ?1 AND label IN (SELECT value FROM json_each(?2))"""
        rows: defaultdict[int, dict[Label, str]] = defaultdict(dict)
        for number, label, ballot_id in self._rows(query, json.dumps(list(labels))):
            rows[number][label] = ballot_id
        return rows

    def row_count(self, batch: Batch) -> int:
        query = "SELECT count(*) FROM batch_rows WHERE poll = ?1 AND batch = ?2"
        return self._value(query, batch.number)

    def is_taken(self, ballot_id: str) -> bool:
        query = """
            SELECT 1 FROM ballots WHERE poll = ?1 AND id = ?2
            UNION SELECT 1 FROM batch_rows WHERE poll = ?1 AND ballot_id = ?2"""
        return bool(self._value(query, ballot_id))

    def fold_labels(self, fold: Callable[[str], str]) -> None:
        """A migrated batch has its ids for labels, since SQL cannot fold them."""
        query = """
            SELECT ballot_id, label FROM batch_rows INDEXED BY batch_rows_by_batch
            WHERE poll = ?1 AND batch IN (
                SELECT batch FROM batches WHERE poll = ?1
                EXCEPT SELECT batch FROM batch_files WHERE poll = ?1)"""
        for ballot_id, label in list(self._rows(query)):
            if (folded := fold(ballot_id)) != label:
                statement = "UPDATE batch_rows SET label = ?3 WHERE poll = ?1 AND ballot_id = ?2"
                self._run(statement, ballot_id, folded)

    def count_ballot(self, source: str, over_voted: Iterable[str]) -> None:
        """For a ballot that has just been stored, with the ids of its over-voted contests."""
        self._run("UPDATE batches SET stored = stored + 1 WHERE poll = ?1 AND source = ?2", source)
        self.count_over_votes(source, over_voted)

    def count_over_votes(self, source: str, contest_ids: Iterable[str]) -> None:
        statement = """
            INSERT INTO over_votes VALUES (?1, ?2, ?3, 1)
            ON CONFLICT DO UPDATE SET count = count + 1"""
        for contest_id in contest_ids:
            self._run(statement, source, contest_id)

    def over_votes(self) -> dict[str, int]:
        """By contest id: the plaintext ballots that count, and have too many marks there."""
        query = "SELECT contest_id, sum(count) FROM over_votes WHERE poll = ?1 GROUP BY contest_id"
        return dict(self._rows(query))

    def finish_whole_ones(self) -> None:
        """A batch is unfinished until each of its rows has a ballot in the box."""
        self._run("""
            UPDATE imports SET finished = 1 WHERE poll = ?1 AND NOT finished AND source IN (
                SELECT source FROM batches WHERE poll = ?1
                AND batch IN (SELECT batch FROM batch_files WHERE poll = ?1)
                AND stored = (
                    SELECT count(*) FROM batch_rows WHERE poll = ?1 AND batch = batches.batch))""")
