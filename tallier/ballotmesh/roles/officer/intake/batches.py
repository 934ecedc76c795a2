"""The batches: which ballots in the box came from which plaintext file."""

import json
import secrets
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeAlias

from ballotmesh.roles.officer.election import Election, Phase
from ballotmesh.suites import BallotState
from ballotmesh.support.errors import InputError
from ballotmesh.support.spelling import quote

# A row's folded id, or else its number among the rows that have none.
Label: TypeAlias = str | int

WITHDRAWING = (
    "Its ballots will not be counted. The holders' audit and the public record will show that you "
    "withdrew them."
)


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


class Batches:
    def __init__(self, election: Election) -> None:
        self._election = election
        self._database = election.database

    def all(self) -> list[Batch]:
        query = """
            SELECT number, name, stored, finished, withdrawn, lacks_ids, declared_new, source
            FROM batches JOIN imports USING (source) ORDER BY number"""
        return [
            Batch(number, name, stored, bool(done), bool(gone), bool(lacks), bool(new), source)
            for number, name, stored, done, gone, lacks, new, source in self._database.rows(query)
        ]

    def standing(self) -> list[Batch]:
        return [batch for batch in self.all() if not batch.withdrawn]

    def named(self, text: str) -> Batch:
        """By its number, or by the name of a file that it was cast from."""
        batches, files = self.all(), self.files()
        found = [batch for batch in batches if str(batch.number) == text] or [
            batch
            for batch in self.standing()
            for path in {batch.name, *(file.path for file in files[batch.number])}
            if text == Path(path).name or Path(text).resolve() == Path(path).resolve()
        ]
        if len(set(found)) != 1:
            choices = "; ".join(map(str, dict.fromkeys(found or batches))) or "there is none"
            cause = "names several batches" if found else "names no batch of plaintext ballots"
            raise InputError(f"{quote(text)} {cause}. Give the number of one: {choices}.")
        return found[0]

    def withdraw(self, batch: Batch) -> None:
        """Its ballots stay in the box and the record, where they are withheld from the count."""
        run = self._database.run
        with self._election.exclusively(), self._database.transaction():
            self._election.require("withdraw a batch", Phase.VOTING)
            run("UPDATE ballots SET state = ? WHERE source = ?", BallotState.WITHHELD, batch.source)
            run("UPDATE batches SET withdrawn = 1 WHERE number = ?", batch.number)
            run("UPDATE imports SET finished = 1 WHERE source = ?", batch.source)
            run("DELETE FROM over_votes WHERE source = ?", batch.source)
            run("DELETE FROM batch_rows WHERE batch = ?", batch.number)
            run("DELETE FROM batch_files WHERE batch = ?", batch.number)

    def files(self) -> defaultdict[int, list[BatchFile]]:
        """By the number of their batch."""
        files = defaultdict(list)
        for number, *fields in self._database.rows("SELECT * FROM batch_files"):
            files[number].append(BatchFile(*fields))
        return files

    def rows_with(self, labels: Iterable[Label]) -> defaultdict[int, dict[Label, str]]:
        """By the number of their batch: the ids that rows with these labels have in the box."""
        query = """
            SELECT batch, label, ballot_id FROM batch_rows
            WHERE label IN (SELECT value FROM json_each(?))"""
        rows: defaultdict[int, dict[Label, str]] = defaultdict(dict)
        for number, label, ballot_id in self._database.rows(query, json.dumps(list(labels))):
            rows[number][label] = ballot_id
        return rows

    def row_count(self, batch: Batch) -> int:
        query = "SELECT count(*) FROM batch_rows WHERE batch = ?"
        return int(self._database.value(query, batch.number))

    def is_taken(self, ballot_id: str) -> bool:
        query = (
            "SELECT 1 FROM ballots WHERE id = ?1"
            " UNION SELECT 1 FROM batch_rows WHERE ballot_id = ?1"
        )
        return bool(self._database.value(query, ballot_id))

    def fold_labels(self, fold: Callable[[str], str]) -> None:
        """A migrated batch has its ids for labels, since SQL cannot fold them."""
        query = """
            SELECT ballot_id, label FROM batch_rows WHERE batch IN (
                SELECT number FROM batches EXCEPT SELECT batch FROM batch_files)"""
        for ballot_id, label in list(self._database.rows(query)):
            if (folded := fold(ballot_id)) != label:
                statement = "UPDATE batch_rows SET label = ? WHERE ballot_id = ?"
                self._database.run(statement, folded, ballot_id)

    def create(self, name: str, *, declared_new: bool) -> Batch:
        source = f"batch {secrets.token_hex(16)}"
        statement = "INSERT INTO batches (source, lacks_ids, declared_new) VALUES (?, 0, ?)"
        number = self._database.run(statement, source, declared_new).lastrowid or 0
        self._database.run("INSERT INTO imports VALUES (?, ?, 0)", source, name)
        return Batch(number, name, 0, False, False, False, declared_new, source)

    def reopen(self, batch: Batch, name: str) -> None:
        """It is unfinished until each of its rows has a ballot in the box."""
        statement = "UPDATE imports SET name = ?, finished = 0 WHERE source = ?"
        self._database.run(statement, name, batch.source)

    def add_rows(self, batch: Batch, ids: Mapping[Label, str], lacks_ids: bool) -> None:
        run = self._database.run
        for label, ballot_id in ids.items():
            run(
                "INSERT OR REPLACE INTO batch_rows VALUES (?, ?, ?)", ballot_id, batch.number, label
            )
        run("UPDATE batches SET lacks_ids = ? WHERE number = ?", lacks_ids, batch.number)

    def add_file(self, batch: Batch, file: BatchFile) -> None:
        statement = "INSERT INTO batch_files VALUES (?, ?, ?, ?, ?, ?, ?)"
        self._database.run(statement, batch.number, *file)

    def count_ballot(self, source: str, over_voted: Iterable[str]) -> None:
        """For a ballot that has just been stored, with the ids of its over-voted contests."""
        self._database.run("UPDATE batches SET stored = stored + 1 WHERE source = ?", source)
        self.count_over_votes(source, over_voted)

    def count_over_votes(self, source: str, contest_ids: Iterable[str]) -> None:
        statement = """
            INSERT INTO over_votes VALUES (?, ?, 1)
            ON CONFLICT (source, contest_id) DO UPDATE SET count = count + 1"""
        for contest_id in contest_ids:
            self._database.run(statement, source, contest_id)

    def finish_whole_ones(self) -> None:
        self._database.run("""
            UPDATE imports SET finished = 1 WHERE NOT finished AND source IN (
                SELECT source FROM batches WHERE number IN (SELECT batch FROM batch_files)
                AND stored = (SELECT count(*) FROM batch_rows WHERE batch = number))""")
