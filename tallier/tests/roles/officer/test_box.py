import dataclasses

import pytest
from helpers.elections import votes

from ballotmesh.record.verifier import verify_record
from ballotmesh.roles.officer.polling.box import BallotBox, Turnout, new_device
from ballotmesh.roles.officer.polling.closing import close_box
from ballotmesh.suites import BallotError, BallotState
from ballotmesh.support.errors import BallotmeshError

CAST, CHALLENGED = BallotState.CAST, BallotState.CHALLENGED


class Voters:
    """One device's chain of ballots."""

    def __init__(self, election):
        self.election, self.box = election, BallotBox(election)
        self.seed = self.box.add_device(new_device("hall"))

    def encrypt(self, name):
        scheme = self.election.scheme
        [plain], nonce = votes(self.election.manifest, 0, prefix=name), scheme.new_nonce()
        ballot = scheme.encrypt(plain, nonce, self.seed, 1)
        self.seed = ballot.code
        return ballot, nonce


def refusal(box, ballot, state=CAST, nonce=b""):
    before = box.turnout()
    with pytest.raises(BallotError) as refused:
        box.deposit(ballot, state, "test", nonce)
    assert box.turnout() == before
    return refused.value.check


def test_a_repeat_counts_once_and_cannot_change_its_state(voting):
    voters = Voters(voting)
    ballot, nonce = voters.encrypt("a")
    assert voters.box.deposit(ballot, CAST, "test")
    assert not voters.box.deposit(ballot, CAST, "test")
    assert refusal(voters.box, ballot, CHALLENGED, nonce) == "ballot-state"
    assert refusal(voters.box, voters.encrypt("a")[0]) == "repeated-ballot"
    assert voters.box.turnout().cast == 1


def test_a_ballot_must_continue_a_chain_and_not_fork_it(voting):
    voters = Voters(voting)
    first, second, third = (voters.encrypt(name)[0] for name in "abc")
    voters.box.deposit(first, CAST, "test")
    assert refusal(voters.box, third) == "ballot-chain"
    voters.box.deposit(second, CAST, "test")
    voters.seed = first.code
    assert refusal(voters.box, voters.encrypt("d")[0]) == "ballot-chain"


def test_one_shared_selection_makes_a_copy(voting):
    voters = Voters(voting)
    first, second = (voters.encrypt(name)[0] for name in "ab")
    voters.box.deposit(first, CAST, "test")
    keys = (*second.copy_keys[:-1], first.copy_keys[0])
    assert refusal(voters.box, dataclasses.replace(second, copy_keys=keys)) == "copied-ballot"


def test_only_opened_challenges_within_the_charter_reach_the_boards(voting):
    voters = Voters(voting)
    voters.box.deposit(voters.encrypt("no-nonce")[0], CHALLENGED, "test")
    for name in ("one", "two", "past-the-limit"):
        ballot, nonce = voters.encrypt(name)
        assert refusal(voters.box, ballot, CHALLENGED, voting.scheme.new_nonce()) == "ballot-nonce"
        voters.box.deposit(ballot, CHALLENGED, "test", nonce)
    assert voters.box.turnout() == Turnout(cast=0, challenged=3, withheld=1, refused=0)
    assert {target.ballot_id for target in close_box(voting).targets} == {None, "one-0", "two-0"}
    assert verify_record(voting.folder / "ballot-box", closed_box=True).valid


def test_a_cast_ballot_keeps_no_nonce(voting):
    voters = Voters(voting)
    ballot, nonce = voters.encrypt("a")
    with pytest.raises(ValueError, match="must not be kept"):
        voters.box.deposit(ballot, CAST, "test", nonce)


def test_a_closed_box_takes_nothing_and_closes_the_same_way_again(voting):
    voters = Voters(voting)
    voters.box.deposit(voters.encrypt("a")[0], CAST, "test")
    digest = close_box(voting).digest
    with pytest.raises(BallotmeshError, match="cannot take ballots: voting has closed"):
        voters.box.deposit(voters.encrypt("b")[0], CAST, "test")
    with pytest.raises(BallotmeshError, match="cannot open the poll"):
        voters.box.open()
    assert close_box(voting).digest == digest


def test_refusals_are_counted_for_ever_and_kept_within_bounds(voting, monkeypatch):
    monkeypatch.setattr("ballotmesh.roles.officer.polling.box._MOST_REFUSALS_KEPT", 2)
    box = BallotBox(voting)
    for cause in "abc":
        box.note_refusal("test", cause)
    assert [entry.cause for entry in box.refusals()] == ["c", "b"]
    assert box.turnout().refused == 3
