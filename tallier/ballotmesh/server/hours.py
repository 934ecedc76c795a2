"""The times at which the voting page opens the poll, and stops taking ballots."""

from collections.abc import Iterator
from datetime import UTC, datetime

from ballotmesh.election.remote import Hours
from ballotmesh.errors import InputError
from ballotmesh.manifest import Manifest
from ballotmesh.manifest.dates import END_OF_DAY, read_date


def choose_hours(manifest: Manifest, scheduled: bool, opens: str = "", closes: str = "") -> Hours:
    """Typed times come before the manifest's, which hold only if `scheduled`."""
    start, end = (manifest.start, manifest.end) if scheduled else (None, None)
    if scheduled and not (start or end):
        raise InputError("the ballot states no times; give --opens and --closes")
    start = read_date(opens, "--opens") if opens else start
    end = read_date(closes, "--closes", END_OF_DAY) if closes else end
    if start and end and end <= start:
        raise InputError("voting would close before it opens")
    return Hours(start.timestamp() if start else None, end.timestamp() if end else None)


def describe_hours(hours: Hours) -> Iterator[str]:
    if hours.opens_at is not None:
        yield f"The poll opens at {_moment(hours.opens_at)}."
    if hours.closes_at is not None:
        yield f"The page takes ballots until {_moment(hours.closes_at)}."


def _moment(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC).astimezone():%Y-%m-%d %H:%M %Z}"
