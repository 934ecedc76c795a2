"""Puts the record in a folder for the public: the very bytes that were verified."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ballotmesh.apps.site.pages import CSV_NAME, INDEX_NAME, ZIP_NAME, write_site
from ballotmesh.apps.site.spreadsheet import results_csv
from ballotmesh.record.packing import copying_record
from ballotmesh.record.report import Report
from ballotmesh.record.totals_only import marker_file, totals_names
from ballotmesh.record.verifier import verify_record
from ballotmesh.roles.officer.count.decrypting import RECORD_NAME, write_record
from ballotmesh.roles.officer.count.results import Results, results_of
from ballotmesh.roles.officer.election import Election, Phase
from ballotmesh.suites.registry import format_for
from ballotmesh.support.documents import Document
from ballotmesh.support.errors import BallotmeshError, InputError
from ballotmesh.support.files import discard, write_durably
from ballotmesh.support.fingerprints import fingerprint_text
from ballotmesh.support.progress import Progress, unwatched

DEFAULT_NAME = "published"
_CLAIM_NAME = "publication.json"
_DRAFT_NAME = ".unfinished-publication"


@dataclass(frozen=True)
class Publication:
    folder: Path
    # Sentences for the officer.
    notices: Sequence[str]

    @property
    def index(self) -> Path:
        return self.folder / INDEX_NAME

    @property
    def record(self) -> Path:
        return self.folder / RECORD_NAME

    @property
    def record_zip(self) -> Path:
        return self.folder / ZIP_NAME

    @property
    def results_csv(self) -> Path:
        return self.folder / CSV_NAME


def publish(
    election: Election,
    out: Path | None = None,
    progress: Progress = unwatched,
    *,
    totals_only: bool = False,
) -> Publication:
    """Publishing again replaces what was published, and leaves any other files in `out` alone."""
    election.require("publish", Phase.COUNTED)
    suite = election.charter.terms.suite
    if totals_only and not format_for(election.charter.suite).totals_names:
        raise InputError(f"a record of the {suite} suite cannot be verified without its ballots")
    folder = out or election.folder / DEFAULT_NAME
    _require_free(election, folder)
    results, notices = results_of(election), []

    def attempt(*, afresh: bool) -> None:
        with _blaming_the_record():
            record = write_record(election, progress, afresh=afresh)
        with election.exclusively(), _drafting(folder) as draft:
            report = _copy_verified(election, record, results, draft, totals_only, progress)
            progress("Writing the site", 0, 0)
            (draft / CSV_NAME).write_bytes(results_csv(results))
            write_site(draft, election, results, report, totals_only)
            write_durably(folder / _CLAIM_NAME, _claim(election))
            _move_contents(draft, folder)

    try:
        attempt(afresh=False)
    except _UnsoundRecordError as error:
        notices.append(f"The record's files were damaged, and have been written afresh ({error}).")
        attempt(afresh=True)
    if totals_only:
        record = election.folder / RECORD_NAME
        notices.append(f"The ballots are left out. Keep {record} for the observers.")
    return Publication(folder, notices)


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
    totals_only: bool,
    progress: Progress,
) -> Report:
    """The copy is made from the verifier's own reading, so it has no file that was not checked."""
    record_format = format_for(election.charter.suite)
    key = fingerprint_text(election.certificate.key_fingerprint)
    with copying_record(
        draft / RECORD_NAME, draft / ZIP_NAME, record_format.required_folders
    ) as copy:

        def copy_if_public(name: str, data: bytes) -> None:
            if not totals_only or name in totals_names(record_format):
                copy(name, data)

        with _blaming_the_record():
            report = verify_record(record, expect=key, progress=progress, copier=copy_if_public)
        if totals_only:
            copy(*marker_file())
    if report.unchecked:
        raise _UnsoundRecordError("the record has no ballots")
    if report.facts is None:
        raise _UnsoundRecordError(f"the record does not verify: {report.problems[0]}")
    if report.facts.fingerprint != election.box_fingerprint:
        raise _UnsoundRecordError("the record's ballots are not those of the closed box")
    if report.totals != results.totals:
        raise _UnsoundRecordError("the record's totals are not those of the count")
    return report


@dataclass(frozen=True)
class _Claim(Document):
    KIND = "publication"
    key_fingerprint: str


def _claim(election: Election) -> bytes:
    key = fingerprint_text(election.certificate.key_fingerprint)
    return _Claim(key).to_bytes()


def _require_free(election: Election, out: Path) -> None:
    if out.resolve().is_relative_to((election.folder / RECORD_NAME).resolve()):
        raise InputError("is inside the record. Choose another folder.", out)
    if out.exists() and not out.is_dir():
        raise InputError("is a file, and publishing needs a folder", out)
    if (out / _CLAIM_NAME).is_file():
        if (out / _CLAIM_NAME).read_bytes() != _claim(election):
            raise InputError("holds another election's publication. Choose a new folder.", out)
    elif out.exists() and any(not entry.name.startswith(".") for entry in out.iterdir()):
        raise InputError("holds other files, which might be lost. Choose a new folder.", out)


def _move_contents(draft: Path, out: Path) -> None:
    """The front page goes last, so that all it links to is there."""
    for entry in sorted(draft.iterdir(), key=lambda entry: entry.name == INDEX_NAME):
        if entry.is_dir():
            discard(out / entry.name)
        entry.replace(out / entry.name)
