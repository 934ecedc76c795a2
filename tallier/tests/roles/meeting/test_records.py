"""Each poll of a meeting leaves an ordinary record, with its panel beside it."""

import pytest
from helpers.elections import command
from helpers.known_meetings import KnownMeeting

from ballotmesh.support.fingerprints import fingerprint_text


@pytest.mark.parametrize("suite", ["p256", "standard"])
def test_polls_open_at_once_keep_their_own_ballots(tmp_path, suite):
    with KnownMeeting(tmp_path, 4, 2, suite=suite) as meeting:
        first, second = meeting.open(), meeting.open(members=[1, 3, 4])
        meeting.cast(first, 0, 0, 1)
        meeting.cast(second, 1)
        meeting.count(second, present=[1, 3])
        meeting.count(first)
        panel = fingerprint_text(meeting.panel.digest)
    for number, expected in ((1, [2, 1]), (2, [0, 1])):
        record = tmp_path / f"poll-{number}" / "record"
        answer = command("verify", record, "--expect", panel, "--jobs", 1, "--json").json
        assert [list(votes.values()) for votes in answer["totals"].values()] == [expected]
