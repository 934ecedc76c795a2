"""One worker's share of verifying: reads a batch of ballot files, checks them and adds them up."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from typing import NamedTuple

from ballotmesh.ballots import BallotError, BallotScheme, BallotState, EncryptedBallot
from ballotmesh.jsonfile import read_bytes
from ballotmesh.record import names
from ballotmesh.record.box import Bundle, bundle
from ballotmesh.record.report import Problem, ballot_named


class BallotFile(NamedTuple):
    name: str
    content: Path | bytes
    # What the file's digest was when an earlier run verified its proofs, if one did.
    proven_digest: bytes | None


class CheckedFiles(NamedTuple):
    problems: list[Problem]
    bundle: Bundle
    # The name and digest of each file that passed.
    proven: list[tuple[str, bytes]]


@dataclass(frozen=True)
class BallotFileChecker:
    scheme: BallotScheme

    def __call__(self, files: Sequence[BallotFile]) -> CheckedFiles:
        contents = [self._load(file.content) for file in files]
        digests = [hashlib.sha256(data).digest() for data in contents]
        is_new = [file.proven_digest != digest for file, digest in zip(files, digests, strict=True)]
        verdicts = iter(self.scheme.check(list(compress(contents, is_new))))

        problems, ballots, proven = [], [], []
        for file, data, digest, new in zip(files, contents, digests, is_new, strict=True):
            verdict = next(verdicts) if new else self.scheme.read(data)
            if isinstance(verdict, EncryptedBallot):
                verdict = _with_fitting_state(verdict, file.name)
            if isinstance(verdict, BallotError):
                owner = ballot_named(verdict.ballot_id) if verdict.ballot_id else file.name
                where = f"{owner}, {verdict.place}" if verdict.place else owner
                problems.append(Problem(verdict.check, where, verdict.cause))
            else:
                ballots.append(verdict)
                proven.append((file.name, digest))
        return CheckedFiles(problems, bundle(self.scheme, ballots), proven)

    def _load(self, content: Path | bytes) -> bytes:
        if isinstance(content, bytes):
            return content
        return read_bytes(content, self.scheme.max_ballot_bytes)


def _with_fitting_state(ballot: EncryptedBallot, name: str) -> EncryptedBallot | BallotError:
    if name.startswith(names.WITHHELD_BALLOTS):
        if ballot.state is not BallotState.WITHHELD:
            return BallotError("ballot-state", "it is not marked as withheld", "", ballot.id)
    elif ballot.state not in (BallotState.CAST, BallotState.CHALLENGED):
        return BallotError("ballot-state", "it is neither cast nor spoiled", "", ballot.id)
    return ballot
