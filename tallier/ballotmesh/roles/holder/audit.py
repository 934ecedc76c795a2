"""Verifies a closed ballot box before its holder approves the count."""

import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ballotmesh.model.manifest import Contest, Manifest
from ballotmesh.protocol import Certificate, Request
from ballotmesh.protocol.roll.wording import exposure_lines
from ballotmesh.record.report import Report
from ballotmesh.record.verifier import verify_record
from ballotmesh.suites import BoxFacts
from ballotmesh.support.errors import BallotmeshError
from ballotmesh.support.progress import Progress, unwatched

_PROBLEMS_SHOWN = 5


@dataclass(frozen=True)
class Audit:
    manifest: Manifest
    certificate: Certificate
    facts: BoxFacts
    request: Request
    # All that voters challenged. `facts` has only those that the boards would decrypt.
    challenged: int
    withheld: int
    # The verifier's sentences: on withdrawn batches, breaks in the chains of codes, and the roll.
    notes: Sequence[str]
    # Sentences on the contests in which a rare weight, or the paper ballots, may show a vote.
    exposure: Sequence[str]

    @property
    def thin_contests(self) -> list[Contest]:
        """Those whose totals would say too much about too few voters."""
        fewest = self.certificate.charter.terms.fewest_ballots
        ballots = self.facts.ballots_in_contest
        return [c for c in self.manifest.contests if 0 < ballots[c.id] < fewest]


def is_ballot_box(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() == ".zip" or zipfile.is_zipfile(path)


def audit_box(
    path: Path, fingerprint: bytes, progress: Progress = unwatched, jobs: int | None = None
) -> Audit:
    """Verifies every ballot, and works out the request from them. Nothing is taken on trust.

    `fingerprint` is the key's or the panel's.
    """
    report = verify_record(
        path, closed_box=True, expect=fingerprint.hex(), jobs=jobs, progress=progress
    )
    if not (report.valid and report.scheme and report.facts and report.extensions):
        raise _failure(f"{path} fails the audit. Do not approve it.", report)
    extensions, manifest = report.extensions, report.scheme.manifest
    return Audit(
        manifest,
        extensions.certificate,
        report.facts,
        extensions.request,
        report.challenged,
        report.withheld,
        report.notes,
        exposure_lines(extensions.roll, manifest) if extensions.roll else (),
    )


def audit_record(
    path: Path, key_fingerprint: bytes, progress: Progress, jobs: int | None
) -> tuple[Report, Request]:
    report = verify_record(path, expect=key_fingerprint.hex(), jobs=jobs, progress=progress)
    if not (report.valid and report.extensions):
        raise _failure(f"{path} is no valid record, so your board keeps its key.", report)
    return report, report.extensions.request


def _failure(heading: str, report: Report) -> BallotmeshError:
    problems = (f"  {problem}" for problem in report.problems[:_PROBLEMS_SHOWN])
    return BallotmeshError("\n".join([heading, *problems]))
