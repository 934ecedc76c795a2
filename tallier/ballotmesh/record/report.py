"""What verifying a record finds."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from ballotmesh.ballots import BallotScheme, BallotState, EncryptedBallot, Target
from ballotmesh.counting import Outcome
from ballotmesh.errors import BallotmeshError, InputError
from ballotmesh.protocol import Certificate, Request
from ballotmesh.roll import RollFacts
from ballotmesh.spelling import quote

Totals: TypeAlias = dict[str, dict[str, int]]


class Problem(NamedTuple):
    # One of the names in docs/record.md.
    check: str
    where: str
    detail: str

    def __str__(self) -> str:
        return f"{self.where}: {self.detail} [{self.check}]"


class CheckError(BallotmeshError):
    """A problem that leaves nothing more to check in its file."""

    def __init__(self, check: str, where: str, detail: str) -> None:
        super().__init__(check, where, detail)
        self.problem = Problem(check, where, detail)

    def __str__(self) -> str:
        return str(self.problem)


@contextmanager
def parsing(name: str) -> Iterator[None]:
    """A malformed file makes a record invalid, where elsewhere it would be unusable input."""
    try:
        yield
    except InputError as error:
        where = f"{name}, {error.place}" if error.place else name
        raise CheckError("format", where, error.cause) from None


@contextmanager
def noting(problems: list[Problem]) -> Iterator[None]:
    """Goes on after a failed check."""
    try:
        yield
    except CheckError as error:
        problems.append(error.problem)


def ballot_named(ballot_id: str) -> str:
    return f"ballot {quote(ballot_id)}"


@dataclass(frozen=True)
class BoxFacts:
    """What follows from the ballots alone: all that a holder needs to approve a decryption."""

    fingerprint: bytes
    cast: int
    withheld: int
    # By rising code, and without their `data`.
    challenged_ballots: Sequence[EncryptedBallot] = field(repr=False)
    ballots_in_contest: Mapping[str, int]
    targets: Sequence[Target] = field(repr=False)

    @property
    def challenged(self) -> int:
        """Only those that the boards decrypt. `Report.challenged` has them all."""
        return len(self.challenged_ballots)


@dataclass(frozen=True)
class Additions:
    """What Ballotmesh's own files prove."""

    certificate: Certificate
    # Recomputed from the ballots.
    request: Request
    # None of them in a closed box.
    approvers: tuple[int, ...]
    # None if the charter names no registrar.
    roll: RollFacts | None = None
    # Withheld ballots that open with their published nonces.
    withheld_challenged: int = 0


@dataclass
class Report:
    problems: list[Problem] = field(default_factory=list)
    # Sentences for the reader on what was, and was not, there to check.
    notes: list[str] = field(default_factory=list)
    # None until the manifest and the keys have passed.
    scheme: BallotScheme | None = None
    # These three are given only if nothing is wrong, and a closed box has only the first.
    facts: BoxFacts | None = None
    totals: Totals = field(default_factory=dict)
    outcomes: Sequence[Outcome] = ()
    # For a record of totals alone, which has no facts: what only its ballots could show.
    unchecked: Sequence[str] = ()
    # None for a record that Ballotmesh did not make.
    additions: Additions | None = None
    # The code seeds at which the officer has declared a chain of codes broken.
    chain_breaks: frozenset[bytes] = frozenset()
    # The state of the ballot that was looked for, if it is there.
    found: BallotState | None = None
    # Whether a voter's signature claims that ballot.
    found_is_claimed: bool = False
    # How many of the withheld ballots are of batches that the officer withdrew.
    withdrawn: int = 0

    @property
    def valid(self) -> bool:
        """Everything was checked, and nothing is wrong."""
        return not self.problems and not self.unchecked

    @property
    def challenged(self) -> int:
        """The ballots that voters challenged, whether or not the boards decrypt them."""
        return self.facts.challenged + self._withheld_challenged if self.facts else 0

    @property
    def withheld(self) -> int:
        """The other ballots that do not count."""
        return self.facts.withheld - self._withheld_challenged if self.facts else 0

    @property
    def _withheld_challenged(self) -> int:
        return self.additions.withheld_challenged if self.additions else 0
