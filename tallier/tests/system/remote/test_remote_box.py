import asyncio
import dataclasses
import time
from unittest import mock

import pytest
from helpers.booths import CLERK_CODE, booth_on, closed_and_verified, encrypt
from helpers.console_officer import SMALLEST, Officer
from helpers.elections import command
from helpers.phones import read_mailing

from ballotmesh.apps.kiosk.app import Kiosk
from ballotmesh.protocol.roll.codes import new_code
from ballotmesh.roles.booth import Admission, FolderStore
from ballotmesh.roles.booth.check_in import checking_in
from ballotmesh.roles.officer.intake.files import take_files
from ballotmesh.roles.officer.polling.box import BallotBox
from ballotmesh.roles.officer.polling.closing import close_box
from ballotmesh.roles.officer.polling.remote import (
    CHECK_WINDOW_S,
    Hours,
    Reason,
    RefusedError,
    RemoteBox,
)
from ballotmesh.suites import BallotState
from ballotmesh.support import limits
from ballotmesh.support.errors import InputError

CAST, CHALLENGED, WITHHELD = BallotState


def vote_in_booth(society, member):
    with society.booth_store() as store:
        booth = booth_on(store)
        booth.unlock(CLERK_CODE)
        booth.release(Admission("inland", member))
        code = encrypt(booth)
        booth.cast()
    return code


def cast_booth_file(society):
    return take_files(society.election, [society.registrar.folder / "hall.ballots"])


def test_the_last_ballot_counts_and_a_replay_changes_nothing(society):
    first, second = society.vote(1), society.vote(1, "sean", 2)
    assert society.offer(first.submission).counter == 1
    assert [society.state_of(one.ballot.code) for one in (first, second)] == [WITHHELD, CAST]
    for counter in (1, 2, 4):
        assert society.offer(society.seal(1, counter=counter).submission) is Reason.WRONG_COUNTER
    # Not even its own voter can sign the old one again, or have it opened.
    phone = society.phone(society.letter(1)["voting_code"])
    for counter in (3, 0):
        again = phone.sign(first.ballot, first.nonce, counter)
        assert society.offer(again.submission) is Reason.INVALID_BALLOT
    report = closed_and_verified(society.election)
    assert (report.facts.cast, report.facts.withheld, report.facts.challenged) == (1, 1, 0)
    assert report.extensions.request.fields.roll_digest == society.registrar.roll.digest


def test_a_batch_judges_each_ballot_by_itself(society):
    one, rival, honest = society.seal(1), society.seal(1), society.seal(2)
    bad = dataclasses.replace(society.seal(3).submission, data=b"{}")
    batch = [one.submission, one.submission, rival.submission, bad, honest.submission]
    answers = RemoteBox(society.election, Hours()).take(batch)
    assert answers[0] == answers[1]
    reasons = [getattr(answer, "reason", None) for answer in answers]
    assert reasons == [None, None, Reason.WRONG_COUNTER, Reason.INVALID_BALLOT, None]
    assert closed_and_verified(society.election).facts.cast == 2


def test_a_copier_who_comes_first_is_refused(society):
    victim, thief = society.seal(2), society.phone(society.letter(3)["voting_code"])
    guessed = thief.sign(victim.ballot, society.election.scheme.new_nonce(), 1).submission
    with mock.patch(
        "ballotmesh.protocol.roll.claims.prove_nonces",
        return_value=victim.submission.claim.nonce_proof,
    ):
        lifted = thief.sign(victim.ballot, victim.nonce, 1).submission
    assert society.offer(guessed) is society.offer(lifted) is Reason.INVALID_BALLOT
    assert "nonces" in BallotBox(society.election).refusals()[0].cause
    assert society.offer(victim.submission).counter == 1


def test_what_is_refused_stores_nothing(society):
    honest, replace = society.seal(2), dataclasses.replace
    submission = honest.submission
    unsigned = replace(submission.claim, signature=bytes(64))
    test = society.seal(2, counter=0).submission
    for offered, reason in (
        (society.seal(2, code=new_code()).submission, Reason.UNKNOWN_CREDENTIAL),
        (replace(submission, claim=unsigned), Reason.WRONG_SIGNATURE),
        (society.seal(2, style="coast").submission, Reason.INVALID_BALLOT),
        (replace(submission, data=society.seal(2).ballot.data), Reason.INVALID_BALLOT),
        (replace(submission, nonce=honest.nonce), Reason.INVALID_BALLOT),
        (replace(submission, arrived_at=time.time() + 200_000), Reason.INVALID_BALLOT),
        (replace(test, nonce=honest.nonce), Reason.INVALID_BALLOT),
    ):
        assert society.offer(offered) is reason
    counts = "SELECT (SELECT count(*) FROM ballots) + (SELECT count(*) FROM claims)"
    assert society.election.store.database.value(counts) == 0


def test_challenges_are_limited_and_name_nobody(society, monkeypatch):
    monkeypatch.setattr(limits, "MAX_VOTER_CHALLENGES", 1)
    test = society.vote(1, counter=0)
    assert society.offer(society.seal(1, counter=0).submission) is Reason.TOO_MANY_BALLOTS
    assert society.state_of(test.ballot.code) == CHALLENGED
    assert list(society.election.roll.claim_lines()) == []
    society.vote(1)


def test_a_close_during_the_check_gives_no_receipt_and_an_earlier_one_holds(society):
    early, late = society.vote(1), society.seal(2)
    box, check = RemoteBox(society.election, Hours()), society.election.scheme.check

    def check_while_closing(ballots):
        close_box(society.election)
        return check(ballots)

    with mock.patch.object(society.election.scheme, "check", check_while_closing):
        assert society.offer(late.submission, box) is Reason.CLOSED
    assert society.offer(early.submission, box).ballot_code == early.ballot.code
    assert closed_and_verified(society.election).facts.cast == 1


def test_the_set_times_and_the_second_devices_window(keyed):
    keyed.issue()
    start = now = time.time()
    box = RemoteBox(keyed.election, Hours(start + 10, start + 20), lambda: now)

    def offer_at(seconds, sealed):
        nonlocal now
        now = start + seconds
        box.keep_hours()
        return keyed.offer(dataclasses.replace(sealed.submission, arrived_at=now), box)

    first = keyed.seal(1)
    assert offer_at(9, first) is Reason.NOT_OPEN
    assert offer_at(10, first).counter == 1
    assert offer_at(20, keyed.seal(2)) is Reason.CLOSED
    assert box.recent_ballot(first.ballot.code)[0] == first.ballot.data
    now = start + 11 + CHECK_WINDOW_S
    with pytest.raises(RefusedError, match="No such ballot"):
        box.recent_ballot(first.ballot.code)


def test_revoking_and_reissuing_cancel_ballots(society):
    revoked, stolen = society.vote(2), society.vote(3)
    society.registrar.revoke("2")
    [letter] = read_mailing(society.registrar.reissue("3"))
    society.hand_over()
    assert {society.state_of(one.ballot.code) for one in (revoked, stolen)} == {WITHHELD}
    assert society.offer(society.seal(3, counter=2).submission) is Reason.WITHDRAWN_CREDENTIAL
    society.vote(3, code=letter["voting_code"])
    roll = closed_and_verified(society.election).extensions.roll
    assert (roll.members, roll.remote, roll.superseded) == (3, 1, 2)


def test_a_booth_ballot_cancels_remote_ones_only_once_it_is_in_the_box(society):
    before = society.vote(2)
    codes = [vote_in_booth(society, "2"), vote_in_booth(society, "Bo Ek")]
    with pytest.raises(InputError, match="no member was checked in"):
        cast_booth_file(society)
    society.hand_over()
    assert society.state_of(before.ballot.code) == CAST
    assert "not in the box: 2" in command("status", society.election.folder).out
    after = society.vote(2, counter=2)
    cast_booth_file(society)
    assert cast_booth_file(society).repeated == 2
    states = map(society.state_of, [before.ballot.code, after.ballot.code, *codes])
    assert list(states) == [WITHHELD, WITHHELD, WITHHELD, CAST]
    assert society.offer(society.seal(2, counter=3).submission) is Reason.VOTED_IN_BOOTH
    roll = closed_and_verified(society.election).extensions.roll
    assert (roll.remote, roll.in_booth, roll.missing_booth_ballots) == (0, 1, 0)


def test_the_clerk_checks_a_member_in(society):
    with (
        pytest.raises(InputError, match="registrar's computer"),
        checking_in(FolderStore(society.election, "hall"), None),
    ):
        pass
    vote_in_booth(society, "2")

    async def check_in(store):
        kiosk = Kiosk(store)
        async with kiosk.run_test(size=SMALLEST) as pilot:
            clerk = Officer(kiosk, pilot)
            for prompt, typed in (
                ("SET UP THE BOOTH", CLERK_CODE),
                ("once more", CLERK_CODE),
                ("LOCKED", CLERK_CODE),
                ("number or name:", "9"),
                ("is no member's", "2"),
                ("Bo Ek (2). VOTED IN A BOOTH", "1"),
                ("Ada Lund (1). Enter releases", "1"),
            ):
                await clerk.sees(prompt)
                await clerk.until(lambda: kiosk.focused is not None, "the field")
                kiosk.focused.value = typed
                await clerk.press("enter")
            await clerk.sees("MARK YOUR BALLOT: 1 of 3")

    with society.booth_store() as store:
        asyncio.run(check_in(store))
