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
    end = read_date(closes, "--closes", END_OF_DAY) if closes else None
    return Hours(start.timestamp() if start else None, end.timestamp() if end else None)


def describe_hours(hours: Hours) -> Iterator[str]:
    if hours.opens_at is not None:
        yield f"The poll opens at {_moment(hours.opens_at)}."
    if hours.closes_at is not None:
        yield f"The page takes ballots until {_moment(hours.closes_at)}."


def warn_of_hours(box: RemoteBox) -> Iterator[str]:
    closes_at, stated = box.hours.closes_at, box.election.manifest.end
    if closes_at is None or box.election.phase is Phase.CLOSED:
        return
    if stated and stated.timestamp() != closes_at:
        yield f"The letters say that voting closes at {show_moment(stated)}. Tell the members."
    if closes_at <= box.clock():
        yield "The closing time has passed. To move it, serve with --closes and the new time."


def _moment(seconds: float) -> str:
    return show_moment(datetime.fromtimestamp(seconds, UTC))
