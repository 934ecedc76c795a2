"""Votes that are cast in the room, against check-ins that name their poll."""

import pytest
from helpers.associations import AGAINST, EQUALS, FOR, marks
from helpers.elections import command

from ballotmesh.model.manifest import PlainBallot
from ballotmesh.roles.booth import open_store
from ballotmesh.roles.booth.check_in import checking_in
from ballotmesh.roles.officer.count.fates import Fate, fates
from ballotmesh.roles.officer.file_names import PUBLIC_NAME
from ballotmesh.roles.officer.intake.casting import cast_file
from ballotmesh.roles.officer.polling.box import new_device
from ballotmesh.roles.officer.polling.remote import RefusedError
from ballotmesh.suites import BallotState
from ballotmesh.support.errors import BallotmeshError, InputError


def cast_paper(poll, text, name="paper.csv"):
    (path := poll.folder.parent / name).write_text(text)
    return cast_file(poll, path)


def in_booth(club, poll, name, role=FOR):
    """Returns what the clerk was told, and the booth's file."""
    path, scheme = club.registrar.folder / f"poll-{poll.number}.ballots", poll.scheme
    with (
        open_store(poll.files / PUBLIC_NAME, "hall", path) as store,
        checking_in(store, club.registrar.folder) as booth,
    ):
        booth.require_open()
        (admission, notes), device = booth.look_up(name), new_device("hall")
        plain = PlainBallot(f"hall-{device.device_id}", admission.style_id, marks(poll, role))
        ballot = scheme.encrypt(plain, scheme.new_nonce(), scheme.first_code_seed(device), 1)
        booth.keep(device, ballot, BallotState.CAST, b"", admission)
    return notes, path


def test_paper_replaces_a_members_remote_ballot_in_that_poll_alone(unrolled):
    (club := unrolled).issue(EQUALS)
    poll, other = club.open(), club.open()
    remote = club.vote(poll, "Ada")
    with pytest.raises(InputError, match="registrar paper"):
        cast_paper(poll, "id,Motion\n1,Against\n")
    club.amend("check_in_on_paper", ["Ada", "Bo", "Cy"], poll.number)
    with pytest.raises(RefusedError, match="on paper"):
        club.vote(poll, "Bo")
    club.vote(other, "Ada")
    club.vote(poll, "Di")
    sheet = "id,Motion\nmember-1,Against\nmember-2,Against\n"
    assert [cast_paper(poll, sheet).added for _ in range(2)] == [2, 0]
    *votes, roll = club.count(poll)
    assert (votes, roll.on_paper, roll.paper_check_ins, roll.voted) == ([1, 2], 2, 3, 3)
    assert dict(fates(poll))[remote.ballot.code] is Fate.REPLACED
    record = b"".join(path.read_bytes() for path in (poll.files / "record").rglob("*.*"))
    assert b"member-1" not in record
    assert club.count(other)[0] == 1


def test_never_more_paper_than_was_handed_out_to_that_group(unrolled):
    (club := unrolled).issue(EQUALS)
    poll = club.open(groups=["Owners", "Tenants"])
    club.amend("check_in_on_paper", ["Ada", "Bo", "Di"], poll.number)
    with pytest.raises(InputError, match="2 paper ballots of the style 'Tenants', .* out 1"):
        cast_paper(poll, "group,Motion\nOwners,For\nTenants,For\nTenants,Against\n")
    assert cast_paper(poll, "id,group,Motion\n1,Owners,For\n2,Tenants,For\n").added == 2
    with pytest.raises(InputError, match="handed out 1"):
        cast_paper(poll, "id,group,Motion\n3,Tenants,Against\n", "more.csv")
    command("withdraw", poll.folder, "1", "--confirm", "withdraw")
    cast_paper(poll, "id,group,Motion\n3,Tenants,Against\n", "more.csv")
    assert club.count(poll)[:2] == (0, 1)


def test_a_polls_paper_ballots_all_weigh_the_same(unrolled):
    (club := unrolled).issue("Name,Weight\nAda,3\nBo,3\nCy,5\n")
    poll = club.open()
    with pytest.raises(InputError, match="Cy: .* must all weigh the same.* in a booth"):
        club.registrar.check_in_on_paper(["Ada", "Cy"], poll.number)
    club.amend("check_in_on_paper", ["Ada", "Bo"], poll.number)
    with pytest.raises(InputError, match="handed out for that vote"):
        club.registrar.check_in_on_paper(["Ada"], poll.number)
    with pytest.raises(BallotmeshError, match="given a paper ballot"):
        in_booth(club, poll, "Ada")
    cast_paper(poll, "id,Motion\n1,For\n2,For\n")
    club.vote(poll, "Cy", AGAINST)
    assert club.count(poll)[:2] == (6, 5)


def test_a_proxy_casts_each_ballot_in_a_booth_and_the_check_in_holds_for_one_poll(club):
    club.amend("give_proxy", "Cy", "Di")
    poll, other = club.open(), club.open()
    club.vote(poll, "Di", AGAINST, proxy=1)
    assert "Proxy for Cy (3): look up each in turn" in in_booth(club, poll, "Di", AGAINST)[0]
    notes, path = in_booth(club, poll, "Cy")
    assert "ONLY THEIR PROXY, Di (4)" in notes
    assert "VOTED" not in in_booth(club, other, "Cy")[0]
    club.get_closing_point(poll)
    with pytest.raises(BallotmeshError, match="Poll 1 is closed"):
        in_booth(club, poll, "Ada")
    command("cast", poll.folder, path, "--poll", "1")
    *votes, roll = club.count(poll)
    assert (votes, roll.in_booth, roll.by_proxy, roll.superseded) == ([4, 8], 2, 1, 1)
    assert club.count(other)[2].missing_booth_ballots == 1


def test_what_a_proxy_cast_in_a_booth_is_cancelled_when_they_are_struck_off(club):
    club.amend("give_proxy", "Cy", "Di")
    poll = club.open()
    _, path = in_booth(club, poll, "Cy")
    club.catch_up()
    command("cast", poll.folder, path)
    club.amend("revoke", "Di")
    club.vote(poll, "Cy", AGAINST)
    assert club.count(poll)[:2] == (0, 4)
