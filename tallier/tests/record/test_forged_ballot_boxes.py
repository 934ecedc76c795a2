"""Boxes that electionguard 1.4.0 would count wrongly, or whose faults it would not notice."""

import json
import shutil

import pytest
from helpers.forged_ballots import Forger
from helpers.known_records import editing, motion_election, problems_in

from ballotmesh.record.verifier import verify_record
from ballotmesh.suites import BallotState
from ballotmesh.suites.standard.ballots import model
from ballotmesh.suites.standard.ballots.reading import read_ballot
from ballotmesh.suites.standard.ballots.writing import write_ballot
from ballotmesh.support import limits
from ballotmesh.support.errors import InputError


def path_of(record, number):
    return record / f"submitted_ballots/submitted_ballot_ballot-{number}.json"


def parsed(record, number):
    election = motion_election()
    data = path_of(record, number).read_bytes()
    return read_ballot(data, election.manifest, election.keys.context, len(data))


def slip_in(record, ballot, **changes):
    """Adds a cast ballot, with its hash and code made right."""
    ballot = ballot._replace(state=BallotState.CAST, **changes)
    ballot = ballot._replace(
        hash=model.ballot_hash(ballot.id, ballot.manifest_hash, ballot.contests)
    )
    (record / f"submitted_ballots/{ballot.id}.json").write_bytes(write_ballot(ballot))


def test_three_votes_under_a_limit_proof_for_three(record):
    slip_in(record, Forger(motion_election()).ballot("cheat", (1, 1, 1), limit=3))
    assert problems_in(record) == [("limit-proof", "ballot 'cheat', contest 'motion'")]


def test_a_false_proof_that_a_vote_is_zero_or_one(record):
    slip_in(record, Forger(motion_election()).ballot("cheat", (2, -1, 0)))
    where = "ballot 'cheat', contest 'motion', selection 'yes'"
    assert problems_in(record) == [("selection-proof", where)]


def test_a_contest_three_times_on_one_ballot(record):
    ballot = Forger(motion_election()).ballot("cheat")
    slip_in(record, ballot, contests=ballot.contests * 3)
    assert problems_in(record) == [("ballot-contests", "ballot 'cheat'")]


@pytest.mark.parametrize("original", [0, 3], ids=["of a cast ballot", "of a challenged ballot"])
def test_a_copy_under_a_new_id(record, original):
    slip_in(record, parsed(record, original), id="the-copy")
    [problem] = verify_record(record).problems
    assert (problem.check, problem.where) == ("copied-ballot", "ballot 'the-copy'")
    assert f"ballot 'ballot-{original}'" in problem.detail


def test_a_copy_of_one_selection(record):
    forger = Forger(motion_election())
    slip_in(record, forger.ballot("one", nonces={1: 5}))
    slip_in(record, forger.ballot("other", nonces={2: 5}))
    assert problems_in(record) == [("copied-ballot", "ballot 'other'")]


def test_one_ballot_twice(record):
    shutil.copy(path_of(record, 1), path_of(record, 9))
    assert problems_in(record) == [("repeated-ballot", "ballot 'ballot-1'")]


def test_two_ballots_with_one_id(record):
    slip_in(record, Forger(motion_election()).ballot("ballot-1"))
    assert problems_in(record) == [("repeated-ballot", "ballot 'ballot-1'")]


@pytest.mark.parametrize(
    ("changes", "check"),
    [
        ({"code": "AB"}, "ballot-code"),
        ({"timestamp": 5}, "ballot-code"),
        ({"crypto_hash": "AB"}, "ballot-hash"),
        ({"manifest_hash": "AB"}, "manifest-hash"),
        ({"style_id": "moon"}, "ballot-style"),
        ({"state": 999}, "ballot-state"),
        ({"state": 3}, "ballot-state"),
        ({"state": None}, "ballot-state"),
        ({"nonce": "05"}, "ballot-nonce"),
    ],
    ids=str,
)
def test_a_wrong_field(record, changes, check):
    with editing(path_of(record, 1)) as ballot:
        ballot.update(changes)
    assert problems_in(record) == [(check, "ballot 'ballot-1'")]


def test_a_time_given_as_text_that_hashes_alike(record):
    with editing(path_of(record, 1)) as ballot:
        ballot["timestamp"] = str(ballot["timestamp"])
    assert problems_in(record) == [("format", "ballot 'ballot-1', timestamp")]


def test_a_valid_ballot_that_the_tally_leaves_out(record):
    slip_in(record, Forger(motion_election()).ballot("late"))
    assert {check for check, _ in problems_in(record)} == {"encrypted-tally"}


def test_a_cast_ballot_relabelled_as_spoiled(record):
    with editing(path_of(record, 1)) as ballot:
        ballot["state"] = 2
    assert {check for check, _ in problems_in(record)} == {"encrypted-tally"}


def test_a_cast_ballot_moved_among_the_withheld(record):
    path_of(record, 1).rename(record / "ballotmesh/withheld_ballots/moved.json")
    assert problems_in(record) == [("ballot-state", "ballot 'ballot-1'")]


def test_a_challenged_ballot_removed_with_its_decryption(record):
    path_of(record, 3).unlink()
    shutil.rmtree(record / "spoiled_ballots")
    assert problems_in(record) == [("ballot-chain", "ballot 'ballot-4'")]


def test_a_chain_that_forks(record):
    path_of(record, 2).write_bytes(
        write_ballot(parsed(record, 2)._replace(code_seed=parsed(record, 0).code))
    )
    assert problems_in(record) == [
        ("ballot-chain", "ballot 'ballot-3'"),
        ("ballot-chain", "ballot 'ballot-2'"),
    ]


def test_a_chain_from_no_known_device(record):
    with editing(record / "encryption_devices/device_7.json") as device:
        device["location"] = "elsewhere"
    assert problems_in(record) == [("ballot-chain", "ballot 'ballot-0'")]


def test_checking_stops_at_the_limit_on_problems(record, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PROBLEMS", 3)
    for number in range(10):
        (record / f"submitted_ballots/{number}.json").write_text(json.dumps([]))
    report = verify_record(record)
    assert [problem.where for problem in report.problems] == [
        f"submitted_ballots/{number}.json" for number in range(3)
    ]
    assert report.notes == ["Checking stopped after 3 problems."]


@pytest.mark.parametrize("limit", ["MAX_CHALLENGED_SELECTIONS", "MAX_RECORD_FILES"])
def test_a_box_past_a_limit_is_refused(record, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(InputError, match="more than the limit of 1 "):
        verify_record(record)
