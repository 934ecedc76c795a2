"""What a holder is asked, and what a board does only when its holder agrees."""

import dataclasses

import pytest
from helpers.elections import PATIENT, command, counts
from system.cheats.guardian import Cheat
from system.cheats.scenes import (
    Caller,
    eventually,
    flipped,
    key_copies,
    open_and_vote,
    reboot,
    stages,
    stored,
)
from system.cheats.tallier import box_of, fork, one_voter, request_with

from ballotmesh.boards import MeshCredentials
from ballotmesh.boards.usb import RefusedError
from ballotmesh.protocol import Member, Policy
from ballotmesh.protocol.wire import Signer, pb
from ballotmesh.roles.officer.count.decrypting import write_record
from ballotmesh.roles.officer.election import Election
from ballotmesh.roles.officer.key.chartering import propose, restart
from ballotmesh.roles.officer.polling.closing import close_box, pack_box
from ballotmesh.support.fingerprints import fingerprint_text

ALL = (1, 2, 3)


def typing(trial, number, path, *lines, status=0):
    typed = "".join(f"{line}\n" for line in lines)
    return command(
        "guardian", path, "--port", trial.boards.port(number), typed=typed, status=status
    )


def test_a_charter_is_shown_whole_and_needs_the_word_approve(start):
    trial = start()
    path = propose(trial.election, trial.terms)
    for answer in ((), ("",), ("yes",)):
        shown = typing(trial, 1, path, *answer, status=1).err
    assert stages(trial, [1]) == [pb.STAGE_IDLE]
    for words in ("Village Hall", "New roof?", "Yes", "any 2 can count", "guardian 1 (Board 01)"):
        assert words in shown
    assert fingerprint_text(trial.election.charter.digest) in shown
    typing(trial, 1, path, " Approve ")
    seed = stored(trial, 1).election.seed
    typing(trial, 1, path)
    assert (stages(trial, [1]), stored(trial, 1).election.seed) == ([pb.STAGE_CEREMONY], seed)


def test_a_guardian_s_name_cannot_write_on_the_holder_s_screen(start):
    trial = start()
    puppet = Member("x\n\x1b[2A\u202ey", Signer(bytes(32)).public_key)
    terms = dataclasses.replace(trial.terms, roster=(*trial.terms.roster, puppet))
    shown = typing(trial, 1, propose(trial.election, terms), status=1).err
    assert "x\ufffd\ufffd[2A\ufffdy" in shown


def test_a_confirmed_key_is_given_up_only_for_the_word_abandon(start):
    trial = start(tapped=[3])
    Cheat(trial).withhold("confirm")
    trial.approve_charter()
    eventually(lambda: stages(trial, [1]) == [pb.STAGE_CONFIRMED])
    path = restart(trial.election, without=[3])
    assert "only if no ballot was ever cast" in typing(trial, 1, path, "approve", status=1).err
    with trial.board(1) as board, pytest.raises(RefusedError, match="has confirmed a key"):
        board.approve_charter(trial.election.charter.offer.envelope)
    assert stages(trial, [1]) == [pb.STAGE_CONFIRMED]
    typing(trial, 1, path, "abandon", "approve")
    assert stored(trial, 1).election.charter.attempt == 2


def test_a_box_is_approved_from_its_zip_and_the_board_carried_back(voted):
    close_box(voted.election)
    path = pack_box(voted.election)
    assert "the sum of 3 cast ballots" in typing(voted, 1, path, "few", status=1).err
    assert not stored(voted, 1).election.HasField("approved")
    for number in (1, 2):
        typing(voted, number, path, "approve")
        reboot(voted, number)
    assert counts(voted.count()) == [2, 1]


def test_after_the_count_no_word_approves_another_box(voted, stack, tmp_path):
    other = stack.enter_context(fork(voted.election, tmp_path / "other"))
    close_box(other)
    voted.cast(1, prefix="late")
    voted.close_and_approve()
    voted.count()
    refused = typing(voted, 1, box_of(other), "replace", "approve", status=1)
    assert "never counts twice" in refused.err


def test_the_box_of_another_election_fails_the_audit(voted, start):
    other = start(name="other").open()
    close_box(other.election)
    assert "this is another election" in typing(voted, 1, box_of(other.election), status=1).err


def test_a_board_with_a_live_key_takes_no_other_election_until_it_is_wiped(voted, stack, tmp_path):
    other = stack.enter_context(Election.create(tmp_path / "other", voted.manifest))
    path = propose(other, dataclasses.replace(voted.terms, policy=Policy.BUTTON))
    before = stored(voted, 1)
    assert "ballotmesh wipe" in typing(voted, 1, path, "abandon", "approve", status=1).err
    with voted.board(1) as board:
        with pytest.raises(RefusedError, match="holds the live key"):
            board.approve_charter(other.charter.offer.envelope, abandon_confirmed=True)
        with pytest.raises(RefusedError, match="holds the key"):
            board.enroll(pb.ROLE_ROOT, "Root", MeshCredentials.generate())
    with Caller(voted) as caller:
        assert caller.refusal_of_envelope(1, other.charter.offer.envelope) == pb.REASON_HOLDS_KEY
    assert stored(voted, 1) == before
    command("wipe", "--port", voted.boards.port(1), typed="Village Hall\n")
    typing(voted, 1, path, "approve")
    assert stored(voted, 1).election.charter_digest == other.charter.digest


def test_a_corrupt_copy_beside_an_absent_one_is_kept_until_the_holder_wipes_it(voted):
    first, second = key_copies(voted, 1)
    voted.boards.switch_off(1)
    corrupt = flipped(first.read_bytes())
    first.write_bytes(corrupt)
    second.unlink()
    voted.boards.switch_on(1)
    with voted.board(1) as board, pytest.raises(RefusedError, match="key store is damaged"):
        board.enroll(pb.ROLE_GUARDIAN, "Anew", MeshCredentials.generate())
    assert (first.read_bytes(), second.exists()) == (corrupt, False)

    command("wipe", "--everything", "--port", voted.boards.port(1), typed="wipe\n")
    with voted.board(1) as board:
        board.enroll(pb.ROLE_GUARDIAN, "Anew", MeshCredentials.generate())
    assert stored(voted, 1).enrolment.name == "Anew"


# ---- The button


def pressing(trial):
    """Options under which each holder presses when the tallier says that it waits for that."""

    def show(views):
        for view in views:
            if "press its button" in view.trouble:
                trial.boards.press_button(view.number)

    return dataclasses.replace(PATIENT, show=show)


def press_and_wait(trial, caller, number):
    trial.boards.press_button(number)
    eventually(lambda: not caller.status(number).wants_button)


def lock_by_button(trial, caller, request):
    for number in (1, 2):
        caller.answer(number, pb.Message(request=request.fields))
        press_and_wait(trial, caller, number)
    return pb.Message(lock=caller.lock_for(request, (1, 2)))


@pytest.fixture
def by_button(start):
    trial = start(policy=Policy.BUTTON)
    propose(trial.election, trial.terms)
    trial.ceremony(pressing(trial))
    open_and_vote(trial)
    return trial


def test_a_whole_election_by_button(by_button):
    trial, request = by_button, close_box(by_button.election)
    with Caller(trial) as caller:
        status = caller.answer(1, pb.Message(request=request.fields)).message.status
    assert status.wants_button
    assert not stored(trial, 1).election.HasField("approved")
    assert counts(trial.count(pressing(trial))) == [2, 1]
    key = fingerprint_text(trial.election.certificate.key_fingerprint)
    command("verify", write_record(trial.election), "--expect", key)


def test_a_tallier_that_misuses_the_button_can_never_count(by_button):
    """This is what the policy gives up: the boards do decrypt one voter's ballot."""
    trial, honest = by_button, close_box(by_button.election)
    spying = request_with(honest, one_voter(trial.election))
    with Caller(trial) as caller:
        lock = lock_by_button(trial, caller, spying)
        for number in (1, 2):
            caller.answer(number, lock)
            assert caller.answer(number, pb.Message(decrypt=spying.chunk(0, ALL))).kind == "shares"
            refusal = caller.refusal(number, pb.Message(request=honest.fields))
            assert refusal == pb.REASON_OTHER_REQUEST


def test_no_press_brings_back_a_withdrawn_approval(by_button):
    trial, honest = by_button, close_box(by_button.election)
    spying = request_with(honest, one_voter(trial.election))
    with Caller(trial) as caller:
        lock = lock_by_button(trial, caller, spying)
    for number in (1, 2):
        typing(trial, number, box_of(trial.election), "replace", "few", "approve")
    with Caller(trial) as caller:
        assert caller.refusal(1, pb.Message(request=spying.fields)) == pb.REASON_OTHER_REQUEST
        press_and_wait(trial, caller, 1)
        assert caller.refusal(1, lock) == pb.REASON_OTHER_REQUEST
    assert counts(trial.count()) == [2, 1]


def test_under_audit_a_press_approves_nothing(voted, start):
    request = close_box(voted.election)
    with Caller(voted) as caller:
        assert not caller.answer(1, pb.Message(request=request.fields)).message.status.wants_button
        press_and_wait(voted, caller, 1)
    assert not stored(voted, 1).election.HasField("approved")

    fresh = start(name="fresh")
    propose(fresh.election, fresh.terms)
    with Caller(fresh) as caller:
        offer = fresh.election.charter.offer.envelope
        assert caller.refusal_of_envelope(1, offer) == pb.REASON_USB_ONLY
        assert not caller.status(1).wants_button
