"""Gives a restored folder the polls and the ballots that watchers copied after its backup."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from ballotmesh.roles.officer.backup import write_public_files
from ballotmesh.roles.officer.election import Election, Phase, open_store
from ballotmesh.roles.officer.meeting.abandoning import abandon
from ballotmesh.roles.officer.polling.replay import Replayed, replay
from ballotmesh.roles.officer.polling.roll_import import take_roll
from ballotmesh.roles.officer.recovery.polls import poll_for
from ballotmesh.roles.officer.succession.keeping import adopt
from ballotmesh.roles.watcher.copied_polls import CopiedPolls
from ballotmesh.store.election import NO_POLL, ElectionStore
from ballotmesh.store.watcher import WatcherCopy
from ballotmesh.support.errors import InputError, reading
from ballotmesh.support.progress import Progress, unwatched


@contextmanager
def opened_copies(paths: Sequence[Path]) -> Iterator[list[CopiedPolls]]:
    with ExitStack() as stack:
        copies = [CopiedPolls(stack.enter_context(WatcherCopy.open(path))) for path in paths]
        for copied in copies:
            if not any(map(copied.manifest, copied.polls())):
                cause = "has no ballots: its watcher was never named, or never saw a poll"
                raise InputError(cause, copied.copy.path)
        yield copies


def refill(
    folder: Path, copies: Sequence[CopiedPolls], progress: Progress = unwatched
) -> dict[int, Replayed]:
    """By poll, what the copies gave. Each poll is filled whole or not at all, and only once."""
    taken: dict[int, Replayed] = {}
    with closing(open_store(folder, NO_POLL)) as store:
        for poll in sorted({poll for copied in copies for poll in copied.polls()}):
            if not (holding := [copied for copied in copies if copied.manifest(poll)]):
                continue
            with store.transaction():
                for copied in holding:
                    with reading(copied.copy.path):
                        election = _poll_with_roll(store.of_poll(poll), folder, copied, poll)
                if election.phase is Phase.ABANDONED:
                    continue
                held = [copied.copy for copied in holding]
                taken[poll] = replay(election, *held, progress=progress)
                if taken[poll].is_abandoned and not taken[poll].was_counted:
                    abandon(election)
    write_public_files(folder)
    return taken


def _poll_with_roll(store: ElectionStore, folder: Path, copied: CopiedPolls, poll: int) -> Election:
    certificate, manifest = copied.certificate(poll), copied.manifest(poll)
    assert certificate
    assert manifest
    election = poll_for(store, folder, certificate, manifest, copied.copy.path)
    adopt(election, certificate.lineage)
    if election.roll.chain.digest is None and copied.copy.roll.digest:
        take_roll(election, copied.copy.first_roll(), is_logged=False)
    return election
