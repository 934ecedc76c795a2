"""What the officer declares of ballots that she was given and that do not count."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ballotmesh.suites import BallotState
from ballotmesh.suites.base import record_names as names
from ballotmesh.suites.base.problems import CheckError, parsing
from ballotmesh.suites.base.record_source import RecordSource
from ballotmesh.support.documents import Document
from ballotmesh.support.language import _, number
from ballotmesh.support.limits import MAX_JSON_BYTES

_FILE = "withdrawals.json"
WITHDRAWALS_NAME = names.extra(_FILE)


@dataclass(frozen=True)
class _Batch:
    codes: Sequence[bytes]


@dataclass(frozen=True)
class _WithdrawalsFile(Document):
    KIND = "withdrawals"
    batches: list[_Batch]
    unfinished_imports: int
    left_out_by_salvage: int


@dataclass(frozen=True)
class Withdrawals:
    # The ballots' codes, for each withdrawn batch.
    batches: Sequence[Sequence[bytes]] = ()
    # Files that were only partly cast when the poll closed.
    unfinished_imports: int = 0
    # Encrypted ballots that were refused while the others of their files were taken.
    left_out_by_salvage: int = 0

    @property
    def ballots(self) -> int:
        """How many were withdrawn. They are among the withheld ones."""
        return sum(map(len, self.batches))

    @property
    def notes(self) -> list[str]:
        """Sentences for the record's reader. None if there is nothing to declare."""
        notes = []
        if self.batches:
            notes.append(
                _(
                    "Batches that the officer cast and then withdrew: %(num)s. Their ballots, "
                    "%(ballots)s in all, are neither counted nor decrypted. Ask the officer why.",
                    num=number(len(self.batches)),
                    ballots=number(self.ballots),
                )
            )
        if self.unfinished_imports:
            notes.append(
                _(
                    "Files of ballots whose casting was interrupted, and not finished before the "
                    "close: %(num)s. Some of their ballots may be missing from the count. Ask the "
                    "officer why.",
                    num=number(self.unfinished_imports),
                )
            )
        if self.left_out_by_salvage:
            notes.append(
                _(
                    "Encrypted ballots that were refused when the officer salvaged the rest of "
                    "their files: %(num)s. They count only if sound copies came later.",
                    num=number(self.left_out_by_salvage),
                )
            )
        return notes


def withdrawals_file(withdrawals: Withdrawals) -> tuple[str, bytes]:
    batches = list(map(_Batch, withdrawals.batches))
    counts = withdrawals.unfinished_imports, withdrawals.left_out_by_salvage
    return _FILE, _WithdrawalsFile(batches, *counts).to_bytes()


def check_withdrawals(
    source: RecordSource, state_of: Callable[[bytes], BallotState | None]
) -> Withdrawals:
    """`state_of` gives the state of the record's ballot with a code. Raises CheckError."""
    if not source.has(WITHDRAWALS_NAME):
        return Withdrawals()
    with parsing(WITHDRAWALS_NAME):
        data = source.read(WITHDRAWALS_NAME, MAX_JSON_BYTES)
        file = _WithdrawalsFile.from_bytes(data, WITHDRAWALS_NAME)
    batches = [batch.codes for batch in file.batches]
    withdrawals = Withdrawals(batches, file.unfinished_imports, file.left_out_by_salvage)
    codes = {code for batch in withdrawals.batches for code in batch}
    if min(withdrawals.unfinished_imports, withdrawals.left_out_by_salvage) < 0:
        raise CheckError("format", WITHDRAWALS_NAME, "a count is negative")
    if len(codes) != withdrawals.ballots:
        raise CheckError("withdrawals", WITHDRAWALS_NAME, "it lists a ballot twice")
    if any(state_of(code) is not BallotState.WITHHELD for code in codes):
        detail = "it lists a ballot that is not in the record as withheld"
        raise CheckError("withdrawals", WITHDRAWALS_NAME, detail)
    return withdrawals
