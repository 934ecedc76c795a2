"""A holder withdraws an approval whose signature the tallier already has."""

import dataclasses

import pytest
from helpers.elections import PATIENT, counts
from system.cheats.scenes import Caller, PatientUntil, reboot, stages
from system.cheats.tallier import fork

from ballotmesh.apps.rehearsal import holders
from ballotmesh.protocol.wire import pb
from ballotmesh.roles.officer.polling.closing import close_box
from ballotmesh.roles.officer.session import StalledError


@pytest.fixture
def other(voted, stack, tmp_path):
    """A closed box that lacks the last ballot of `voted`."""
    election = stack.enter_context(fork(voted.election, tmp_path / "other"))
    close_box(election)
    voted.cast(1, prefix="late")
    return election


def gather_one_approval(trial, number):
    trial.close_and_approve([number])
    watch = PatientUntil(lambda _views: trial.election.store.count.approvals())
    with pytest.raises(StalledError):
        trial.count(watch)


def test_a_board_does_not_lock_on_a_request_that_its_holder_withdrew(voted, other):
    request = voted.close_and_approve()
    with Caller(voted) as caller:
        locks = [caller.lock_for(request, approvers) for approvers in ((1, 2), (2, 3))]
    holders.approve_count(voted.boards, other, [1])
    reboot(voted, 1)
    with Caller(voted) as caller:
        for lock in locks:
            assert caller.refusal(1, pb.Message(lock=lock)) == pb.REASON_OTHER_REQUEST
        assert caller.refusal(1, pb.Message(decrypt=request.chunk(0, [1]))) == pb.REASON_WRONG_STAGE
        assert caller.refusal(1, pb.Message(request=request.fields)) == pb.REASON_OTHER_REQUEST
    assert stages(voted, [1]) == [pb.STAGE_LIVE]

    voted.close_and_approve([1])
    assert counts(voted.count()) == [2, 2]
    assert stages(voted, [1]) == [pb.STAGE_LOCKED]


def test_a_withdrawn_approval_is_no_part_of_a_quorum_or_of_the_record(voted, other):
    gather_one_approval(voted, 1)
    holders.approve_count(voted.boards, other, [1])
    voted.close_and_approve([2])
    watch = PatientUntil(
        lambda views: len(voted.election.store.count.approvals()) == 2 and views[0].trouble
    )
    with pytest.raises(StalledError, match=r"needs 2 approvals, and has 1:\n.*another ballot box"):
        voted.count(watch, despite_other_request=True)
    assert stages(voted) == [pb.STAGE_LIVE] * 3

    voted.close_and_approve([3])
    shown = []
    watch = dataclasses.replace(PATIENT, show=shown.append)
    assert counts(voted.count(watch, despite_other_request=True)) == [2, 2]
    assert "approved another ballot box" in shown[-1][0].trouble
    assert stages(voted) == [pb.STAGE_LIVE, pb.STAGE_LOCKED, pb.STAGE_LOCKED]
    assert set(voted.election.store.count.approvals()) == {2, 3}
