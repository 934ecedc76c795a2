import re
import time
from datetime import UTC, datetime

import pytest
from helpers.time_zones import computer_in

from ballotmesh.model.manifest.dates import END_OF_DAY, read_date, show_moment, write_date
from ballotmesh.support.errors import InputError
from ballotmesh.support.language import speaking


@pytest.mark.parametrize(
    "text",
    [
        "2031-05-24T16:00:00Z",
        "2031-05-24 18:00+02:00",
        "2031/5/24 16:00",
        "24.05.2031 16:00",
        "5/24/2031 4:00 PM",
        "24 May 2031, 18:00 UTC+2",
        " Saturday, May 24th, 2031 at 4pm GMT ",
    ],
)
def test_one_moment_in_many_spellings(text):
    assert write_date(read_date(text, "end", zone=UTC)) == "2031-05-24T16:00:00Z"


def test_a_day_without_a_time_lasts_to_its_end():
    assert write_date(read_date("2031-02-01", "end", END_OF_DAY, UTC)) == "2031-02-01T23:59:59Z"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("01/02/2031", "could be 01 February or 02 January"),
        ("May 2031", "needs a day, month and year"),
        ("24 May", "needs a day, month and year"),
        ("24/05/31", "needs a day, month and year"),
        ("2031-02-30", "is not a date"),
        ("2031-05-24 18:00+99:00", "is not a date"),
    ],
)
def test_a_doubtful_date_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read_date(text, "end")


def test_a_zones_name_is_refused_even_if_it_is_the_computers(monkeypatch):
    monkeypatch.setattr(time, "tzname", ("CST", "CDT"))
    with pytest.raises(InputError):
        read_date("2031-05-24 18:00 CST", "end")


@pytest.mark.parametrize(
    ("zone", "text", "utc"),
    [
        ("Europe/London", "2031-07-01 18:00", "2031-07-01T17:00:00Z"),
        ("Europe/London", "2031-12-01 18:00", "2031-12-01T18:00:00Z"),
        ("Asia/Kolkata", "2031-07-01", "2031-07-01T18:29:59Z"),
        ("America/New_York", "2031-07-01 18:00Z", "2031-07-01T18:00:00Z"),
        ("Europe/Berlin", "2031-10-26 02:30+01:00", "2031-10-26T01:30:00Z"),
        # The last hour of this day comes twice.
        ("America/Santiago", "2024-04-06", "2024-04-07T03:59:59Z"),
    ],
)
def test_a_time_without_an_offset_is_the_computers_own(zone, text, utc):
    with computer_in(zone):
        assert write_date(read_date(text, "end", END_OF_DAY)) == utc


@pytest.mark.parametrize(
    ("zone", "day", "utc"),
    [
        ("America/Santiago", "2024-09-08", "2024-09-08T04:00:00Z"),
        ("America/Havana", "2024-11-03", "2024-11-03T04:00:00Z"),
    ],
)
def test_a_day_whose_midnight_is_skipped_or_repeated_starts_at_its_first_moment(zone, day, utc):
    with computer_in(zone):
        assert write_date(read_date(day, "start")) == utc


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2031-03-30 02:30", "does not exist here"),
        ("2031-10-26 02:30", "write 2031-10-26 02:30+02:00 or 2031-10-26 02:30+01:00"),
    ],
)
def test_a_skipped_or_repeated_time_is_refused(text, cause):
    with computer_in("Europe/Berlin"), pytest.raises(InputError, match=re.escape(cause)):
        read_date(text, "end")


@pytest.mark.parametrize(
    ("zone", "utc", "shown"),
    [
        ("UTC", "2031-05-24T16:00Z", "Saturday 24 May 2031, 16:00 UTC"),
        ("Europe/Berlin", "2031-05-24T16:00Z", "Saturday 24 May 2031, 18:00 UTC+02:00 (16:00 UTC)"),
        (
            "America/New_York",
            "2031-05-25T03:59:59Z",
            "Saturday 24 May 2031, 23:59:59 UTC-04:00 (25 May, 03:59:59 UTC)",
        ),
        ("Asia/Tokyo", "9999-12-31T23:00Z", "Friday 31 December 9999, 23:00 UTC"),
    ],
)
def test_a_moment_is_shown_by_the_computers_clock_and_in_utc(zone, utc, shown):
    with computer_in(zone):
        assert show_moment(datetime.fromisoformat(utc)) == shown


@pytest.mark.parametrize(
    ("tag", "day", "utc_day"),
    [
        ("es", "sábado, 24 de mayo de 2031", "25 de mayo"),
        ("fr", "samedi 24 mai 2031", "25 mai"),
        ("de", "Samstag, 24. Mai 2031", "25. Mai"),
    ],
)
def test_a_moment_is_shown_in_the_readers_language(tag, day, utc_day):
    with computer_in("America/New_York"), speaking(tag):
        shown = show_moment(datetime.fromisoformat("2031-05-25T03:59Z"))
    assert shown == f"{day}, 23:59 UTC-04:00 ({utc_day}, 03:59 UTC)"
