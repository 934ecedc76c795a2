"""An officer, a proxy or a registrar cheats with the roll. Every sum and hash is made to agree."""

import dataclasses
import json
import shutil
from unittest import mock

import pytest
from helpers import p256_plain_verifier
from helpers.associations import AGAINST, EQUALS, Association, association, marks
from helpers.elections import command
from helpers.known_meetings import KnownMeeting

from ballotmesh.apps.rehearsal.phone import Phone
from ballotmesh.model.manifest import PlainBallot
from ballotmesh.protocol.roll.entries import Amendment, Change
from ballotmesh.protocol.roll.exchange import ClosingRequest
from ballotmesh.protocol.wire import Signer
from ballotmesh.record.verifier import verify_record
from ballotmesh.record.writer import RecordWriter
from ballotmesh.roles.officer.file_names import BOX_NAME
from ballotmesh.roles.officer.polling import closing
from ballotmesh.roles.officer.polling.box import BallotBox, new_device
from ballotmesh.roles.officer.polling.remote import Reason, RemoteBox
from ballotmesh.roles.registrar import Registrar
from ballotmesh.store.roll import RollBook, RollChain
from ballotmesh.suites import BallotState
from ballotmesh.suites.base.ballot import VOTING_PAGE
from ballotmesh.support.errors import BallotmeshError


@pytest.fixture
def unrolled(tmp_path):
    with association(tmp_path, fewest_ballots=2) as made:
        yield made


@pytest.fixture
def club(unrolled):
    unrolled.issue(most_proxies=1)
    return unrolled


def close_regardless(poll):
    with mock.patch.object(closing, "require_closing_point"):
        closing.close_box(poll)


def problem_of(poll):
    [problem] = verify_record(poll.files / BOX_NAME, closed_box=True, jobs=1).problems
    return f"{problem.check}: {problem.detail}"


def caught(club, poll):
    club.get_closing_point(poll)
    close_regardless(poll)
    return problem_of(poll)


def seal(club, poll, name, grant=0):
    return club.phone(poll, name).seal(next(iter(poll.manifest.styles)), marks(poll), 1, grant)


def force(poll, ballot, claim=None, device=VOTING_PAGE):
    if claim:
        poll.roll.add_claim(claim)
    with mock.patch.object(BallotBox, "require_voter", return_value=None):
        BallotBox(poll).deposit_from(device, ballot, BallotState.CAST, "forged", b"")


def stuff(poll, style=None):
    device, scheme = new_device("tallier"), poll.scheme
    plain = PlainBallot(
        f"b{device.device_id}", style or next(iter(poll.manifest.styles)), marks(poll)
    )
    ballot = scheme.encrypt(plain, scheme.new_nonce(), scheme.first_code_seed(device), 1)
    return ballot, None, device


def test_a_ballot_counted_with_another_weight(club):
    poll = club.open()
    club.vote(poll, "Ada")
    club.get_closing_point(poll)
    with mock.patch.object(RollBook, "weight_of", return_value=16):
        close_regardless(poll)
        assert "weight: it is counted with another weight" in problem_of(poll)
        club.meeting.count(poll)
    with pytest.raises(p256_plain_verifier.RefusedError, match="weight"):
        p256_plain_verifier.verify(poll.files / "record")


def test_a_weight_changed_on_the_roll(club):
    poll = club.open()
    club.vote(poll, "Ada")
    poll.store.database.run("UPDATE credentials SET weight = 16 WHERE weight = 1")
    assert "roll: the credentials up to here are not those" in caught(club, poll)


def test_weights_in_a_poll_without_a_roll(tmp_path):
    add_ballot = RecordWriter.add_ballot
    with KnownMeeting(tmp_path) as meeting:
        meeting.cast(poll := meeting.open(), 0)
        with mock.patch.object(
            RecordWriter, "add_ballot", lambda *given: add_ballot(*given[:3], 9)
        ):
            closing.close_box(poll)
        assert "weight: its ballots are weighted, and it has no roll" in problem_of(poll)


def test_a_count_of_voters_whose_weights_show_their_votes(unrolled):
    unrolled.issue("Name,Weight\nAda,2\nBo,2\nCy,3\nDi,3\n")
    for names, exposed in ((["Ada", "Bo"], 0), (["Ada", "Bo", "Cy"], 1), (unrolled.codes, 0)):
        poll = unrolled.open()
        for name in names:
            unrolled.vote(poll, name)
        unrolled.get_closing_point(poll)
        assert sum(unrolled.audit(poll).extensions.roll.exposed.values()) == exposed


@pytest.mark.parametrize(
    ("shares", "voters", "exposed"),
    [("11111", ["Di"], 4), ("11111", ["Di", "Ed"], 0), ("11122", ["Di", "Ed"], 5)],
)
def test_a_proxy_who_takes_their_own_ballots_off_the_totals(tmp_path, shares, voters, exposed):
    """Ada casts three ballots, which are as many as the panel asks for."""
    rows = map(",".join, zip(("Ada", "Bo", "Cy", "Di", "Ed"), shares, strict=True))
    with association(tmp_path, fewest_ballots=3) as club:
        club.issue("\n".join(["Name,Weight", *rows]), most_proxies=2)
        poll = club.open()
        for giver in "Bo", "Cy":
            club.vote(poll, "Ada", proxy=club.amend("give_proxy", giver, "Ada"))
        for name in "Ada", *voters:
            club.vote(poll, name)
        club.get_closing_point(poll)
        assert sum(club.audit(poll).extensions.roll.exposed.values()) == exposed


def test_a_registrar_who_signs_a_proxy_past_the_cap(club):
    poll = club.open()
    club.amend("give_proxy", "Ada", "Bo")
    with mock.patch.object(RollChain, "most_proxies", return_value=2):
        club.amend("give_proxy", "Cy", "Bo")
    assert "roll: the proxy is at the cap" in caught(club, poll)


def test_a_proxy_who_also_votes_under_a_grant_that_has_ended(club):
    club.amend("give_proxy", "Ada", "Bo")
    former = club.meeting.roll.last_entry()[0]
    club.amend("return_proxy", "Ada")
    slip, poll = club.amend("give_proxy", "Cy", "Bo"), club.open()
    club.vote(poll, "Bo", proxy=slip)
    sealed = seal(club, poll, "Bo", former)
    force(poll, sealed.ballot, sealed.submission.claim)
    assert "proxy: its signer has voted for more members" in caught(club, poll)


def test_a_member_who_votes_under_anothers_grant(club):
    club.amend("give_proxy", "Ed", "Bo")
    poll = club.open()
    sealed = seal(club, poll, "Ada", club.meeting.roll.last_entry()[0])
    assert RemoteBox(poll).take([sealed.submission])[0].reason is Reason.GIVEN_TO_PROXY
    force(poll, sealed.ballot, sealed.submission.claim)
    assert "proxy: the registrar never gave its signer that vote" in caught(club, poll)


def test_a_proxys_own_ballot_counted_as_the_heavier_one(club):
    club.amend("give_proxy", "Ed", "Bo")
    poll = club.open()
    sealed, grant = seal(club, poll, "Bo"), club.meeting.roll.last_entry()[0]
    force(poll, sealed.ballot, dataclasses.replace(sealed.submission.claim, grant=grant))
    assert "credential: its credential did not sign it" in caught(club, poll)


def test_a_vote_counted_for_both_its_member_and_its_proxy(club):
    poll = club.open()
    own = club.vote(poll, "Ada")
    club.amend("give_proxy", "Ada", "Bo")
    club.vote(poll, "Bo", proxy=1)
    poll.store.box.set_state(own.ballot.code, BallotState.CAST)
    assert "revoting: it was replaced" in caught(club, poll)


@pytest.mark.parametrize("borrowed", [False, True])
def test_a_poll_closed_at_a_point_before_a_revocation(club, borrowed):
    """The officer never takes the revocation. She may have another poll's closing to show."""
    earlier, poll = club.open(), club.open()
    club.vote(poll, "Ada")
    if borrowed:
        club.get_closing_point(earlier)
    club.registrar.revoke("Ada")
    close_regardless(poll)
    assert "closing: it does not end at the point" in problem_of(poll)


def test_a_closing_relabelled_for_another_poll(club):
    earlier, poll = club.open(), club.open()
    club.amend("close_poll", earlier.number)
    close_regardless(poll)
    path = poll.files / BOX_NAME / "ballotmesh/roll/00001.jsonl"
    path.write_text(path.read_text().replace('"poll": 1', '"poll": 2'))
    assert "roll: the registrar whom the charter names did not sign it" in problem_of(poll)


def test_a_closing_point_that_was_asked_for_early(club):
    poll = club.open()
    club.get_closing_point(poll)
    sealed = seal(club, poll, "Ada")
    force(poll, sealed.ballot, sealed.submission.claim)
    with pytest.raises(BallotmeshError, match="on other ballots"):
        closing.close_box(poll)
    assert "closing: they are not those on which" in caught(club, poll)


def test_polls_of_one_meeting_on_two_rolls(club, tmp_path):
    """Each fork of the chain is sound alone. Only one strikes Ed off, or has poll 1's closing."""
    first, second, third = club.open(), club.open(), club.open()
    for folder in club.meeting.folder, club.registrar.folder:
        shutil.copytree(folder, tmp_path / "fork" / folder.name)
    club.count(third)
    club.amend("revoke", "Ed")
    club.count(first)
    club.amend("seal")
    club.count(second)
    by_meeting = "verify", club.meeting.folder, "--jobs", 1, "--json"
    assert command(*by_meeting).json["valid"]

    with (
        KnownMeeting(tmp_path / "fork/meeting") as meeting,
        Registrar(tmp_path / "fork/office") as registrar,
    ):
        Association(meeting, registrar).count(meeting.election(2))
    shutil.rmtree(second.files)
    shutil.copytree(tmp_path / "fork/meeting/poll-2", second.files)
    assert command("verify", second.files / "record", "--jobs", 1, "--json").json["valid"]
    [problem] = command(*by_meeting, status=1).json["problems"]
    assert (problem["check"], problem["where"]) == ("roll-chain", "poll-2")


def test_a_stranger_who_asks_the_registrar_to_close_a_poll(club):
    request = ClosingRequest(1, bytes(32)).signed(Signer(bytes(32)), club.meeting.panel.digest)
    with pytest.raises(BallotmeshError, match="did not sign"):
        club.registrar.close_as_asked(request)
    assert club.registrar.roll.closed_polls() == []


def test_a_claim_moved_between_polls(club):
    """Even a voter who signs one poll's claim for the other's ballot gets nowhere."""
    first, second = club.open(), club.open()
    sealed = seal(club, second, "Ada")
    moved = Phone(second.scheme, first.certificate, club.codes["Ada"])
    submission = moved.sign(sealed.ballot, sealed.nonce, 1).submission
    force(second, sealed.ballot, submission.claim)
    assert "credential: its credential did not sign it" in caught(club, second)


def test_a_check_in_moved_between_polls(club):
    first, second = club.open(), club.open()
    ballot, _, device = stuff(second)
    club.amend("check_in", "Ada", ballot.code, first.number)
    club.amend("check_in_on_paper", ["Bo"], first.number)
    force(second, ballot, None, device)
    assert "credential: no credential signed it" in caught(club, second)


@pytest.mark.parametrize("styles", [["Owners", "Owners"], ["Tenants"]])
def test_stuffed_paper(unrolled, styles):
    unrolled.issue(EQUALS)
    poll = unrolled.open(groups=["Owners", "Tenants"])
    unrolled.amend("check_in_on_paper", ["Ada"], poll.number)
    for style in styles:
        force(poll, *stuff(poll, style))
    assert "paper: cast ballots that name no voter" in caught(unrolled, poll)


def test_a_voter_alone_among_paper_ballots_that_the_officer_has_seen(unrolled):
    unrolled.issue(EQUALS)
    for names, exposed in (([], 0), (["Cy"], 1), (["Cy", "Di"], 0)):
        poll = unrolled.open()
        unrolled.amend("check_in_on_paper", ["Ada", "Bo"], poll.number)
        for _ in range(2):
            force(poll, *stuff(poll))
        for name in names:
            unrolled.vote(poll, name)
        unrolled.get_closing_point(poll)
        assert sum(unrolled.audit(poll).extensions.roll.exposed.values()) == exposed


def test_a_member_counted_on_paper_and_remotely(club):
    poll = club.open()
    remote = club.vote(poll, "Ada", AGAINST)
    club.amend("check_in_on_paper", ["Ada"], poll.number)
    poll.store.box.set_state(remote.ballot.code, BallotState.CAST)
    assert "revoting: it was replaced" in caught(club, poll)


def test_a_field_that_an_amendments_digest_would_not_cover():
    line = json.loads(Amendment(Change.REVOCATION, bytes(32)).to_line())
    for more in ({"proxy": line["credential"]}, {"most_proxies": 1}, {"poll": -1}):
        with pytest.raises(BallotmeshError, match="belongs in no revocation"):
            Amendment.from_line(json.dumps(line | more).encode())
