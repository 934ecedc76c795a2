"""What a holder approves before any vote: a meeting's panel, or a lone election's charter."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from ballotmesh.boards import Board, LastStatus
from ballotmesh.protocol.wording import describe_panel
from ballotmesh.roles.holder.approving import Ask, approve_charter, approve_panel
from ballotmesh.roles.holder.wording import describe_charter
from ballotmesh.roles.officer.exports import read_charter_file
from ballotmesh.roles.officer.meeting.panel_file import is_panel_file, read_panel_file
from ballotmesh.support.errors import BallotmeshError
from ballotmesh.support.fingerprints import fingerprint_matches, fingerprint_text


class Proposal(NamedTuple):
    title: str
    digest: bytes
    tallier_key: bytes
    most_polls: int
    describe: Callable[[], Iterable[str]]
    approve: Callable[[Board, Ask], LastStatus]


def read_proposal(path: Path, expect: str | None = None) -> Proposal:
    """`expect` is the fingerprint that was announced, if the holder gave it."""
    proposal = _read_panel(path) if is_panel_file(path) else _read_charter(path)
    if expect is not None and not fingerprint_matches(expect, proposal.digest):
        raise BallotmeshError(
            f"{path} is not what you expect: its fingerprint is {fingerprint_text(proposal.digest)}"
        )
    return proposal


def _read_panel(path: Path) -> Proposal:
    panel, *_ = read_panel_file(path)
    return Proposal(
        panel.title,
        panel.digest,
        panel.tallier_key,
        panel.rules.most_polls,
        lambda: [panel.title, "", *describe_panel(panel)],
        lambda board, ask: approve_panel(board, panel, ask),
    )


def _read_charter(path: Path) -> Proposal:
    manifest, charter = read_charter_file(path)
    return Proposal(
        manifest.title,
        charter.digest,
        charter.tallier_key,
        1,
        lambda: describe_charter(manifest, charter),
        lambda board, ask: approve_charter(board, charter, ask),
    )
