"""Verifies the record, and only then puts it in a folder for the public."""

import os
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ballotmesh.documents import document_bytes, write_durably
from ballotmesh.election import Election, Phase, Results, results_of, write_record
from ballotmesh.election.closing import discard
from ballotmesh.election.count import RECORD_NAME
from ballotmesh.errors import BallotmeshError, InputError
from ballotmesh.fingerprints import fingerprint_text
from ballotmesh.progress import Progress, unwatched
from ballotmesh.publishing.site import CSV_NAME, INDEX_NAME, ZIP_NAME, write_site
from ballotmesh.publishing.spreadsheet import results_csv
from ballotmesh.record import Report, verify_record
from ballotmesh.record.packing import pack_record
from ballotmesh.record.registry import LAYOUTS
from ballotmesh.record.totals_only import copy_totals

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
    if totals_only and not LAYOUTS[suite].totals_names:
        raise InputError(f"a record of the {suite} suite cannot be verified without its ballots")
    out = out or election.folder / DEFAULT_NAME
    _require_free(election, out)
    results, notices = results_of(election), []
    try:
        report = _verified(election, write_record(election, progress), results, progress)
    except (_UnsoundRecordError, InputError) as error:
        notices.append(f"The record's files were damaged, and have been written afresh ({error}).")
        record = write_record(election, progress, afresh=True)
        report = _verified(election, record, results, progress)

    with election.exclusively():
        out.mkdir(parents=True, exist_ok=True)
        write_durably(out / _CLAIM_NAME, _claim(election))
        draft = out / _DRAFT_NAME
        discard(draft)
        try:
            progress("Copying the record", 0, 0)
            record = election.folder / RECORD_NAME
            if totals_only:
                copy_totals(record, draft / RECORD_NAME, LAYOUTS[suite])
                notices.append(f"The ballots are left out. Keep {record} for the observers.")
            else:
                shutil.copytree(record, draft / RECORD_NAME, copy_function=_link)
            pack_record(draft / RECORD_NAME, draft / ZIP_NAME, progress)
            progress("Writing the site", 0, 0)
            (draft / CSV_NAME).write_bytes(results_csv(results))
            write_site(draft, election, results, report, totals_only)
            _move_contents(draft, out)
        finally:
            discard(draft)
    return Publication(out, notices)


class _UnsoundRecordError(BallotmeshError):
    pass


def _verified(election: Election, record: Path, results: Results, progress: Progress) -> Report:
    key = fingerprint_text(election.certificate.key_fingerprint)
    report = verify_record(record, expect=key, progress=progress)
    if report.facts is None:
        raise _UnsoundRecordError(f"the record does not verify: {report.problems[0]}")
    if report.facts.fingerprint != election.database.fact("box fingerprint"):
        raise _UnsoundRecordError("the record's ballots are not those of the closed box")
    if report.totals != results.totals:
        raise _UnsoundRecordError("the record's totals are not those of the count")
    return report


def _claim(election: Election) -> bytes:
    key = fingerprint_text(election.certificate.key_fingerprint)
    return document_bytes("publication", {"key_fingerprint": key})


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


def _link(source: str, target: str) -> None:
    """A record can take gigabytes, so it is copied only where it cannot be linked."""
    try:
        os.link(source, target)
    except OSError:
        shutil.copyfile(source, target)


def _move_contents(draft: Path, out: Path) -> None:
    """The front page goes last, so that all it links to is there."""
    for entry in sorted(draft.iterdir(), key=lambda entry: entry.name == INDEX_NAME):
        if entry.is_dir():
            discard(out / entry.name)
        entry.replace(out / entry.name)
