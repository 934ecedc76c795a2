"""Verifies a closed ballot box before its holder approves the count."""

import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ballotmesh.model.manifest import Contest, Manifest
from ballotmesh.protocol import Certificate, Request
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

    @property
    def thin_contests(self) -> list[Contest]:
        """Those whose totals would say too much about too few voters."""
        fewest = self.certificate.charter.terms.fewest_ballots
        ballots = self.facts.ballots_in_contest
        return [c for c in self.manifest.contests if 0 < ballots[c.id] < fewest]


def is_ballot_box(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() == ".zip" or zipfile.is_zipfile(path)


def audit_box(
    path: Path, key_fingerprint: bytes, progress: Progress = unwatched, jobs: int | None = None
) -> Audit:
    """Verifies every ballot, and works out the request from them. Nothing is taken on trust."""
    report = verify_record(
        path, closed_box=True, expect=key_fingerprint.hex(), jobs=jobs, progress=progress
    )
    if not (report.valid and report.scheme and report.facts and report.extensions):
        problems = (f"  {problem}" for problem in report.problems[:_PROBLEMS_SHOWN])
        raise BallotmeshError("\n".join([f"{path} fails the audit. Do not approve it.", *problems]))
    extensions = report.extensions
    return Audit(
        report.scheme.manifest,
        extensions.certificate,
        report.facts,
        extensions.request,
        report.challenged,
        report.withheld,
        report.notes,
    )
