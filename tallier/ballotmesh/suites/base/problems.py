"""What a failed check of a record says."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from ballotmesh.support.errors import BallotmeshError, InputError
from ballotmesh.support.spelling import quote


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
