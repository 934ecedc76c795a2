"""Encrypts and checks streams of ballots on all cores."""

import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

from ballotmesh.model.manifest import PlainBallot
from ballotmesh.suites.base.ballot import BallotError, EncryptedBallot
from ballotmesh.suites.base.scheme import BallotScheme, UnchainedBallot
from ballotmesh.support.workers import (
    BATCH_BYTES,
    batches,
    map_in_order,
    map_in_processes,
    usable_cores,
)


def encrypt_all(
    scheme: BallotScheme,
    ballots: Iterable[PlainBallot],
    code_seed: bytes,
    *,
    expected: int = 0,
    jobs: int | None = None,
    clock: Callable[[], float] = time.time,
) -> Iterator[tuple[EncryptedBallot, bytes]]:
    """Each ballot in order, chained to the one before, with its fresh master nonce.

    `expected` is about how many there are. Threads do the work, so that they can share the tables
    of powers and no plaintext or nonce leaves this process.
    """

    def draft(plain: PlainBallot) -> tuple[UnchainedBallot, bytes]:
        nonce = scheme.new_nonce()
        return scheme.draft(plain, nonce), nonce

    scheme.expect(expected)
    jobs = jobs or usable_cores()
    with ThreadPoolExecutor(jobs) as executor:
        drafts = (
            map_in_order(executor, draft, ballots, 4 * jobs) if jobs > 1 else map(draft, ballots)
        )
        for seal, nonce in drafts:
            ballot = seal(code_seed, int(clock()))
            code_seed = ballot.code
            yield ballot, nonce


def check_all(
    scheme: BallotScheme, ballots: Iterable[bytes], *, jobs: int | None = None
) -> Iterator[EncryptedBallot | BallotError]:
    """`BallotScheme.check` for any number of ballots."""
    stream = batches(ballots, len, BATCH_BYTES)
    for verdicts in map_in_processes(scheme.check, stream, jobs or usable_cores()):
        yield from verdicts
