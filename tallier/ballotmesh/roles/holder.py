"""The holder's side: see what is asked, on a computer that the officer does not control, and only
then approve it over the board's own USB port."""

import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path

from ballotmesh.boards import Board, LastStatus
from ballotmesh.boards.health import holding
from ballotmesh.model.manifest import Contest, Manifest
from ballotmesh.model.manifest.describing import describe_ballot, describe_times, warnings
from ballotmesh.protocol import Certificate, Charter, Request, withstands
from ballotmesh.protocol.roll.wording import registrar_fingerprint
from ballotmesh.protocol.wire import pb
from ballotmesh.protocol.wire.digests import NO_DIGEST
from ballotmesh.record.verifier import verify_record
from ballotmesh.suites import BoxFacts
from ballotmesh.support.errors import BallotmeshError
from ballotmesh.support.fingerprints import fingerprint_text
from ballotmesh.support.progress import Progress, unwatched

_PROBLEMS_SHOWN = 5


class Consent(StrEnum):
    """What a holder types to agree. Each danger has its own word, so that none is habit."""

    APPROVE = "approve"
    FEW_BALLOTS = "few"
    ABANDON = "abandon"
    REPLACE = "replace"


# Puts the question to the holder, and raises unless the holder agrees.
Ask = Callable[[str, Consent], None]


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


def describe_terms(charter: Charter) -> Iterator[str]:
    terms = charter.terms
    yield f"Guardians, of whom any {terms.quorum} can count:"
    for number, member in enumerate(terms.roster, 1):
        yield f"  {number:>2}  {fingerprint_text(member.fingerprint)}  {member.name}"
    yield from withstands(len(terms.roster), terms.quorum, terms.policy)
    yield (
        f"A contest needs {terms.fewest_ballots:,} ballots to be counted without a warning, and up "
        f"to {terms.most_challenged:,} challenged ballots are decrypted. Suite: {terms.suite}."
    )
    if terms.registrar_key:
        yield (
            "Only members on the roll may vote. It is signed by the registrar whose fingerprint "
            f"is {registrar_fingerprint(terms.registrar_key)}"
        )
    yield f"Charter fingerprint: {fingerprint_text(charter.digest)} (attempt {charter.attempt})"


def describe_charter(manifest: Manifest, charter: Charter) -> list[str]:
    doubts = (f"Warning: {doubt}" for doubt in warnings(manifest, datetime.now(UTC)))
    return [manifest.title, "", *describe_ballot(manifest), *doubts, "", *describe_terms(charter)]


def approve_charter(board: Board, charter: Charter, ask: Ask) -> LastStatus:
    seen = board.status()
    if seen.charter_digest == charter.digest:
        return seen
    keys = [member.identity_key for member in charter.terms.roster]
    if seen.status.identity_key not in keys:
        raise BallotmeshError(f"this board, {seen.status.name}, is not one of those guardians")
    if seen.status.stage in (pb.STAGE_LIVE, pb.STAGE_LOCKED):
        raise BallotmeshError(
            f"this board {holding(seen)}. Once that election is over, run `ballotmesh wipe`."
        )
    abandons = seen.status.stage == pb.STAGE_CONFIRMED
    if abandons:
        ask(
            f"This board {holding(seen)}, and has not heard that all the others did. Give that key "
            "up only if no ballot was ever cast under it.",
            Consent.ABANDON,
        )
    ask(
        f"Your board is {charter.name(keys.index(seen.status.identity_key) + 1)}. Check that each "
        "other fingerprint belongs to a holder you know, and that all were shown this charter.",
        Consent.APPROVE,
    )
    return board.approve_charter(charter.offer.envelope, abandon_confirmed=abandons)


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


def describe_audit(audit: Audit) -> list[str]:
    facts = audit.facts
    return [
        audit.manifest.title,
        *describe_times(audit.manifest),
        "",
        f"Every ballot is valid. The boards would decrypt the sum of {facts.cast:,} cast ballots:",
        *(
            f"  {facts.ballots_in_contest[contest.id]:>9,}  {contest.name}"
            for contest in audit.manifest.contests
        ),
        f"Voters challenged {audit.challenged:,} ballots, and have already opened them. The boards "
        f"would decrypt {facts.challenged:,} of those.",
        f"{audit.withheld:,} more are published, and neither counted nor decrypted.",
        *audit.notes,
        "",
        f"Ballot box fingerprint: {fingerprint_text(facts.fingerprint)}",
    ]


def live_key_of(board: Board) -> bytes:
    seen = board.status()
    if seen.status.stage not in (pb.STAGE_LIVE, pb.STAGE_LOCKED):
        raise BallotmeshError(f"this board {holding(seen)}, so it cannot approve a count")
    return seen.status.key_fingerprint


def approve_count(board: Board, audit: Audit, ask: Ask) -> LastStatus:
    seen, request = board.status(), audit.request
    if seen.status.approved_digest == request.digest:
        return seen
    if seen.status.locked_digest not in (NO_DIGEST, request.digest):
        raise BallotmeshError("this board has counted another ballot box, and never counts twice")
    replaces = seen.status.approved_digest != NO_DIGEST
    if replaces:
        ask(
            "You have already approved a different ballot box. Two boxes that differ by a ballot "
            "would show that vote. Withdraw your approval only if all the holders agree.",
            Consent.REPLACE,
        )
    if thin := audit.thin_contests:
        ask(
            f"{', '.join(contest.name for contest in thin)}: fewer than the charter's "
            f"{request.charter.terms.fewest_ballots:,} ballots. The totals may show how "
            "somebody voted.",
            Consent.FEW_BALLOTS,
        )
    ask(
        "Check that the fingerprint and the number of ballots are those announced at the close.",
        Consent.APPROVE,
    )
    return board.approve_request(request.charter.digest, request.fields, replace=replaces)
