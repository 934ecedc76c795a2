"""The times at which the voting page opens the poll, and stops taking ballots."""

from collections.abc import Iterator
from datetime import UTC, datetime

from ballotmesh.model.manifest import Manifest
from ballotmesh.model.manifest.dates import END_OF_DAY, read_date, show_moment
from ballotmesh.roles.officer.election import Phase
from ballotmesh.roles.officer.polling.remote import Hours, RemoteBox
from ballotmesh.support.errors import InputError


def choose_hours(manifest: Manifest, scheduled: bool, opens: str = "", closes: str = "") -> Hours:
    """The times that the officer sets now. The ballot's own end holds without being set."""
    if scheduled and not (manifest.start or manifest.end):
        raise InputError("the ballot states no times; give --opens and --closes")
    stated_start = manifest.start if scheduled else None
    start = read_date(opens, "--opens") if opens else stated_start
    closes_at = read_closing_time(closes, "--closes") if closes else None
    return Hours(start.timestamp() if start else None, closes_at)


def read_closing_time(text: str, place: str = "") -> float:
    """A date without a time means the end of that day."""
    return read_date(text, place, END_OF_DAY).timestamp()


def describe_hours(hours: Hours) -> Iterator[str]:
    if hours.opens_at is not None:
        yield f"The poll opens at {_moment(hours.opens_at)}."
    if hours.closes_at is not None:
        yield f"The page takes ballots until {_moment(hours.closes_at)}."


def letter_warnings(box: RemoteBox, closes_at: float | None) -> Iterator[str]:
    stated = box.election.manifest.end
    if stated and stated.timestamp() != closes_at and box.election.phase is not Phase.CLOSED:
        yield f"The letters say that voting closes at {show_moment(stated)}. Tell the members."


def has_passed(box: RemoteBox, closes_at: float | None) -> bool:
    """Whether that closing time turns voters away though the poll has not been closed."""
    is_past = closes_at is not None and closes_at <= box.clock()
    return is_past and box.election.phase is not Phase.CLOSED


def _moment(seconds: float) -> str:
    return show_moment(datetime.fromtimestamp(seconds, UTC))
