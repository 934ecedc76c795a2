"""One code for every poll, and a closing point for each."""

import pytest
from helpers.associations import AGAINST
from helpers.known_meetings import KnownMeeting

from ballotmesh.record.verifier import verify_record
from ballotmesh.roles.booth import open_store
from ballotmesh.roles.officer.election import Phase
from ballotmesh.roles.officer.file_names import PUBLIC_NAME
from ballotmesh.roles.officer.polling.box import BallotBox
from ballotmesh.roles.officer.polling.closing import close_box
from ballotmesh.roles.officer.polling.closing_point import (
    AwaitingRegistrarError,
    ask_to_close,
    await_closing_point,
    is_ready_to_close,
)
from ballotmesh.roles.officer.polling.remote import Reason, RefusedError
from ballotmesh.support.errors import BallotmeshError, InputError


def refusal(club, *arguments, **options):
    with pytest.raises(RefusedError) as raised:
        club.vote(*arguments, **options)
    return raised.value.reason


def test_one_code_votes_in_each_poll_with_its_weight(club):
    first, second = club.open(), club.open()
    for poll, name in ((first, "Ada"), (second, "Ada"), (first, "Cy"), (second, "Ed")):
        club.vote(poll, name)
    club.vote(first, "Bo", AGAINST)
    club.vote(second, "Ada", AGAINST)
    assert club.count(second)[:2] == (16, 1)
    *votes, roll = club.count(first)
    assert (votes, roll.voted, roll.weight_cast, roll.weight) == ([5, 2], 3, 7, 31)


def test_a_poll_for_one_group_has_only_its_members_and_their_turnout(club):
    poll = club.open(groups=["owners"], turnout="50%")
    assert refusal(club, poll, "Di") is Reason.NO_BALLOT
    club.vote(poll, "Cy")
    *_, roll = club.count(poll)
    assert (roll.members, roll.weight) == (3, 7)
    [outcome] = verify_record(poll.files / "record", jobs=1).outcomes
    assert (outcome.roll_weight, outcome.weight, outcome.carried) == (7, 4, True)


def test_a_poll_for_a_group_that_nobody_is_in_does_not_open(club):
    with pytest.raises(InputError, match="did you mean 'Owners'"):
        club.open(groups=["Onwers"])


def test_an_amendment_changes_every_open_poll_and_no_closed_one(club):
    closed, still_open = club.open(), club.open()
    for poll in (closed, still_open):
        club.vote(poll, "Ada")
        club.vote(poll, "Bo")
    club.get_closing_point(closed)
    club.amend("revoke", "Ada")
    club.amend("reissue", "Bo")
    club.amend("give_proxy", "Cy", "Di")
    votes_for, _, roll = club.count(closed)
    assert (votes_for, roll.members, roll.revocations, roll.proxies) == (3, 5, 0, 0)
    votes_for, _, roll = club.count(still_open)
    assert (votes_for, roll.members, roll.revocations, roll.proxies) == (0, 4, 1, 1)


def test_a_poll_takes_no_ballot_while_it_waits_for_the_registrar(club):
    poll = club.open()
    with pytest.raises(AwaitingRegistrarError, match="registrar close --poll 1"):
        close_box(poll)
    club.vote(poll, "Ada")
    with pytest.raises(AwaitingRegistrarError):
        await_closing_point(poll, 0)
    assert (refusal(club, poll, "Bo"), poll.phase) == (Reason.CLOSED, Phase.VOTING)
    assert club.count(poll)[0] == 1


def test_a_closing_by_file_ends_voting_on_the_page(club):
    poll = club.open()
    club.vote(poll, "Ada")
    club.amend("close_poll", poll.number)
    assert refusal(club, poll, "Bo") is Reason.CLOSED
    report = club.audit(poll)
    assert report.valid
    assert "Roll fingerprint" not in str(report.notes)


def test_a_poll_that_the_registrar_closed_too_soon_does_not_open(club):
    club.amend("close_poll", 1)
    with pytest.raises(BallotmeshError, match="put its item again"):
        BallotBox(club.meeting.put()).open()


def test_a_sealed_roll_closes_every_poll_to_come_and_takes_no_amendment(club):
    club.amend("seal")
    for name, weight in (("Ada", 1), ("Bo", 2)):
        poll = club.open()
        assert is_ready_to_close(poll)
        club.vote(poll, name)
        ask_to_close(poll)
        assert club.catch_up().closings_wanted == []
        assert club.count(poll)[0] == weight
    with pytest.raises(InputError, match="sealed"):
        club.registrar.reissue("Ada")
    assert not list(club.registrar.folder.glob("letters-amendment-*"))


def test_a_booth_on_a_meetings_folder_takes_the_poll_that_is_named(tmp_path):
    with KnownMeeting(tmp_path) as meeting:
        _, second = meeting.open(), meeting.open()
        with open_store(tmp_path, "hall", poll=2) as store:
            assert store.certificate.key_fingerprint == second.certificate.key_fingerprint
        for source, poll in ((tmp_path, None), (second.files / PUBLIC_NAME, 1)):
            with pytest.raises(InputError, match="poll 1"), open_store(source, "hall", poll=poll):
                pass


def test_totals_past_four_bytes(unrolled):
    unrolled.issue("Name,Shares\nAda,500000000.5\nBo,0.1\nCy,1\n")
    poll = unrolled.open()
    unrolled.vote(poll, "Ada")
    unrolled.vote(poll, "Bo", AGAINST)
    *votes, roll = unrolled.count(poll)
    assert (votes, roll.weight_decimals) == ([5_000_000_005, 1], 1)
