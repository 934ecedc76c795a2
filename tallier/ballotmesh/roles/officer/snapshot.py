"""Everything about an election that an onlooker is shown, read at one moment."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ballotmesh.model.manifest import Manifest
from ballotmesh.protocol import Charter
from ballotmesh.protocol.judge import Verdict
from ballotmesh.roles.officer.election import KEYED, Election, Phase
from ballotmesh.roles.officer.intake.batches import Batch, Batches
from ballotmesh.roles.officer.polling.box import BallotBox, Refusal, Turnout
from ballotmesh.store.roll import RollFacts

if TYPE_CHECKING:
    from ballotmesh.roles.officer.count.results import Results

_NO_TURNOUT = Turnout(0, 0, 0, 0)
_REFUSALS_SHOWN = 50


@dataclass(frozen=True)
class Snapshot:
    """What is not settled yet is None or empty. The defaults describe an empty folder."""

    phase: Phase = Phase.SETUP
    manifest: Manifest | None = None
    charter: Charter | None = None
    verdict: Verdict | None = None
    key_fingerprint: bytes = b""
    turnout: Turnout = _NO_TURNOUT
    # The latest first.
    refusals: tuple[Refusal, ...] = ()
    # The name of a file that is only partly in the box.
    unfinished_import: str = ""
    box_fingerprint: bytes = b""
    results: "Results | None" = None
    roll: RollFacts | None = None
    # Those that have not been withdrawn.
    batches: tuple[Batch, ...] = ()


def _results_of(election: Election) -> "Results":
    # Slow to import, and needed only after the count.
    from ballotmesh.roles.officer.count.results import results_of

    return results_of(election)


def snapshot_of(election: Election) -> Snapshot:
    phase, box, database = election.phase, BallotBox(election), election.database
    if phase is Phase.SETUP:
        return Snapshot(phase, election.manifest)
    return Snapshot(
        phase,
        election.manifest,
        election.charter,
        election.verdict,
        election.certificate.key_fingerprint if phase in KEYED else b"",
        box.turnout(),
        tuple(box.refusals(_REFUSALS_SHOWN)),
        database.value("SELECT name FROM imports WHERE NOT finished") or "",
        election.box_fingerprint or b"",
        _results_of(election) if phase is Phase.COUNTED else None,
        election.roll.facts(),
        tuple(Batches(election).standing()),
    )
