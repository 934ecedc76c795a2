"""Guardian 3 cheats in the ceremony. It is also the relay between the other two and the root."""

import itertools

import pytest
from helpers.elections import command
from helpers.known_keys import SUITE
from system.cheats.guardian import DROP, Cheat, proven_key, put_coefficient, spoil_backup_for_1
from system.cheats.scenes import (
    HUNG_S,
    Caller,
    address,
    assert_counts_right,
    assert_restart_finishes,
    copy_of,
    eventually,
    flipped,
    open_and_vote,
    stages,
    stored,
    verdict_on,
)

from ballotmesh.boards.link import EVERYONE, TALLIER
from ballotmesh.groups.modp.constants import P
from ballotmesh.protocol.judge import Verdict
from ballotmesh.protocol.wire import pb
from ballotmesh.protocol.wire.entries import (
    COMMIT,
    CONFIRM,
    ECHO,
    FIRST_COEFFICIENT,
    backup_position,
    coefficient_positions,
    want,
)
from ballotmesh.roles.officer.session import WaitOptions
from ballotmesh.suites import Coefficient, Proof
from ballotmesh.suites.standard.hashing import scalar_of
from ballotmesh.support.hashing import tagged_hash

HONEST = (1, 2)
BEHIND_THE_CHEAT = (3, 3, 0)


@pytest.fixture
def cheat(start):
    return Cheat(start(tapped=[3], parents=BEHIND_THE_CHEAT))


def faults_found(trial):
    """What the honest boards found by themselves."""
    elections = [stored(trial, number).election for number in HONEST]
    return {election.fault for election in elections if election.accuser == election.number}


def assert_convicted(cheat, deed, fault=None):
    trial = cheat.trial
    trial.approve_charter()
    eventually(lambda: {pb.STAGE_VOID, pb.STAGE_LIVE} & set(stages(trial, HONEST)))
    assert faults_found(trial) == ({fault} if fault else set())
    assert verdict_on(trial) == Verdict((3,), True, deed)
    assert pb.STAGE_LIVE not in stages(trial, HONEST)
    assert_restart_finishes(trial, HONEST)


def assert_blamed_for_the_stall(trial, last_round):
    """The officer comes to be told that guardian 3, and no other, is holding things up."""

    class BlamedError(Exception):
        pass

    def show(views):
        assert all(views[number - 1].done <= last_round for number in HONEST)
        troubles = {view.number: view.trouble for view in views if view.trouble}
        if list(troubles) == [3] and "holding up the others" in troubles[3]:
            raise BlamedError

    with pytest.raises(BlamedError):
        trial.ceremony(WaitOptions(HUNG_S, 1, show))


def negated(element):
    return (P - int.from_bytes(element)).to_bytes(len(element))


def negated_key(secret):
    """Its proof's equation holds, because the challenge is even."""
    commitment = negated(SUITE.generator_power(secret))
    for nonce in itertools.count(1):
        challenge = scalar_of(commitment, SUITE.generator_power(nonce))
        if challenge % 2 == 0:
            proof = Proof(challenge, (nonce + challenge * secret) % SUITE.order)
            return Coefficient(commitment, proof)
    return None


def test_a_bad_schnorr_proof(cheat):
    @cheat.on("coefficient")
    def spoil_the_last(message, _to):
        if message.coefficient.index == 1:
            message.coefficient.proof.response = flipped(message.coefficient.proof.response)

    assert_convicted(cheat, "announced a key with a false proof", pb.FAULT_BAD_PROOF)


def test_a_key_outside_the_group(cheat):
    cheat.announce([negated_key(5), *proven_key(7)])
    assert_convicted(cheat, "announced a key outside the group", pb.FAULT_OUTSIDE_GROUP)


def test_a_key_that_is_the_identity(cheat):
    cheat.announce(proven_key(0, 7))
    assert_convicted(cheat, "announced a key with a false proof", pb.FAULT_OUTSIDE_GROUP)


def test_a_key_of_the_wrong_length(cheat):
    @cheat.on("coefficient")
    def shorten(message, _to):
        message.coefficient.commitment = message.coefficient.commitment[1:]

    assert_convicted(cheat, "announced a key outside the group", pb.FAULT_MALFORMED)


def test_an_oversized_entry_does_not_pass_for_a_board_s_failing_flash(cheat):
    trial = cheat.trial
    trial.approve_charter([1])
    bloated = pb.Coefficient(commitment=bytes(512))
    bloated.MergeFromString(pb.Message(decrypt=pb.Decrypt(pad=bytes(600))).SerializeToString())
    with Caller(trial) as caller:
        reason = caller.refusal_of_envelope(1, cheat.sign(coefficient=bloated))
        assert (reason, caller.status(1).storage_failing) == (pb.REASON_STORAGE, False)


def test_too_few_commitments(cheat):
    trial = cheat.trial
    cheat.on("coefficient")(lambda message, _to: DROP if message.coefficient.index else None)
    trial.approve_charter()
    assert_blamed_for_the_stall(trial, pb.ROUND_ANNOUNCE)
    with Caller(trial) as caller:
        for number in HONEST:
            caller.entry(number, 3, FIRST_COEFFICIENT)
            assert caller.status(number).round == pb.ROUND_ANNOUNCE
    assert not cheat.tap.messages("echo", 1) + cheat.tap.messages("echo", 2)
    assert_restart_finishes(trial, HONEST, "--without", 3)


def test_nothing_at_all_and_it_sees_no_key_before_it_commits(cheat):
    trial = cheat.trial
    cheat.withhold("commit", "coefficient")
    trial.approve_charter()
    assert_blamed_for_the_stall(trial, pb.ROUND_COMMIT)
    with Caller(trial) as caller:
        for number in HONEST:
            # Entries come in order, so a coefficient would come before the next answer.
            envelope = want(
                trial.election.charter.digest, number, [COMMIT, *coefficient_positions(2)]
            )
            caller.ask(number, envelope, lambda signed: signed.kind == "commit")
            caller.entry(number, 3 - number, COMMIT)
    assert not cheat.tap.messages("coefficient", 1) + cheat.tap.messages("coefficient", 2)
    assert_restart_finishes(trial, HONEST, "--without", 3)


def test_a_copy_of_another_guardian_s_key(cheat):
    @cheat.on("coefficient")
    def copy(message, _to):
        for signed in cheat.tap.messages("coefficient", 1):
            if signed.message.coefficient.index == message.coefficient.index:
                return message.coefficient.CopyFrom(signed.message.coefficient)
        return DROP

    deed = "announced a key other than the one it committed to"
    assert_convicted(cheat, deed, pb.FAULT_BROKEN_COMMIT)


def test_two_guardians_with_one_key(start):
    trial = start(tapped=[2, 3])
    for number in (2, 3):
        Cheat(trial, number).announce(proven_key(5, 6 + number))
    trial.approve_charter()
    deed = "announced the same key"
    assert verdict_on(trial, suspicion=deed) == Verdict((2, 3), False, deed)
    assert stored(trial, 1).election.fault == pb.FAULT_COPIED_KEY
    assert_restart_finishes(trial, [1], "--without", "2,3", "--quorum", 1)


def test_different_announcements_to_different_peers(cheat):
    """Each honest board then finds the other's echo wrong, and accuses it."""
    trial = cheat.trial
    cheat.announce(proven_key(5, 7), to=lambda peer: peer == address(trial, 2))
    for_each = cheat.edits["commit"]
    cheat.on("commit", "coefficient")(lambda m, to: DROP if to == EVERYONE else for_each(m, to))
    cheat.relays = lambda p: p.signed.message.sender != 3 or p.destination == TALLIER
    assert_convicted(cheat, "told different boards of different keys", pb.FAULT_ECHO_DIFFERS)
    first_attempt = cheat.tap.messages("commit")[0].message.charter
    dealt = [signed.message.charter for signed in cheat.tap.messages("backup")]
    assert first_attempt not in dealt


def test_a_false_echo(cheat):
    @cheat.on("echo")
    def spoil(message, _to):
        message.echo.transcript = flipped(message.echo.transcript)

    cheat.trial.approve_charter()
    deed = "signed a list of keys that nobody announced"
    assert verdict_on(cheat.trial, suspicion=deed) == Verdict((3,), False, deed)
    assert not cheat.tap.messages("backup", 1) + cheat.tap.messages("backup", 2)
    assert_restart_finishes(cheat.trial, HONEST, "--without", 3)


def test_a_bad_backup(cheat):
    cheat.on("backup")(spoil_backup_for_1)
    assert_convicted(cheat, "dealt guardian 1 (Board 01) a false backup", pb.FAULT_BAD_BACKUP)


def test_a_backup_outside_the_group(cheat):
    """Whether its recipient complained would tell the cheat one bit of that board's key."""

    @cheat.on("backup")
    def negate(message, _to):
        message.backup.pad = negated(message.backup.pad)

    assert_convicted(cheat, "dealt a backup outside the group", pb.FAULT_OUTSIDE_GROUP)


def evidence_digest(caller, positions):
    """Of guardian 1's entries, as the cheat's board holds them."""
    return tagged_hash("evidence", *(caller.entry(3, 1, position).digest for position in positions))


def accuse_guardian_1(cheat, opened_key):
    """After guardian 1 has dealt it a good backup. The cheat keeps its own Confirm back."""
    trial = cheat.trial
    cheat.withhold("confirm")
    trial.approve_charter()
    with Caller(trial) as caller:
        positions = (COMMIT, *coefficient_positions(2), ECHO, backup_position(3))
        digest = evidence_digest(caller, positions)
    eventually(lambda: stages(trial, HONEST) == [pb.STAGE_CONFIRMED] * 2)
    complaint = pb.Complaint(
        accused=1,
        fault=pb.FAULT_BAD_BACKUP,
        opened_key=opened_key().to_bytes(32),
        evidence_digest=digest,
    )
    with Caller(trial) as caller:
        for number in HONEST:
            envelope = cheat.sign(complaint=complaint)
            assert caller.refusal_of_envelope(number, envelope) == pb.REASON_NONE
            assert caller.status(number).accuser == 3


def test_a_false_complaint_of_a_proof(cheat):
    trial = cheat.trial
    cheat.withhold("echo")
    trial.approve_charter()
    with Caller(trial) as caller:
        digest = evidence_digest(caller, (COMMIT, *coefficient_positions(2), ECHO))
        complaint = pb.Complaint(accused=1, fault=pb.FAULT_BAD_PROOF, evidence_digest=digest)
        caller.refusal_of_envelope(2, cheat.sign(complaint=complaint))
    eventually(lambda: stages(trial, HONEST) == [pb.STAGE_VOID] * 2)
    assert_convicted(cheat, "falsely accused guardian 1 (Board 01)")


def test_a_false_complaint_of_a_backup(cheat):
    accuse_guardian_1(cheat, cheat.own_key)
    assert verdict_on(cheat.trial) == Verdict((3,), True, "falsely accused guardian 1 (Board 01)")
    # The cheat has all three Confirms, so for all they know this key is in use.
    assert stages(cheat.trial, HONEST) == [pb.STAGE_CONFIRMED] * 2
    assert_restart_finishes(cheat.trial, HONEST)


def test_a_false_complaint_that_opens_a_wrong_key(cheat):
    accuse_guardian_1(cheat, lambda: 5)
    assert verdict_on(cheat.trial) == Verdict((3,), True, "falsely accused guardian 1 (Board 01)")


def test_a_false_complaint_that_opens_a_second_key(cheat):
    """The tallier is shown a key of the cheat's that no board saw, and under it nothing opens."""

    @cheat.on("coefficient")
    def show_another(message, to):
        if to == TALLIER and message.coefficient.index == 0:
            put_coefficient(message, *proven_key(5))

    accuse_guardian_1(cheat, lambda: 5)
    cheat.relays = lambda p: p.signed.kind != "coefficient" or p.signed.message.sender != 3
    deed = "announced a key other than the one it committed to"
    assert verdict_on(cheat.trial) == Verdict((3,), True, deed)


def confirmed_by_the_others(cheat):
    cheat.withhold("confirm")
    cheat.trial.approve_charter()
    eventually(lambda: stages(cheat.trial, HONEST) == [pb.STAGE_CONFIRMED] * 2)


def test_a_second_and_bad_backup_after_the_others_have_confirmed(cheat):
    trial = cheat.trial
    confirmed_by_the_others(cheat)
    with Caller(trial) as caller:
        first = caller.entry(1, 3, backup_position(1))
        second = copy_of(first.message)
        spoil_backup_for_1(second, None)
        caller.refusal_of_envelope(1, cheat.sign(recipient=1, backup=second.backup))
        assert caller.entry(1, 3, backup_position(1)) == first
    del cheat.edits["confirm"]
    trial.ceremony()
    open_and_vote(trial)
    assert assert_counts_right(trial, HONEST, without=[3]).missing == (3,)


def test_a_second_and_bad_backup_for_a_board_that_has_lost_its_journal(cheat):
    """It checks everything again, and still opens no key that the cheat could make live."""
    trial = cheat.trial
    confirmed_by_the_others(cheat)
    cheat.on("backup")(spoil_backup_for_1)
    trial.boards.switch_off(1)
    (trial.boards.board_folder(1) / "flash").unlink()
    trial.boards.switch_on(1)
    with Caller(trial) as caller:
        caller.entry(1, 3, backup_position(1))
        eventually(lambda: caller.status(1).round != pb.ROUND_DEAL)
        assert caller.status(1).stage == pb.STAGE_CONFIRMED
    assert not cheat.tap.messages("complaint")
    assert_restart_finishes(trial, HONEST, "--without", 3)


def test_a_confirm_of_another_key(cheat):
    trial = cheat.trial
    confirmed_by_the_others(cheat)
    with Caller(trial) as caller:
        wrong = copy_of(caller.entry(1, 1, CONFIRM).message).confirm
        wrong.joint_key = SUITE.generator_power(5)
        caller.refusal_of_envelope(1, cheat.sign(confirm=wrong))
        caller.entry(1, 2, CONFIRM)
        status = caller.status(1)
    assert (status.stage, status.waiting_for) == (pb.STAGE_CONFIRMED, 0b100)
    assert_blamed_for_the_stall(trial, pb.ROUND_CONFIRM)
    assert_restart_finishes(trial, HONEST, "--without", 3)


def test_no_word_that_the_key_is_live(cheat):
    """The honest boards cannot know that no ballot was cast, so their holders must wipe them."""
    trial = cheat.trial
    cheat.withhold("live")
    trial.approve_charter()
    eventually(lambda: stages(trial, HONEST) == [pb.STAGE_LIVE] * 2)
    assert_blamed_for_the_stall(trial, pb.ROUND_DONE)
    assert "ceremony is not finished" in command("open", trial.election.folder, status=1).err
    for number in HONEST:
        command("wipe", "--port", trial.boards.port(number), "--confirm", "Village Hall")
    assert_restart_finishes(trial, HONEST, "--without", 3)


def test_a_complaint_after_the_key_has_gone_live(cheat):
    trial = cheat.trial
    cheat.withhold("live")
    trial.approve_charter()
    eventually(lambda: stages(trial, HONEST) == [pb.STAGE_LIVE] * 2)
    complaint = cheat.sign(complaint=pb.Complaint(accused=1, fault=pb.FAULT_BAD_PROOF))
    with Caller(trial) as caller:
        caller.refusal_of_envelope(1, complaint)
    cheat.on("status")(lambda _message, _to: cheat.tap.forge(cheat.address, TALLIER, complaint))
    assert verdict_on(trial) == Verdict((3,), True, "complained of a key that it also confirmed")
    assert stages(trial, HONEST) == [pb.STAGE_LIVE] * 2


def test_a_wrong_decryption_share(start):
    trial = start(tapped=[3], parents=BEHIND_THE_CHEAT, voted=True)

    @Cheat(trial).on("shares")
    def move_a_vote(message, _to):
        if message.shares.index == 1:
            share = message.shares.shares[0]
            share.share = SUITE.product([share.share, SUITE.generator_power(1)])

    results = assert_counts_right(trial, (1, 2, 3))
    assert (results.wrong, results.missing) == ((3,), (3,))


def test_no_decryption_share(start):
    trial = start(tapped=[3], parents=BEHIND_THE_CHEAT, voted=True)
    Cheat(trial).withhold("shares")
    results = assert_counts_right(trial, (1, 2, 3), watch=WaitOptions(HUNG_S, 0.5))
    assert (results.wrong, results.missing) == ((), (3,))
