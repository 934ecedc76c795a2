"""Failures that a person can act on. Each becomes a message and an exit status, not a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class BallotmeshError(Exception):
    """A check failed, or the election could not go on."""

    exit_status = 1


class InputError(BallotmeshError):
    """A file or an argument cannot be used."""

    exit_status = 2

    def __init__(self, cause: str, source: Path | str = "", place: str = "") -> None:
        super().__init__(cause, source, place)
        self.cause = cause
        self.source = str(source)
        self.place = place

    def __str__(self) -> str:
        return ": ".join(part for part in (self.source, self.place, self.cause) if part)


@contextmanager
def reading(source: Path | str) -> Iterator[None]:
    """Names `source` in any InputError raised inside that names no file of its own."""
    try:
        yield
    except InputError as error:
        if error.source:
            raise
        raise InputError(error.cause, source, error.place) from None
