"""A holder's one command, against the real officer's side and host nodes."""

import stat
from contextlib import ExitStack

import pytest
from helpers.elections import PATIENT, Trial, counts
from helpers.host_boards import wait_until
from helpers.sittings import Sitting, said, until_said

from ballotmesh.apps.rehearsal.attending import AttendingHolder
from ballotmesh.protocol import PollRules
from ballotmesh.protocol.spoken import Compared, spoken
from ballotmesh.record.verifier import verify_record
from ballotmesh.roles.holder.approving import Consent
from ballotmesh.roles.officer.count.decrypting import run_count, write_record
from ballotmesh.roles.officer.courier import Courier
from ballotmesh.roles.officer.exports import write_charter_file
from ballotmesh.roles.officer.key.ceremony import run_ceremony
from ballotmesh.roles.officer.key.chartering import propose
from ballotmesh.roles.officer.meeting.abandoning import abandon
from ballotmesh.roles.officer.polling.box import BallotBox
from ballotmesh.roles.officer.polling.closing import request_of
from ballotmesh.roles.officer.polling.handover import close_and_pack
from ballotmesh.support.progress import unwatched


@pytest.fixture
def sitting(tmp_path):
    with Sitting(tmp_path) as sitting:
        yield sitting


def until_asked(holder, consent):
    wait_until(lambda: holder.asked == consent)


def test_an_evening_takes_one_answer_for_the_panel_and_one_for_each_poll(tmp_path):
    with Sitting(tmp_path, approved=[3], mesh={"loss": 0.1, "mtu": 250}) as sitting:
        with sitting.holder(1) as ann, sitting.holder(2) as bo:
            for holder in ann, bo:
                until_said(holder, "Approved.")
            assert said(ann, spoken(Compared.PANEL, sitting.panel.digest))
            for number, choices in (1, (0, 0, 1)), (2, (1, 1, 1)):
                election = sitting.close_poll(*choices)
                assert counts(sitting.count(election)) == [choices.count(0), choices.count(1)]
                for holder in ann, bo:
                    until_said(holder, f"The record of poll {number} is verified")
                assert said(ann, spoken(Compared.BOX, request_of(election).digest))
            assert said(ann, "New roof?")
            assert said(ann, "Not carried: 0 for, 3 against")
            assert said(ann, "destroyed the key of poll 1")
            assert not said(ann, "destroyed the key of poll 2")
        assert ann.answers == bo.answers == ["approve", "1", "2", "destroy"]
        assert (sitting.held(1), list(sitting.held(3))) == ({}, [1, 2])

    summary = ann.summary
    assert (summary.approved, summary.destroyed, summary.problems) == ([1, 2], [1, 2], [])
    report = verify_record(summary.records[1], expect=sitting.panel.digest.hex(), jobs=1)
    assert report.valid
    assert list(next(iter(report.totals.values())).values()) == [2, 1]
    kept = [path for path in (tmp_path / "holder-1").rglob("*") if path.name != ".lock"]
    assert {stat.S_IMODE(path.stat().st_mode) for path in kept} == {0o600, 0o700}


def test_a_lone_election_in_the_standard_suite_needs_no_file_either(tmp_path):
    with Trial(tmp_path, 2, 2, fewest_ballots=2) as trial, ExitStack() as stack:
        election, mesh = trial.election, stack.enter_context(trial.mesh())
        mesh.relay = courier = Courier(election.folder)
        ann, _ = (
            stack.enter_context(AttendingHolder(trial.boards.port(n), tmp_path / f"holder-{n}"))
            for n in (1, 2)
        )
        propose(election, trial.terms)
        write_charter_file(election)
        run_ceremony(election, mesh, PATIENT)
        BallotBox(election).open()
        trial.cast(0, 1, 0)
        close_and_pack(election, unwatched)
        assert counts(run_count(election, mesh, PATIENT)) == [2, 1]
        record = write_record(election)
        courier.linger(mesh)
        # Nobody listens now, and nobody tells it that the evening is over.
        summary = wait_until(lambda: ann.summary)
    assert ann.answers == ["approve", "approve", "destroy"]
    assert not summary.board.holds_key
    assert verify_record(summary.records[0], jobs=1).totals == verify_record(record, jobs=1).totals


def test_waiting_polls_are_taken_in_the_order_that_the_room_announces(sitting):
    sitting.close_poll(0, 1)
    sitting.close_poll(0)
    with sitting.holder(1, cued=True) as ann:
        until_asked(ann, 1)
        assert said(ann, "Poll 2: Village Hall (not counted)")
        ann.type("2")
        until_asked(ann, Consent.FEW_BALLOTS)
        assert said(ann, "this box is of poll 1, and you typed 2, so nothing was approved")
        ann.type("2")
        until_said(ann, "Nothing was approved. Press Enter")
        ann.type("2")
        ann.cue()
        until_said(ann, "You have approved the count of poll 2")
    assert ann.answers[-2:] == ["few", "2"]
    assert [poll.approved for poll in sitting.held(1).values()] == [False, True]


def test_an_answer_waits_for_a_board_that_has_lost_power(sitting):
    sitting.close_poll(0, 1)
    with sitting.holder(1, cued=True) as ann:
        until_asked(ann, 1)
        sitting.boards.switch_off(1)
        ann.cue()
        wait_until(lambda: "Plug it in again" in ann.doing)
        sitting.boards.switch_on(1)
        until_said(ann, "You have approved the count of poll 1")
    assert ann.answers == ["1"]
    with sitting.holder(1) as again:
        until_said(again, "You have approved the count of poll 1")
    assert again.answers == []


def test_a_holder_whom_the_quorum_did_not_need_still_gets_the_record(sitting):
    election = sitting.close_poll(0, 1)
    slow = sitting.attend(3, cued=True)
    until_asked(slow, 1)
    sitting.attend(1), sitting.attend(2)
    sitting.count(election)
    until_said(slow, "The record of poll 1 is verified")
    assert said(slow, "That needs no answer now")
    assert slow.answers == []


def test_a_key_outlives_a_kept_record_that_has_been_damaged(sitting):
    election = sitting.close_poll(0, 1)
    sitting.attend(2)
    with sitting.holder(1) as ann:
        sitting.count(election)
        until_said(ann, "The record of poll 1 is verified")
        sitting.boards.switch_off(1)
    sitting.stop_officer()
    sitting.boards.switch_on(1)
    (record,) = (sitting.folder / "holder-1").glob("poll-1-*/record.zip")
    whole = record.read_bytes()

    record.write_bytes(whole[:-40])
    with sitting.holder(1) as ann:
        until_said(ann, "STOP")
    assert list(sitting.held(1)) == [1]

    record.write_bytes(whole)
    with sitting.holder(1) as ann:
        until_said(ann, "The record of poll 1 is verified")
    assert (ann.answers, sitting.held(1)) == (["destroy"], {})


def test_abandoned_polls_go_only_on_a_word_of_their_own_and_before_the_board_is_full(tmp_path):
    with Sitting(tmp_path, rules=PollRules(most_polls=10)) as sitting:
        for _ in range(8):
            abandon(sitting.open())
        sitting.open()
        sitting.restart_officer()
        ann = sitting.attend(1, cued=True)
        until_asked(ann, Consent.ABANDON)
        ann.type("destroy")
        wait_until(lambda: ann.answers)
        assert not said(ann, "has destroyed")
        ann.type("")
        until_asked(ann, Consent.ABANDON)
        assert said(ann, "The officer has abandoned polls 1, 2, 3, 4, 5, 6, 7 and 8.")
        ann.cue()
        until_said(ann, "has destroyed")
        ann.leave()
        summary = wait_until(lambda: ann.summary)
    assert [poll.number for poll in summary.board.status.polls] == [9]
