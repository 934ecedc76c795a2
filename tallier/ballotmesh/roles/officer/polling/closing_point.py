"""A meeting's poll closes at a point of the roll that the registrar signs for it."""

import time

from ballotmesh.roles.officer.election import Election, Phase
from ballotmesh.support.errors import BallotmeshError

_LOOK_EVERY_S = 0.1


class AwaitingRegistrarError(BallotmeshError):
    def __init__(self, poll: int) -> None:
        super().__init__(
            f"poll {poll} waits for the registrar to close its roll. Have them run `ballotmesh "
            "registrar attend` while the voting page is served, or `ballotmesh registrar close "
            f"--poll {poll}` and give you the roll. Then close again."
        )


def ask_to_close(election: Election) -> None:
    """The page takes no ballot after this. Files can be cast until the box is closed."""
    with election.store.transaction():
        if election.phase is Phase.VOTING and _needs_closing_point(election):
            election.store.remote.ask_to_close(election.roll.claims_digest())


def is_closing(election: Election) -> bool:
    """Whether the officer or the registrar has ended voting on the page."""
    if election.is_lone:
        return False
    closing = election.roll.closing
    return bool(election.store.remote.claims_at_closing() or (closing and not closing.is_seal))


def awaits_registrar(election: Election) -> bool:
    """Whether the officer has closed it. The registrar alone cannot, as files may be to come."""
    return election.phase is Phase.VOTING and bool(election.store.remote.claims_at_closing())


def is_ready_to_close(election: Election) -> bool:
    return not _needs_closing_point(election) or election.roll.closing is not None


def await_closing_point(election: Election, timeout_s: float) -> None:
    """Asks for it, and waits while the server, in any process, takes it from the registrar."""
    ask_to_close(election)
    deadline = time.monotonic() + timeout_s
    while election.phase is Phase.VOTING and not is_ready_to_close(election):
        if time.monotonic() >= deadline:
            raise AwaitingRegistrarError(election.number)
        time.sleep(_LOOK_EVERY_S)


def require_closing_point(election: Election) -> None:
    if not is_ready_to_close(election):
        raise AwaitingRegistrarError(election.number)
    closing = election.roll.closing
    if closing and closing.claims_digest not in (b"", election.roll.claims_digest()):
        raise BallotmeshError(
            f"the registrar closed poll {election.number} on other ballots than this folder has, "
            "as after restoring an older backup. Use the newest, or abandon the poll and put it "
            "again."
        )


def _needs_closing_point(election: Election) -> bool:
    return not election.is_lone and election.has_registrar
