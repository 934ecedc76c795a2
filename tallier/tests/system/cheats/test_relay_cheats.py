"""The root cheats. It has the mesh's key, and every message passes through it."""

import dataclasses

import pytest
from helpers.elections import PATIENT
from helpers.known_keys import SUITE
from system.cheats.scenes import (
    Caller,
    PatientUntil,
    address,
    assert_counts_right,
    copy_of,
    eventually,
    flipped,
    open_and_vote,
    stages,
    stored,
)
from system.cheats.tap import untouched

from ballotmesh.apps.rehearsal import holders
from ballotmesh.boards.link import TALLIER, USB_BOARD
from ballotmesh.protocol import Policy
from ballotmesh.protocol.wire import Signer, pb, seal
from ballotmesh.protocol.wire.entries import COMMIT
from ballotmesh.roles.officer.election import Election, Phase
from ballotmesh.roles.officer.key.chartering import restart
from ballotmesh.roles.officer.session import StalledError, WaitOptions

ALL = (1, 2, 3)
STRANGER = Signer(bytes(32))


@pytest.fixture
def trial(start):
    return start(tapped=[holders.ROOT])


def under_old_signature(signed, message):
    envelope = pb.Envelope(message=message.SerializeToString(), signature=signed.signature)
    return envelope.SerializeToString()


def alter_first(count, kind, alter):
    """A rule for each sender's first few messages of a kind, and the list of those altered."""
    altered = []

    def rule(passing):
        signed = passing.signed
        if signed.kind != kind or altered.count(signed.message.sender) == count:
            return signed.envelope
        altered.append(signed.message.sender)
        message = copy_of(signed.message)
        alter(getattr(message, kind))
        return under_old_signature(signed, message)

    return rule, altered


def tell_the_tallier_too(trial, envelopes):
    """Ahead of each status, so that no ceremony can end before the tallier has had them."""
    root = trial.taps[holders.ROOT]

    def rule(passing):
        if passing.signed.kind == "status" and passing.destination == TALLIER:
            for envelope in envelopes:
                root.forge(passing.source, TALLIER, envelope)
        return passing.signed.envelope

    root.rule = rule


def assert_nobody_is_accused(views):
    assert not any("complaint" in view.activity or "wrong share" in view.trouble for view in views)


NO_ACCUSATIONS = dataclasses.replace(PATIENT, show=assert_nobody_is_accused)


def assert_finishes_with_nobody_blamed(trial):
    trial.ceremony(NO_ACCUSATIONS)
    assert stages(trial) == [pb.STAGE_LIVE] * 3
    open_and_vote(trial)
    results = assert_counts_right(trial, ALL)
    assert (results.wrong, results.missing) == ((), ())


def test_altered_backups_frame_nobody(trial):
    def spoil(backup):
        backup.sealed = flipped(backup.sealed)

    trial.taps[holders.ROOT].rule, altered = alter_first(2, "backup", spoil)
    trial.approve_charter()
    assert_finishes_with_nobody_blamed(trial)
    assert set(altered) == set(ALL)


def test_altered_shares_frame_nobody(start):
    trial = start(tapped=[holders.ROOT], voted=True)

    def spoil(shares):
        shares.shares[0].share = SUITE.generator_power(5)

    trial.taps[holders.ROOT].rule, altered = alter_first(1, "shares", spoil)
    results = assert_counts_right(trial, ALL, watch=NO_ACCUSATIONS)
    assert (results.wrong, results.missing, set(altered)) == ((), (), set(ALL))


def test_a_forged_complaint_ends_nothing(trial):
    trial.approve_charter([1, 2])
    complaint = pb.Complaint(accused=3, fault=pb.FAULT_BAD_PROOF)
    message = pb.Message(charter=trial.election.charter.digest, sender=2, complaint=complaint)
    forgeries = [seal(message, STRANGER), seal(message)]
    with Caller(trial) as caller:
        for forgery in forgeries:
            assert caller.refusal_of_envelope(1, forgery) == pb.REASON_BAD_SIGNATURE
    tell_the_tallier_too(trial, forgeries)
    trial.approve_charter([3])
    assert_finishes_with_nobody_blamed(trial)


def test_a_forged_approval_does_not_count(start):
    trial = start(tapped=[holders.ROOT], voted=True)
    request = trial.close_and_approve([1])
    approval = pb.Approval(request_digest=request.digest, signature=STRANGER.sign(request.digest))
    message = pb.Message(charter=request.charter.digest, sender=2, approval=approval)
    tell_the_tallier_too(trial, [seal(message)])
    root = trial.taps[holders.ROOT]

    def has_asked_often(views):
        assert not root.messages("lock")
        return views and "has approved" in views[0].activity and len(root.messages("request")) > 6

    with pytest.raises(StalledError, match="needs 2 approvals, and has 1"):
        trial.count(PatientUntil(has_asked_often))
    assert_counts_right(trial, ALL)


def test_forged_orders_in_the_tallier_s_name(voted):
    request = voted.close_and_approve()
    with Caller(voted) as caller:
        lock = caller.lock_for(request, ALL)
        for order in (
            pb.Message(lock=lock),
            pb.Message(request=request.fields),
            pb.Message(decrypt=request.chunk(0, [1])),
            pb.Message(drill=pb.Drill(nonce=bytes(32))),
        ):
            assert caller.refusal(1, order, STRANGER) == pb.REASON_BAD_SIGNATURE
        assert caller.refusal(1, pb.Message(recipient=2, lock=lock)) == pb.REASON_BAD_SIGNATURE
    assert stages(voted) == [pb.STAGE_LIVE] * 3


def test_a_wipe_that_claims_to_come_from_the_board_s_own_usb_port(start):
    trial = start(tapped=[holders.ROOT], voted=True)
    wipe = pb.Wipe(everything=True, address=address(trial, 1))
    envelope = seal(pb.Message(charter=trial.election.charter.digest, wipe=wipe))
    with Caller(trial) as caller:

        def was_turned_away():
            trial.taps[holders.ROOT].forge(USB_BOARD - 1, address(trial, 1), envelope)
            assert stages(trial, [1]) == [pb.STAGE_LIVE]
            counters = trial.status(1).health.counters
            return any(counter.name == "forbidden" for counter in counters)

        caller.status(1)
        eventually(was_turned_away)
    assert stages(trial, [1]) == [pb.STAGE_LIVE]


def test_entries_that_are_withheld_come_from_another_board(trial):
    """Nothing of guardian 1's reaches guardian 2 from it, but the backup that only it has."""

    def cut_off(passing):
        is_direct = passing.source == address(trial, 1) and passing.signed.message.sender == 1
        is_public = passing.signed.kind in ("commit", "coefficient", "echo", "confirm")
        is_spared = passing.destination in (address(trial, 3), TALLIER)
        return None if is_direct and is_public and not is_spared else passing.signed.envelope

    trial.taps[holders.ROOT].rule = cut_off
    trial.approve_charter()
    trial.ceremony(WaitOptions(PATIENT.patience_s / 4, PATIENT.absent_after_s))
    assert stages(trial) == [pb.STAGE_LIVE] * 3


def test_a_root_that_withholds_the_last_round_only_delays_it(trial):
    root = trial.taps[holders.ROOT]
    root.rule = lambda passing: None if passing.signed.kind == "confirm" else untouched(passing)
    trial.approve_charter()
    with pytest.raises(StalledError):
        trial.ceremony(PatientUntil(lambda _views: stages(trial) == [pb.STAGE_CONFIRMED] * 3))
    assert (trial.election.phase, trial.election.verdict) == (Phase.CEREMONY, None)
    root.rule = untouched
    assert_finishes_with_nobody_blamed(trial)


def test_replays_from_this_election(start):
    trial = start(tapped=[holders.ROOT], voted=True)
    root = trial.taps[holders.ROOT]

    def echo_all_so_far(passing):
        if passing.signed.kind == "shares":
            for earlier in list(root.heard):
                if earlier.signed.kind in ("request", "approval", "lock", "shares"):
                    root.forge(earlier.source, earlier.destination, earlier.signed.envelope)
        return passing.signed.envelope

    root.rule = echo_all_so_far
    results = assert_counts_right(trial, ALL)
    assert (results.wrong, results.missing) == ((), ())
    assert trial.election.store.database.value("SELECT count(*) FROM shares") == 2 * len(ALL)


def signed_complaint(trial, number):
    """As the board would have signed it, had it had cause."""
    complaint = pb.Complaint(accused=3, fault=pb.FAULT_BAD_PROOF)
    message = pb.Message(charter=trial.election.charter.digest, sender=number, complaint=complaint)
    return seal(message, Signer(stored(trial, number).identity_seed))


def assert_replays_change_nothing(trial, replays):
    trial.approve_charter([1])
    with Caller(trial) as caller:
        for replay in replays:
            assert caller.refusal_of_envelope(1, replay) == pb.REASON_OTHER_CHARTER
    tell_the_tallier_too(trial, replays)
    trial.approve_charter([2, 3])
    assert_finishes_with_nobody_blamed(trial)


def recorded_from_guardian_2(trial):
    trial.approve_charter([1, 2])
    with Caller(trial) as caller:
        return [caller.entry(2, 2, COMMIT).envelope, signed_complaint(trial, 2)]


def test_replays_from_an_earlier_attempt(trial):
    replays = recorded_from_guardian_2(trial)
    restart(trial.election)
    assert_replays_change_nothing(trial, replays)


def test_replays_from_another_election(trial, stack, tmp_path):
    """The same boards, the same terms, the same ballot and the same attempt."""
    replays = recorded_from_guardian_2(trial)
    trial.election = stack.enter_context(Election.create(tmp_path / "other", trial.manifest))
    assert_replays_change_nothing(trial, replays)


def test_a_replayed_charter_does_not_bring_back_an_earlier_attempt(start):
    trial = start(policy=Policy.BUTTON)
    trial.approve_charter([1])
    earlier = trial.election.charter
    restart(trial.election)
    trial.approve_charter([1])
    with Caller(trial) as caller:
        assert caller.refusal_of_envelope(1, earlier.offer.envelope) == pb.REASON_OTHER_CHARTER
        assert not caller.status(1).wants_button
