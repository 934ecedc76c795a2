"""Approves a charter or a count over the board's own USB port, once the holder has agreed."""

from collections.abc import Callable
from enum import StrEnum

from ballotmesh.boards import Board, LastStatus
from ballotmesh.boards.health import holding
from ballotmesh.protocol import Charter
from ballotmesh.protocol.wire import pb
from ballotmesh.protocol.wire.digests import NO_DIGEST
from ballotmesh.roles.holder.audit import Audit
from ballotmesh.support.errors import BallotmeshError


class Consent(StrEnum):
    """What a holder types to agree. Each danger has its own word, so that none is habit."""

    APPROVE = "approve"
    FEW_BALLOTS = "few"
    ABANDON = "abandon"
    REPLACE = "replace"


# Puts the question to the holder, and raises unless the holder agrees.
Ask = Callable[[str, Consent], None]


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
