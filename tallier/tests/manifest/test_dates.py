import time

import pytest

from ballotmesh.errors import InputError
from ballotmesh.manifest.dates import END_OF_DAY, read_date, write_date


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
    assert write_date(read_date(text, "end")) == "2031-05-24T16:00:00Z"


def test_a_day_without_a_time_lasts_to_its_end():
    assert write_date(read_date("2031-02-01", "end", END_OF_DAY)) == "2031-02-01T23:59:59Z"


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


def test_the_computers_own_time_zone_plays_no_part(monkeypatch):
    monkeypatch.setattr(time, "tzname", ("CST", "CDT"))
    with pytest.raises(InputError):
        read_date("2031-05-24 18:00 CST", "end")
