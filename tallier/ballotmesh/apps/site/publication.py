"""Puts the records in a folder for the public: the very bytes that were verified."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ballotmesh.apps.site.checking import README_NAME, readme
from ballotmesh.apps.site.pages import (
    CSV_NAME,
    INDEX_NAME,
    RecordPaths,
    blt_path,
    record_paths,
    write_site,
)
from ballotmesh.apps.site.spreadsheet import results_csv
from ballotmesh.counting.blt_writing import blt_lines
from ballotmesh.record.packing import copying_record
from ballotmesh.record.report import Report
from ballotmesh.record.totals_only import is_among_totals, marker_file
from ballotmesh.record.verifier import verify_record
from ballotmesh.roles.officer.count.decrypting import write_record
from ballotmesh.roles.officer.count.proceedings import Proceedings, proceedings_of
from ballotmesh.roles.officer.count.results import Results
from ballotmesh.roles.officer.election import Election, Phase
from ballotmesh.roles.officer.file_names import RECORD_NAME, poll_directory
from ballotmesh.roles.officer.meeting import Meeting
from ballotmesh.roles.officer.verifier_address import address_of
from ballotmesh.suites.registry import format_for
from ballotmesh.support import system
from ballotmesh.support.documents import Document
from ballotmesh.support.errors import BallotmeshError, InputError, OutOfTurnError
from ballotmesh.support.files import discard, locked, write_durably
from ballotmesh.support.fingerprints import fingerprint_text
from ballotmesh.support.progress import Progress, unwatched

DEFAULT_NAME = "published"
_CLAIM_NAME = "publication.json"
_LOCK_NAME = ".publishing"
_DRAFT_NAME = ".unfinished-publication"


@dataclass(frozen=True)
class Publication:
    folder: Path
    # Sentences for the officer.
    notices: Sequence[str]
    # Of each counted poll, by rising number. A lone election has one.
    records: Mapping[int, RecordPaths]
    # Empty if the officer has given none.
    verifier_address: str
    # Of the ranked contests.
    blt_files: Sequence[Path] = ()

    @property
    def index(self) -> Path:
        return self.folder / INDEX_NAME

    @property
    def record(self) -> Path:
        """The last poll's."""
        return self.folder / self.records[max(self.records)].folder

    @property
    def record_zip(self) -> Path:
        return self.folder / self.records[max(self.records)].zip

    @property
    def results_csv(self) -> Path:
        return self.folder / CSV_NAME


@dataclass(frozen=True)
class _Contents:
    totals_only: bool
    verifier_address: str


def publish(
    source: Election | Meeting,
    out: Path | None = None,
    progress: Progress = unwatched,
    *,
    totals_only: bool = False,
) -> Publication:
    """Publishing again replaces what was published, and leaves any other files in `out` alone."""
    proceedings = _publishable(source, totals_only)
    contents = _Contents(totals_only, address_of(source.folder))
    folder, notices = out or source.folder / DEFAULT_NAME, list[str]()
    claim = _Claim(fingerprint_text(proceedings.counted[0][0].certificate.pinned_fingerprint))
    busy = f"{source.folder}: another ballotmesh command is publishing it. Let that one finish."
    with locked(source.folder / _LOCK_NAME, busy):
        _require_free(folder, claim, proceedings)
        with _drafting(folder) as draft:
            reports = {
                election.number: _add_record(election, results, draft, contents, progress, notices)
                for election, results in proceedings.counted
            }
            progress("Writing the site", 0, 0)
            (draft / CSV_NAME).write_bytes(results_csv(proceedings))
            rankings = [
                name
                for election, _ in proceedings.counted
                for name in _write_rankings(draft, election, reports[election.number])
            ]
            write_site(draft, proceedings, reports, totals_only, contents.verifier_address)
            write_durably(folder / _CLAIM_NAME, claim.to_bytes())
            _move_contents(draft, folder)
    if totals_only:
        kept = ", ".join(str(election.files / RECORD_NAME) for election, _ in proceedings.counted)
        notices.append(f"The ballots are left out. Keep {kept} for the observers.")
    if pending := ", ".join(str(poll.number) for poll in proceedings.polls if poll.is_pending):
        notices.append(f"Polls listed as not counted yet: {pending}. Publish again once they are.")
    records = {election.number: record_paths(election) for election, _ in proceedings.counted}
    blt_files = [folder / name for name in rankings]
    return Publication(folder, notices, records, contents.verifier_address, blt_files)


def _write_rankings(draft: Path, election: Election, report: Report) -> Iterator[str]:
    """Gives each BLT file's name. They are made from what the verifier read."""
    for place, outcome in enumerate(report.outcomes, 1):
        if outcome.contest.is_ranked:
            name = blt_path(election, place)
            with (draft / name).open("w", encoding="utf-8", newline="\n") as file:
                file.writelines(f"{line}\n" for line in blt_lines(outcome))
            yield name


def _publishable(source: Election | Meeting, totals_only: bool) -> Proceedings:
    if isinstance(source, Election):
        if not source.is_lone:
            raise ValueError("a poll is published with its whole meeting")
        source.require("publish", Phase.COUNTED)
    proceedings = proceedings_of(source)
    if not proceedings.counted:
        raise OutOfTurnError("cannot publish: no poll has been counted", source.folder)
    charter = proceedings.counted[0][0].charter
    if totals_only and not format_for(charter.suite).totals_names:
        suite = charter.terms.suite
        raise InputError(f"a record of the {suite} suite cannot be verified without its ballots")
    return proceedings


def _add_record(
    election: Election,
    results: Results,
    draft: Path,
    contents: _Contents,
    progress: Progress,
    notices: list[str],
) -> Report:
    """A record that fails is written afresh from the database, and has one more chance."""
    poll = "" if election.is_lone else f"Poll {election.number}: "

    def attempt(*, afresh: bool) -> Report:
        with _blaming_the_record():
            record = write_record(election, progress, afresh=afresh)
        discard(draft / record_paths(election).folder)
        with election.exclusively():
            return _copy_verified(election, record, results, draft, contents, progress)

    try:
        return attempt(afresh=False)
    except _UnsoundRecordError as error:
        damage = f"The record's files were damaged, and have been written afresh ({error})."
        notices.append(poll + damage)
    try:
        return attempt(afresh=True)
    except _UnsoundRecordError as error:
        raise BallotmeshError(f"{poll.lower()}{error}") from None


class _UnsoundRecordError(BallotmeshError):
    pass


@contextmanager
def _blaming_the_record() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise _UnsoundRecordError(str(error)) from None


@contextmanager
def _drafting(out: Path) -> Iterator[Path]:
    """The draft is inside `out`, so that its files can be moved into place."""
    draft, is_new = out / _DRAFT_NAME, not out.exists()
    out.mkdir(parents=True, exist_ok=True)
    discard(draft)
    try:
        yield draft
    finally:
        discard(draft)
        if is_new and not any(out.iterdir()):
            out.rmdir()


def _copy_verified(
    election: Election,
    record: Path,
    results: Results,
    draft: Path,
    contents: _Contents,
    progress: Progress,
) -> Report:
    """The copy is made from the verifier's own reading, so only its read-me was not checked."""
    record_format = format_for(election.charter.suite)
    key = fingerprint_text(election.certificate.key_fingerprint)
    paths, required = record_paths(election), record_format.required_folders
    with copying_record(draft / paths.folder, draft / paths.zip, required) as (copy, pack):

        def copy_if_public(name: str, data: bytes) -> None:
            if not contents.totals_only or is_among_totals(name, record_format):
                copy(name, data)

        with _blaming_the_record():
            report = verify_record(record, expect=key, progress=progress, copier=copy_if_public)
        _require_agreement(report, election, results)
        if contents.totals_only:
            copy(*marker_file())
        advice = readme(
            election, report, paths.zip, contents.totals_only, contents.verifier_address
        )
        pack(README_NAME, advice)
    return report


def _require_agreement(report: Report, election: Election, results: Results) -> None:
    if report.unchecked:
        raise _UnsoundRecordError("the record has no ballots")
    if report.facts is None:
        raise _UnsoundRecordError(f"the record does not verify: {report.problems[0]}")
    if report.facts.fingerprint != election.box_fingerprint:
        raise _UnsoundRecordError("the record's ballots are not those of the closed box")
    if report.totals != results.totals:
        raise _UnsoundRecordError("the record's totals are not those of the count")
    if tuple(report.outcomes) != results.contests:
        raise _UnsoundRecordError("the record's outcomes are not those of the count")


@dataclass(frozen=True)
class _Claim(Document):
    KIND = "publication"
    # For a meeting, its panel's.
    key_fingerprint: str


def _require_free(out: Path, claim: _Claim, proceedings: Proceedings) -> None:
    records = [election.files / RECORD_NAME for election, _ in proceedings.counted]
    if any(out.resolve().is_relative_to(record.resolve()) for record in records):
        raise InputError("is inside the record. Choose another folder.", out)
    if out.exists() and not out.is_dir():
        raise InputError("is a file, and publishing needs a folder", out)
    if (out / _CLAIM_NAME).is_file():
        if (out / _CLAIM_NAME).read_bytes() != claim.to_bytes():
            raise InputError("holds another election's publication. Choose a new folder.", out)
        _require_no_result_lost(out, proceedings)
    elif out.exists() and any(not entry.name.startswith(".") for entry in out.iterdir()):
        raise InputError("holds other files, which might be lost. Choose a new folder.", out)


def _require_no_result_lost(out: Path, proceedings: Proceedings) -> None:
    """A folder that was restored from a backup may know less than its site."""
    counted = {poll_directory(election.number) for election, _ in proceedings.counted}
    for record in sorted(out.glob(f"poll-*/{RECORD_NAME}-*.zip")):
        if record.parent.name not in counted:
            raise InputError(
                f"holds the result of {record.parent.name}, which the meeting's folder lacks. Keep "
                "this publication as it is, and choose a new folder.",
                out,
            )


def _move_contents(draft: Path, out: Path) -> None:
    """The front page goes last, so that all it links to is there."""
    for entry in sorted(draft.iterdir(), key=lambda entry: entry.name == INDEX_NAME):
        if entry.is_dir():
            discard(out / entry.name)
        system.move(entry, out / entry.name)
