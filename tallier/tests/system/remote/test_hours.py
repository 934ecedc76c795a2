"""The closing time holds for every server, however it was started."""

import json
from datetime import UTC, datetime
from unittest import mock

import pytest
from helpers.elections import command
from helpers.societies import request

from ballotmesh.roles.officer.election import Election, Phase
from ballotmesh.roles.officer.polling.remote import Hours, Reason, RemoteBox

STATED_START, STATED_END = (datetime(2031, 5, 24, hour, tzinfo=UTC).timestamp() for hour in (6, 18))


def serve(society, *options, status=0):
    """Starts the server, and stops it at once."""
    with mock.patch("ballotmesh.apps.cli.serve._watch"):
        return command("serve", society.election.folder, "--port", 0, *options, status=status)


def is_closed_at(society, seconds):
    with Election(society.election.folder) as election:
        shut = RemoteBox(election).why_shut(seconds)
    return shut is not None and shut.reason is Reason.CLOSED


def test_a_plain_server_after_a_crash_takes_no_late_ballot(society):
    serve(society, "--closes", "2020-01-01 12:00Z")
    assert "To move it, serve with --closes" in serve(society).err
    late = society.seal(1)
    with society.serving() as server:
        headers = {"Ballotmesh-Claim": late.submission.claim.to_line().strip()}
        _, answer, _ = request(server, "POST", "/api/ballot", late.ballot.data, headers)
    assert answer["reason"] == "closed"


def test_the_end_that_the_ballot_states_holds_unasked_and_its_start_does_not(keyed):
    keyed.issue()
    served = serve(keyed)
    assert ("takes ballots until" in served.out, served.err) == (True, "")
    assert (is_closed_at(keyed, STATED_END - 1), is_closed_at(keyed, STATED_END)) == (False, True)
    box = RemoteBox(keyed.election, clock=lambda: STATED_START)
    box.keep_hours()
    assert keyed.election.phase is Phase.READY
    serve(keyed, "--scheduled")
    box.keep_hours()
    assert keyed.election.phase is Phase.VOTING


@pytest.mark.parametrize("hours_later", [-1, 2])
def test_only_a_typed_time_moves_the_close(society, hours_later):
    moved = STATED_END + 3600 * hours_later
    with society.serving() as running:
        assert (
            "Tell the members" in serve(society, "--closes", datetime.fromtimestamp(moved, UTC)).err
        )
        assert request(running, "GET", "/api/election")[1]["closes_at"] == moved
    for options in ([], ["--scheduled"]):
        assert json.loads(serve(society, *options, "--json").out)["closes_at"] == moved
    assert (is_closed_at(society, moved - 1), is_closed_at(society, moved)) == (False, True)


def test_a_server_that_cannot_start_moves_nothing(society):
    with society.serving() as running:
        port = running.url.split(":")[-1].strip("/")
        serve(society, "--port", port, "--closes", "2031-06-01 12:00Z", status=1)
        assert "before it opens" in serve(society, "--opens", "2031-06-01 12:00Z", status=2).err
        assert running.box.hours == Hours(None, STATED_END)
