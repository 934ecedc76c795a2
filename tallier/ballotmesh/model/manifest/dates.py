"""Dates as people write them. One that could be read in two ways is refused."""

import re
from datetime import UTC, datetime, time, timedelta, timezone, tzinfo

from babel.dates import format_date, format_skeleton

from ballotmesh.support import language
from ballotmesh.support.errors import InputError
from ballotmesh.support.language_tags import ENGLISH
from ballotmesh.support.spelling import quote, tidy

# An ElectionGuard manifest must have both dates. These stand for "not stated".
NO_START = datetime(1970, 1, 1, tzinfo=UTC)
NO_END = datetime(9999, 1, 1, tzinfo=UTC)
END_OF_DAY = time(23, 59, 59)

_ADVICE = "write it like 2031-05-24 18:00+02:00"
_YEAR_FIRST = re.compile(r"\d{4}")
# dateutil gives "UTC+2" the POSIX meaning, two hours behind, which nobody who types it intends.
_ZONE_BEFORE_OFFSET = re.compile(r"(?:UTC|GMT) ?(?=[+-]\d)", re.IGNORECASE)
_NORMALISED = re.compile(r"[1-9]\d{3}-\d\d-\d\dT\d\d:\d\d:\d\dZ", re.ASCII)


def read_record_date(text: str, place: str) -> datetime:
    """In UTC, as electionguard reads it, even where a person might have meant otherwise."""
    try:
        # Every command reads its election's dates, and dateutil is slow to import.
        if _NORMALISED.fullmatch(text):
            return datetime.fromisoformat(text)
        from dateutil import parser

        return _in_utc(parser.parse(text))
    except (ValueError, ArithmeticError):
        raise InputError(f"{quote(text)} is not a date", place=place) from None


def read_date(
    text: str, place: str, time_if_absent: time = time(), zone: tzinfo | None = None
) -> datetime:
    """The moment that `text` names, in UTC. No offset means `zone`, or else this computer's."""
    spelled = _ZONE_BEFORE_OFFSET.sub("", tidy(text))
    orders = (False,) if _YEAR_FIRST.match(spelled) else (True, False)
    try:
        # Whatever part the text leaves out shows up as a difference between the two defaults.
        readings = [
            [_parse(spelled, day_first, default) for default in _DEFAULTS] for day_first in orders
        ]
        (moment, other), (swapped, _) = readings[0], readings[-1]
        if moment.date() != other.date() or str(moment.year) not in spelled or moment.year < 1970:
            raise InputError(f"{quote(text)} needs a day, month and year; {_ADVICE}", place=place)
        if moment != swapped:
            cause = f"{quote(text)} could be {moment:%d %B} or {swapped:%d %B}; {_ADVICE}"
            raise InputError(cause, place=place)
        zone = moment.tzinfo or zone
        if moment.hour != other.hour:
            return _edge_of_day(datetime.combine(moment, time_if_absent, zone))
        return _only_moment(moment.replace(tzinfo=zone), text, place)
    except (ValueError, ArithmeticError, OSError):
        raise InputError(f"{quote(text)} is not a date; {_ADVICE}", place=place) from None


def _readings(clock: datetime) -> list[datetime]:
    """One moment in UTC, or two where daylight saving skips or repeats this time of day."""
    return sorted({clock.replace(fold=fold, microsecond=0).astimezone(UTC) for fold in (0, 1)})


def _is_skipped(clock: datetime) -> bool:
    shown = clock.astimezone(UTC).astimezone(clock.tzinfo)
    return shown.replace(tzinfo=None, microsecond=0) != clock.replace(tzinfo=None, microsecond=0)


def _edge_of_day(clock: datetime) -> datetime:
    """The day's first or last moment, also where the clocks change at midnight."""
    wants_later = (clock.time() == END_OF_DAY) != _is_skipped(clock)
    return _readings(clock)[-1 if wants_later else 0]


def _only_moment(clock: datetime, text: str, place: str) -> datetime:
    first, *others = readings = _readings(clock)
    if not others:
        return first
    if _is_skipped(clock):
        cause = "does not exist here, as the clocks go forward then; choose another time"
    else:
        spellings = (each.astimezone(clock.tzinfo).isoformat(" ", "minutes") for each in readings)
        cause = f"comes twice here, as the clocks go back then; write {' or '.join(spellings)}"
    raise InputError(f"{quote(text)} {cause}", place=place)


_DEFAULTS = (datetime(2000, 1, 1, 0), datetime(2004, 3, 2, 1))


def _parse(text: str, day_first: bool, default: datetime) -> datetime:
    from dateutil import parser

    return parser.parse(text, default=default, dayfirst=day_first, tzinfos=_zone)


def _zone(name: str | None, offset_seconds: int | None) -> tzinfo | None:
    """Left to itself, dateutil reads a name such as "CST" by the zone that this computer is in."""
    if offset_seconds is not None:
        return timezone(timedelta(seconds=offset_seconds))
    if name is not None:
        raise ValueError("a time zone's name is ambiguous")
    return None


def _in_utc(moment: datetime) -> datetime:
    aware = moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    return aware.astimezone(UTC).replace(microsecond=0)


def write_date(moment: datetime) -> str:
    return _in_utc(moment).isoformat().replace("+00:00", "Z")


def show_moment(moment: datetime) -> str:
    """By this computer's clock, and in UTC for comparing with another's."""
    utc = _in_utc(moment)
    # Another program's manifest may have any date, and Windows knows local time only for these.
    local = utc.astimezone() if 1970 < utc.year < 3000 else utc
    clock = "%H:%M:%S" if utc.second else "%H:%M"
    shown = f"{show_day(local, with_weekday=True)}, {local:{clock}}"
    if not (offset := local.utcoffset()):
        return f"{shown} UTC"
    day = "" if utc.date() == local.date() else f"{_day_and_month(utc)}, "
    return f"{shown} {timezone(offset)} ({day}{utc:{clock}} UTC)"


def show_day(day: datetime, *, with_weekday: bool = False) -> str:
    """The month is a word, which no country reads in another way."""
    spoken = language.current()
    if spoken.tag == ENGLISH:
        return f"{day:%A} " * with_weekday + f"{day.day} {day:%B %Y}"
    return format_date(day, "full" if with_weekday else "long", spoken.locale)


def _day_and_month(day: datetime) -> str:
    spoken = language.current()
    if spoken.tag == ENGLISH:
        return f"{day.day} {day:%B}"
    return format_skeleton("MMMMd", day, locale=spoken.locale)
