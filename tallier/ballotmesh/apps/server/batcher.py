"""Hands the box whatever ballots have queued up, as one batch.

Nothing waits for a batch to fill. While one is checked and synced the next gathers, so the busier
the server is, the less each ballot costs.
"""

import asyncio
from collections import deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from ballotmesh.protocol.roll.claims import Claim, Receipt
from ballotmesh.roles.officer.polling.remote import RemoteBox, Submission
from ballotmesh.support.limits import MIB

_BATCH_BYTES = 16 * MIB


class BallotBatcher:
    def __init__(self, box: RemoteBox) -> None:
        self._box = box
        self._waiting: deque[tuple[Submission, asyncio.Future[Receipt]]] = deque()
        self._claims: list[Claim] = []
        self._thread = ThreadPoolExecutor(1, "batcher")
        self._work: asyncio.Task[None] | None = None

    async def take(self, submission: Submission) -> Receipt:
        """Returns once the ballot is on the disk."""
        answer: asyncio.Future[Receipt] = asyncio.get_running_loop().create_future()
        self._waiting.append((submission, answer))
        if self._work is None or self._work.done():
            self._work = asyncio.create_task(self._drain())
        self._claims.append(submission.claim)
        try:
            return await answer
        finally:
            self._claims.remove(submission.claim)

    def holds(self, claim: Claim) -> bool:
        """Whether its ballot is waiting for a verdict."""
        return claim in self._claims

    def close(self) -> None:
        self._thread.shutdown()

    async def _drain(self) -> None:
        loop = asyncio.get_running_loop()
        while self._waiting:
            submissions, answers = zip(*self._next_batch(), strict=True)
            verdicts: Sequence[Receipt | Exception]
            try:
                verdicts = await loop.run_in_executor(self._thread, self._box.take, submissions)
            except Exception as error:
                # Such as a full disk. Each request reports it, and the next batch tries afresh.
                verdicts = [error] * len(answers)
            for answer, verdict in zip(answers, verdicts, strict=True):
                if answer.cancelled():
                    continue
                if isinstance(verdict, Exception):
                    answer.set_exception(verdict)
                else:
                    answer.set_result(verdict)

    def _next_batch(self) -> list[tuple[Submission, asyncio.Future[Receipt]]]:
        batch, size_bytes = [], 0
        while self._waiting and size_bytes < _BATCH_BYTES:
            batch.append(self._waiting.popleft())
            size_bytes += len(batch[-1][0].data)
        return batch
