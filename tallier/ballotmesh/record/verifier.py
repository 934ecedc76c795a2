"""Verifies a record, or a closed ballot box, in stages that each rely on the one before."""

from collections.abc import Iterable, Iterator
from contextlib import closing, nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path

from ballotmesh import limits
from ballotmesh.ballots import BallotScheme
from ballotmesh.ballots.workers import batches, even_batch_bytes
from ballotmesh.errors import InputError, reading
from ballotmesh.fingerprints import parse_fingerprint
from ballotmesh.manifest import parse_manifest
from ballotmesh.progress import Progress, unwatched
from ballotmesh.record import names
from ballotmesh.record.additions import (
    additions_note,
    breaks_note,
    check_additions,
    declared_breaks,
)
from ballotmesh.record.ballot_files import BallotFile, BallotFileChecker
from ballotmesh.record.box import Box
from ballotmesh.record.checkpoint import Checkpoint
from ballotmesh.record.ledger import Ledger, temporary_ledger
from ballotmesh.record.report import (
    BoxFacts,
    CheckError,
    Problem,
    Report,
    Totals,
    ballot_named,
    noting,
)
from ballotmesh.record.roll_audit import Outline, Outliner
from ballotmesh.record.runners import Runner, open_runner
from ballotmesh.record.source import RecordSource, open_record
from ballotmesh.record.standard.decryptions import DecryptedFile, DecryptionChecker
from ballotmesh.record.standard.files import fields_of, read_file
from ballotmesh.record.standard.keys import Keys, check_keys, read_device
from ballotmesh.record.standard.tallies import (
    check_coefficients,
    encrypted_tally_problems,
    max_tally_bytes,
)
from ballotmesh.roll.wording import roll_lines

_OUTLINE_BATCH_BYTES = 8 * limits.MIB


def verify_record(
    path: Path,
    *,
    closed_box: bool = False,
    expect: str | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    checkpoint: Path | None = None,
    progress: Progress = unwatched,
    look_for: bytes = b"",
) -> Report:
    """What is wrong with a record is in the report. InputError means it could not be judged.

    With `closed_box`, everything but the decryption is checked. `expect` is the fingerprint of the
    election's key. `look_for` is a ballot's code, whose state the report then gives.
    """
    if expect is not None:
        parse_fingerprint(expect)
    report = Report()
    with (
        reading(path),
        open_record(path) as source,
        temporary_ledger() as ledger,
        open_runner(jobs, cluster) as runner,
        noting(report.problems),
    ):
        _Verification(source, ledger, runner, checkpoint, progress, report).run(closed_box, expect)
        report.found = ledger.state_of(look_for)
    if len(report.problems) >= limits.MAX_PROBLEMS:
        del report.problems[limits.MAX_PROBLEMS :]
        report.notes.append(f"Checking stopped after {limits.MAX_PROBLEMS:,} problems.")
    return report


@dataclass
class _Verification:
    source: RecordSource
    ledger: Ledger
    runner: Runner
    checkpoint_path: Path | None
    progress: Progress
    report: Report

    def run(self, closed_box: bool, expect: str | None) -> None:
        report = self.report
        if not closed_box and not self.source.has(names.TALLY):
            detail = "it is missing; to audit a ballot box before the count, give --closed-box"
            report.problems.append(Problem("format", names.TALLY, detail))
            return
        self.progress("Checking the guardians' keys", 0, 0)
        manifest_bytes = self.source.read(names.MANIFEST, limits.MAX_MANIFEST_BYTES)
        manifest = parse_manifest(manifest_bytes, self.source.path / names.MANIFEST)
        keys = check_keys(self.source, manifest, report.problems)
        if keys is None:
            return
        report.scheme = keys.scheme

        box = self._check_ballots(keys.scheme)
        if report.problems:
            return
        self._note(encrypted_tally_problems(self.source, box.tally))
        self._note(self._chain_problems(keys.scheme))
        if report.problems:
            return
        facts = box.facts()

        totals = {} if closed_box else self._check_decryptions(keys, facts)
        if report.problems:
            return
        self._check_additions(keys.scheme, facts, closed_box, expect)
        if report.valid:
            report.facts, report.totals = facts, totals

    def _check_additions(
        self, scheme: BallotScheme, facts: BoxFacts, closed_box: bool, expect: str | None
    ) -> None:
        """The one place for Ballotmesh's own files. All that ElectionGuard defines has passed."""
        report = self.report
        outlines = partial(self._outlines, scheme, facts)
        report.additions = check_additions(self.source, scheme, facts, closed_box, expect, outlines)
        report.notes.append(additions_note(report.additions))
        if report.additions and report.additions.roll:
            report.notes += roll_lines(report.additions.roll)

    def _outlines(self, scheme: BallotScheme, facts: BoxFacts) -> Iterator[Outline]:
        """A second pass over the ballots, which only an election with a roll needs."""
        done, total = 0, facts.cast + facts.challenged + facts.withheld
        work = batches(self._ballot_data(scheme), len, _OUTLINE_BATCH_BYTES)
        for outlines in self.runner.map(Outliner(scheme), work):
            yield from outlines
            done += len(outlines)
            self.progress("Checking the voters", done, total)

    def _ballot_data(self, scheme: BallotScheme) -> Iterator[bytes]:
        for folder in (names.SUBMITTED_BALLOTS, names.WITHHELD_BALLOTS):
            for name, _ in self.ledger.files(folder):
                yield self.source.read(name, scheme.max_ballot_bytes)

    def _check_ballots(self, scheme: BallotScheme) -> Box:
        folders = (names.SUBMITTED_BALLOTS, names.WITHHELD_BALLOTS)
        count, size_bytes = map(sum, zip(*map(self._list, folders), strict=True))
        batch_bytes = even_batch_bytes(size_bytes, self.runner.width)
        listed = chain.from_iterable(map(self.ledger.files, folders))
        load = self.source.handle if self.runner.sees_our_files else self.source.read
        box, done = Box(scheme, self.ledger), 0
        path = self.checkpoint_path
        with closing(Checkpoint(path, scheme)) if path else nullcontext() as saved:

            def file_named(name: str) -> BallotFile:
                digest = saved.digest_of(name) if saved else None
                return BallotFile(name, load(name, scheme.max_ballot_bytes), digest)

            work = (
                [file_named(name) for name, _ in batch]
                for batch in batches(listed, lambda file: file[1], batch_bytes)
            )
            self.progress("Checking the ballots", 0, count)
            for checked in self.runner.map(BallotFileChecker(scheme), work):
                self._note(checked.problems + box.add(checked.bundle))
                if saved:
                    saved.save(checked.proven)
                done += len(checked.problems) + len(checked.proven)
                self.progress("Checking the ballots", done, count)
                if self._has_seen_enough:
                    break
        return box

    def _chain_problems(self, scheme: BallotScheme) -> Iterator[Problem]:
        self._list(names.DEVICES)
        for name, _ in self.ledger.files(names.DEVICES):
            self.ledger.add_device(scheme.first_code_seed(read_device(self.source, name)))
        breaks = self.report.chain_breaks = declared_breaks(self.source)
        if breaks:
            self.report.notes.append(breaks_note(len(breaks)))
        for code_seed in breaks:
            # Like a device, a declared break starts chains.
            self.ledger.add_device(code_seed)
        return self.ledger.chain_problems()

    def _check_decryptions(self, keys: Keys, facts: BoxFacts) -> Totals:
        checker = DecryptionChecker(keys, check_coefficients(self.source, keys))
        _, size_bytes = self._list(names.DECRYPTED_BALLOTS)
        batch_bytes = even_batch_bytes(size_bytes, self.runner.width)
        work = batches(self._decrypted_files(keys, facts), lambda file: len(file.data), batch_bytes)
        totals: Totals = {
            contest.id: dict.fromkeys((selection.id for selection in contest.selections), 0)
            for contest in keys.scheme.manifest.contests
        }
        done = 0
        self.progress("Checking the decryption", 0, 1 + facts.challenged)
        for findings in self.runner.map(checker, work):
            self._note(findings.problems)
            self._note(
                Problem("proof-nonce", where, "its proof reuses a nonce, which gives away the key")
                for commitment, challenge, where in findings.nonce_uses
                if not self.ledger.is_fresh_nonce(commitment, challenge)
            )
            for target, count in findings.counts:
                totals[target.contest_id][target.selection_id] = count
            done += findings.files
            self.progress("Checking the decryption", done, 1 + facts.challenged)
            if self._has_seen_enough:
                break
        return totals

    def _decrypted_files(self, keys: Keys, facts: BoxFacts) -> Iterator[DecryptedFile]:
        """The tally, and exactly one file for each challenged ballot."""
        max_bytes = max_tally_bytes(keys.scheme.manifest, len(keys.guardian_numbers))
        targets = [target for target in facts.targets if target.ballot_id is None]
        yield DecryptedFile(names.TALLY, read_file(self.source, names.TALLY, max_bytes), targets)
        awaited = {ballot.id for ballot in facts.challenged_ballots}
        for name, _ in self.ledger.files(names.DECRYPTED_BALLOTS):
            data = read_file(self.source, name, max_bytes)
            with fields_of(name, data) as fields:
                ballot_id = fields.text("object_id")
            if ballot_id not in awaited:
                detail = f"{name} decrypts it, but it is not a spoiled ballot, or is done twice"
                raise CheckError("challenged-ballots", ballot_named(ballot_id), detail)
            awaited.remove(ballot_id)
            yield DecryptedFile(name, data, self.ledger.challenged_data(ballot_id))
        if awaited:
            detail = "it is spoiled, but the record has no decryption of it"
            raise CheckError("challenged-ballots", ballot_named(min(awaited)), detail)

    def _list(self, folder: str) -> tuple[int, int]:
        most = limits.MAX_RECORD_FILES
        count, size_bytes = self.ledger.add_files(
            folder, islice(self.source.files_in(folder), most + 1)
        )
        if count > most:
            raise InputError(f"has more than the limit of {most:,} files", place=folder)
        return count, size_bytes

    def _note(self, problems: Iterable[Problem]) -> None:
        self.report.problems += islice(problems, limits.MAX_PROBLEMS)

    @property
    def _has_seen_enough(self) -> bool:
        return len(self.report.problems) >= limits.MAX_PROBLEMS
