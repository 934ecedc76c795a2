"""Decides which rows of a plaintext file are new, and enters them in a batch."""

import re
import secrets
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ballotmesh.roles.officer.election import Election
from ballotmesh.roles.officer.intake.survey import Survey
from ballotmesh.store.election.batches import Batch, BatchFile, Label
from ballotmesh.support.errors import InputError
from ballotmesh.support.spelling import quote

NEW_BATCH_FLAG = "--new-batch"
REMEDIES = (
    "A sheet that you cast before, with the same votes: leave it out.",
    "One that you have mended: withdraw its batch, and cast this in its place.",
    "One with some new rows: cast just those, from a file of their own.",
)
_BATCHES_NAMED = 5
# A match that is likelier than this may be between two different sheets.
_MOST_CHANCE = 1e-3
# Fewer rows than this are too often alike to be taken for a renumbered sheet.
_FEWEST_RENUMBERED = 3


class DoubtError(InputError):
    """Only the officer can tell whether a file's ballots are in the box already."""

    def __init__(self, doubt: str, source: str) -> None:
        lines = (
            f"{doubt} Nothing was cast, because votes could count twice.",
            *(f"  {remedy}" for remedy in REMEDIES),
            f"  A different batch, with no ballot that is in the box: give {NEW_BATCH_FLAG}.",
            "`ballotmesh status` lists the batches, and `ballotmesh withdraw` withdraws one.",
        )
        super().__init__("\n".join(lines), source)
        self.doubt = doubt


class Destination(NamedTuple):
    batch: Batch
    ballot_id: str


@dataclass(frozen=True)
class Placement:
    destinations: dict[Label, Destination]
    # Those whose rows the file repeats.
    repeats: list[Batch]
    # The one that its other rows go into.
    batch: Batch | None


class Placer:
    """For one file. Use it in a transaction."""

    def __init__(self, election: Election, survey: Survey, path: Path, modified_ns: int) -> None:
        self._box, self._batches = election.store.box, election.store.batches
        self._imports = election.store.imports
        self._survey = survey
        # The same however the file was named, and storable though a name need not be Unicode.
        self._path = str(path.resolve()).encode(errors="backslashreplace").decode()
        self._modified_ns = modified_ns
        self._has_roll = election.has_registrar
        self._load()

    def _load(self) -> None:
        self._standing, self._files = self._batches.standing(), self._batches.files()
        self._shared = self._batches.rows_with(self._survey.rows)

    def place(self, *, new_batch: bool, is_alone: bool) -> Placement:
        """Raises DoubtError. With `new_batch`, the officer has said that every row is new."""
        self._recognise_unchanged_file()
        repeats = list(filter(self._is_repeated, self._standing))
        if new_batch:
            repeats = self._despite_flag(repeats, is_alone)
        else:
            self._require_no_coincidence(repeats)
        # The batch that a file extends is the one that it has most of.
        repeats.sort(key=lambda b: (len(self._shared[b.number]), self._has_path(b)), reverse=True)
        destinations = {
            label: Destination(batch, ballot_id)
            for batch in reversed(repeats)
            for label, ballot_id in self._shared[batch.number].items()
        }
        fresh = [label for label in self._survey.rows if label not in destinations]
        if not fresh:
            return Placement(destinations, repeats, None)
        if not new_batch:
            self._require_new_ids(fresh, repeats, destinations)
            self._require_new_marks(fresh, repeats)
            self._require_not_renumbered_or_withdrawn(fresh, repeats)
        # The new rows of a file that merges several batches belong to none of them.
        extended = (b for b in repeats if len(self._shared[b.number]) == len(destinations))
        batch = next(filter(self._is_all_here, extended), None)
        batch = batch or self._batches.create(self._survey.name, declared_new=new_batch)
        ids = {label: self._free_id(label) for label in fresh}
        self._imports.reopen(batch.source, self._survey.name)
        self._enter(batch, ids)
        destinations |= {label: Destination(batch, ballot_id) for label, ballot_id in ids.items()}
        return Placement(destinations, repeats, batch)

    def _recognise_unchanged_file(self) -> None:
        """Gives digests to a batch that has none under this folder's key, if this is its file."""
        survey = self._survey
        for batch in self._standing:
            files = self._files[batch.number]
            if not files and batch.source == survey.migrated_source:
                self._enter(batch, {label: seen.ballot_id for label, seen in survey.rows.items()})
                for seen in survey.rows.values():
                    if self._box.source_of(seen.ballot_id):
                        self._batches.count_over_votes(batch.source, seen.over_voted)
                self._load()
            elif {file.key_id for file in filter(self._is_this, files)} - {survey.key_id}:
                if not self._is_repeated(batch):
                    self._batches.add_file(batch, self._file(batch, self._shared[batch.number]))
                    self._load()

    def _is_this(self, file: BatchFile) -> bool:
        return file[:3] == (self._path, self._modified_ns, len(self._survey.rows))

    def _has_path(self, batch: Batch) -> bool:
        return any(file.path == self._path for file in self._files[batch.number])

    def _is_repeated(self, batch: Batch) -> bool:
        """Whether the file has all of the batch, as it is now or was before it grew."""
        shared = self._shared[batch.number]
        return bool(shared) and self._survey.rows_digest(batch.source, shared) in (
            file.rows_digest for file in self._files[batch.number]
        )

    def _is_all_here(self, batch: Batch) -> bool:
        return len(self._shared[batch.number]) == self._batches.row_count(batch)

    def _despite_flag(self, repeats: Sequence[Batch], is_alone: bool) -> list[Batch]:
        """Those that were cast from this very file, which is never a further batch."""
        same = [b for b in repeats if any(map(self._is_this, self._files[b.number]))]
        for batch in () if same else repeats:
            if self._has_path(batch) and (batch.declared_new or not batch.finished):
                cause = (
                    f"has been saved again since it was cast as {batch}, whose rows it still has. "
                    f"To add only its new rows, leave out {NEW_BATCH_FLAG}. If it is yet another "
                    "batch, give the file another name."
                )
                raise InputError(cause, self._survey.name)
            if not is_alone:
                cause = (
                    f"has the rows of {batch}, so nothing was cast. Leave it out or, if it is a "
                    f"different batch all the same, cast it by itself with {NEW_BATCH_FLAG}."
                )
                raise InputError(cause, self._survey.name)
        return same

    def _require_no_coincidence(self, repeats: Sequence[Batch]) -> None:
        """A few bare rows under an unrelated name do not show that it is the same sheet."""
        survey = self._survey
        if any(map(self._has_related_name, repeats)):
            return
        for batch in sorted(repeats, key=lambda batch: -len(self._shared[batch.number]))[:1]:
            shared = self._shared[batch.number]
            if all(map(survey.is_bare, shared)) and survey.chance_of(shared) > _MOST_CHANCE:
                raise self._doubt(f"it begins with the rows of {batch}, which may be chance.", [])

    def _has_related_name(self, batch: Batch) -> bool:
        """As "paper (1).csv" is to "paper.csv", and "table10.csv" is not to "table1.csv"."""
        stems = (re.escape(Path(file.path).stem) for file in self._files[batch.number])
        return any(re.match(rf"{stem}(?!\d)", Path(self._path).stem) for stem in stems)

    def _require_new_ids(
        self, fresh: Sequence[Label], repeats: Sequence[Batch], known: Collection[Label]
    ) -> None:
        for batch in self._standing:
            ids = [label for label in self._shared[batch.number] if isinstance(label, str)]
            # One that has an id in common with a repeated batch was declared to be another.
            if ids and batch not in repeats and not any(label in known for label in ids):
                example = quote(self._survey.rows[ids[0]].ballot_id)
                raise self._doubt(
                    f"{batch} has a ballot with the id {example} too, and this file is not known "
                    "to repeat that batch.",
                    [batch],
                )
        sources = {None, *(batch.source for batch in self._batches.all())}
        for label in fresh:
            ballot_id = self._survey.rows[label].ballot_id
            if isinstance(label, str) and self._box.source_of(ballot_id) not in sources:
                doubt = f"the box has a ballot with the id {quote(ballot_id)} from elsewhere."
                raise self._doubt(doubt, [])

    def _require_new_marks(self, fresh: Sequence[Label], repeats: Sequence[Batch]) -> None:
        """Where either lacks ids, nothing shows that a file and a batch hold different ballots."""
        alike = [batch for batch in self._standing if batch.lacks_ids or self._survey.lacks_ids]
        if alike and not repeats:
            named = ", ".join(map(str, alike[-_BATCHES_NAMED:]))
            more = " and others" if len(alike) > _BATCHES_NAMED else ""
            doubt = f"its ballots may be those of {named}{more}, and no ids tell them apart."
            raise self._doubt(doubt, alike)
        for batch in alike:
            may_be_copy = self._is_pasted_again if batch == repeats[0] else self._may_be_among
            if may_be_copy(batch, fresh):
                cause = (
                    f"repeats {repeats[0]}, and its further rows may be those of {batch}. Nothing "
                    "was cast. Put only the new ballots in a file of their own, and cast that "
                    f"with {NEW_BATCH_FLAG}."
                )
                raise InputError(cause, self._survey.name)

    def _is_pasted_again(self, batch: Batch, fresh: Sequence[Label]) -> bool:
        rows, shared = self._survey.rows, self._shared[batch.number]
        first = [seen.marks for label, seen in rows.items() if label in shared]
        second = [rows[label].marks for label in fresh[: len(first)] if self._survey.is_bare(label)]
        return len(first) > 1 and first == second

    def _may_be_among(self, batch: Batch, fresh: Sequence[Label]) -> bool:
        if not (files := self._comparable_files(batch)):
            return batch.ballots <= len(fresh)
        return any(self._has_marks(batch, file, fresh) for file in files)

    def _has_marks(self, batch: Batch, file: BatchFile, labels: Sequence[Label]) -> bool:
        return any(
            file.marks_digest
            in self._survey.run_digests(batch.source, labels, file.rows, ordered=ordered)
            for ordered in (True, False)
        )

    def _require_not_renumbered_or_withdrawn(
        self, fresh: Sequence[Label], repeats: Sequence[Batch]
    ) -> None:
        for batch in self._batches.all():
            for file in () if batch in repeats else self._comparable_files(batch):
                if not self._has_marks(batch, file, fresh[: file.rows]):
                    continue
                if batch.withdrawn and file.rows == len(fresh):
                    raise self._doubt(f"it has the same votes as {batch}.", [])
                if not batch.withdrawn and file.rows >= _FEWEST_RENUMBERED:
                    raise self._doubt(f"it has the votes of {batch}, under other ids.", [])

    def _comparable_files(self, batch: Batch) -> list[BatchFile]:
        return [file for file in self._files[batch.number] if file.key_id == self._survey.key_id]

    def _doubt(self, doubt: str, batches: Sequence[Batch]) -> DoubtError:
        if not all(map(self._comparable_files, batches)):
            doubt += (
                " Of what was cast before a restore or an upgrade, only the very same file is "
                "recognised, and not always that."
            )
        return DoubtError(doubt, self._survey.name)

    def _free_id(self, label: Label) -> str:
        """Ids are published, so one that is made up says nothing of its row.

        Beside a roll each is made up, since a given one may be the number of its member.
        """
        given = self._survey.rows[label].ballot_id
        if isinstance(label, str) and not (self._has_roll or self._batches.is_taken(given)):
            return given
        return f"ballot-{secrets.token_hex(12)}"

    def _enter(self, batch: Batch, ids: dict[Label, str]) -> None:
        survey = self._survey
        self._batches.add_rows(batch, ids, survey.lacks_ids)
        rows = self._batches.rows_with(survey.rows)[batch.number]
        self._batches.add_file(batch, self._file(batch, rows))

    def _file(self, batch: Batch, labels: Collection[Label]) -> BatchFile:
        survey, count = self._survey, len(self._survey.rows)
        rows_digest = survey.rows_digest(batch.source, labels)
        # Rows without ids must be recognised even when they have been sorted.
        [marks_digest] = survey.run_digests(
            batch.source, list(survey.rows), count, ordered=not survey.lacks_ids
        )
        return BatchFile(
            self._path, self._modified_ns, count, survey.key_id, rows_digest, marks_digest
        )
