"""The tallier cheats, against honest boards and holders who audit."""

import dataclasses
import itertools
import json
from unittest import mock

import pytest
from helpers.elections import command, counts
from helpers.known_keys import SUITE
from system.cheats.scenes import (
    Caller,
    address,
    assert_counts_right,
    copy_of,
    flipped,
    key_copies,
    reboot,
    stages,
    stored,
)
from system.cheats.tallier import box_of, fork, offer_with, one_voter, request_with

from ballotmesh.boards.usb import RefusedError
from ballotmesh.groups.elements import Ciphertext
from ballotmesh.groups.modp.constants import P
from ballotmesh.protocol import Charter, Member
from ballotmesh.protocol.wire import Signer, pb, seal
from ballotmesh.protocol.wire.entries import COMMIT, want
from ballotmesh.roles import holder
from ballotmesh.roles.officer.count.decrypting import write_record
from ballotmesh.roles.officer.key.chartering import propose
from ballotmesh.roles.officer.polling.closing import close_box
from ballotmesh.suites import BallotState
from ballotmesh.support.documents import to_base64
from ballotmesh.support.errors import InputError
from ballotmesh.support.fingerprints import fingerprint_text

ALL = (1, 2, 3)


def guardian(trial, number, path, *consents, status=0):
    confirms = (word for consent in consents for word in ("--confirm", consent))
    return command("guardian", path, "--port", trial.boards.port(number), *confirms, status=status)


def approve_unseen(trial, request, numbers):
    """As holders would who press a button, or who leave their boards with the officer."""
    for number in numbers:
        with trial.board(number) as board:
            board.approve_request(request.charter.digest, request.fields, replace=True)


def lock(caller, request, approvers, boards):
    message = pb.Message(lock=caller.lock_for(request, approvers))
    assert [caller.refusal(number, message) for number in boards] == [pb.REASON_NONE] * len(boards)


# ---- The charter


def test_different_charters_for_different_boards(start):
    trial = start()
    trial.approve_charter([1])
    other = offer_with(trial.election, lambda fields: setattr(fields, "fewest_ballots", 1))
    for number in (2, 3):
        with trial.board(number) as board:
            board.approve_charter(other)
    with Caller(trial) as caller:
        commit = caller.ask(
            2, want(Charter.read(other).digest, 2, [COMMIT]), lambda x: x.kind == "commit"
        )
        assert caller.refusal_of_envelope(1, commit.envelope) == pb.REASON_OTHER_CHARTER
        assert caller.status(1).waiting_for == 0b110
    with trial.board(1) as board, pytest.raises(RefusedError, match="another charter"):
        board.approve_charter(other)


def test_every_term_is_under_the_charter_s_signature_and_digest(start):
    trial = start()
    propose(trial.election, trial.terms)
    offer = trial.election.charter.offer
    changes = {str: lambda text: text + "!", int: lambda n: n ^ 3, bytes: flipped}
    with trial.board(1) as board:
        for place, field in itertools.chain(
            ((lambda c: c, field) for field in pb.Charter.DESCRIPTOR.fields),
            ((lambda c: c.roster[1], field) for field in pb.Member.DESCRIPTOR.fields),
        ):
            message = copy_of(offer.message)
            part = place(message.offer)
            if field.name == "roster":
                del part.roster[-1]
            else:
                value = getattr(part, field.name)
                value = bytes(32) if value == b"" else value
                setattr(part, field.name, changes[type(value)](value))
            envelope = seal(message, trial.election.signer)
            # A lone election's charter with one of a poll's fields is neither kind of charter.
            of_poll = field.name in ("panel_digest", "poll", "panel_number")
            why = "not signed by its tallier" + ("|panel numbers|cannot be read" if of_poll else "")
            with pytest.raises(RefusedError, match=why):
                board.approve_charter(envelope)
            with pytest.raises(InputError, match=why):
                Charter.read(envelope)


def test_invented_guardians_are_shown_to_the_holder(start):
    """Only people can tell that a fingerprint belongs to nobody."""
    trial = start()
    puppets = [Member(f"Board 0{n}", Signer(bytes([n]) * 32).public_key) for n in (2, 3)]
    terms = dataclasses.replace(trial.terms, roster=(trial.terms.roster[0], *puppets))
    path = propose(trial.election, terms)
    shown = guardian(trial, 1, path, status=1).err
    assert all(fingerprint_text(puppet.fingerprint) in shown for puppet in puppets)
    assert fingerprint_text(trial.terms.roster[1].fingerprint) not in shown
    assert "belongs to a holder you know" in shown
    assert "not one of those guardians" in guardian(trial, 2, path, "approve", status=1).err
    assert stages(trial) == [pb.STAGE_IDLE] * 3


def number_one_0(fields):
    """A dealer's polynomial at 0 is its secret key."""
    fields.roster[1].number = 0


def list_a_board_twice(fields):
    fields.roster[2].identity_key = fields.roster[1].identity_key


def ask_for_no_quorum(fields):
    fields.quorum = 0


def leave_the_board_out(fields):
    fields.roster[0].identity_key = Signer(bytes(32)).public_key


def choose_the_toy_group(fields):
    fields.suite = pb.SUITE_TEST


def test_a_guardian_numbered_0_and_other_unsound_charters(start):
    trial = start()
    propose(trial.election, trial.terms)
    with trial.board(1) as board:
        for change in (number_one_0, list_a_board_twice, ask_for_no_quorum, choose_the_toy_group):
            with pytest.raises(InputError):
                Charter.read(offer_with(trial.election, change))
            with pytest.raises(RefusedError) as refused:
                board.approve_charter(offer_with(trial.election, change))
            assert refused.value.reason == pb.REASON_BAD_CHARTER
        with pytest.raises(RefusedError, match="not on the roster"):
            board.approve_charter(offer_with(trial.election, leave_the_board_out))
    assert stages(trial, [1]) == [pb.STAGE_IDLE]


def test_a_charter_shown_with_another_ballot(start):
    trial = start()
    path = propose(trial.election, trial.terms)
    manifest = trial.manifest.file_bytes.replace(b'"Yes"', b'"Nay"')
    assert manifest != trial.manifest.file_bytes
    path.write_text(json.dumps(json.loads(path.read_text()) | {"manifest": to_base64(manifest)}))
    assert "not the one that the charter names" in guardian(trial, 1, path, "approve", status=2).err


# ---- The holder's commands


def test_an_approval_a_wipe_or_an_enrolment_over_the_mesh(voted):
    request = close_box(voted.election)
    before = stored(voted, 1)
    enrolment = pb.Enrolment(role=pb.ROLE_GUARDIAN, name="Mine", channel=1, mesh_secret=bytes(32))
    with Caller(voted) as caller:
        for message in (
            pb.Message(approve_request=pb.ApproveRequest(request=request.fields)),
            pb.Message(approve_charter=pb.ApproveCharter(offer=request.charter.offer.envelope)),
            pb.Message(wipe=pb.Wipe(address=address(voted, 1))),
            pb.Message(enroll=pb.Enroll(enrolment=enrolment)),
        ):
            assert caller.refusal(1, message) == pb.REASON_USB_ONLY
    assert stored(voted, 1) == before


# ---- The request


def test_a_decryption_that_too_few_have_approved(voted):
    request = voted.close_and_approve([1])
    with Caller(voted) as caller:
        alone = caller.lock_for(request, [1])
        approval = alone.approvals[0]
        borrowed = pb.Endorsement(guardian=2, signature=approval.signature)
        for approvals in ([], [approval], [approval, approval], [approval, borrowed]):
            message = pb.Message(lock=pb.Lock(request=request.fields, approvals=approvals))
            assert caller.refusal(1, message) == pb.REASON_TOO_FEW_APPROVALS
        chunk = pb.Message(decrypt=request.chunk(0, [1]))
        assert caller.refusal(1, chunk) == pb.REASON_WRONG_STAGE
    assert stages(voted) == [pb.STAGE_LIVE] * 3


def test_a_base_outside_the_group(voted):
    """Even in an approved request: its share would give away a bit of the key."""
    honest = close_box(voted.election)
    target = honest.targets[0]
    pads = (P - int.from_bytes(target.ciphertext.pad), P - 1, 0, P + 1)
    ciphertexts = [Ciphertext(pad.to_bytes(SUITE.element_bytes), SUITE.identity) for pad in pads]
    request = request_with(honest, [target._replace(ciphertext=c) for c in ciphertexts])
    approve_unseen(voted, request, (1, 2))
    with Caller(voted) as caller:
        lock(caller, request, (1, 2), [1])
        for index in range(len(pads)):
            chunk = pb.Message(decrypt=request.chunk(index, [1]))
            assert caller.refusal(1, chunk) == pb.REASON_OUTSIDE_GROUP


def test_a_chunk_changed_in_the_middle_of_the_request(voted):
    request = voted.close_and_approve()
    with Caller(voted) as caller:
        lock(caller, request, (1, 2), [1])
        assert caller.answer(1, pb.Message(decrypt=request.chunk(0, [2]))).kind == "shares"
        changed, moved, beyond = (request.chunk(1, [1]) for _ in range(3))
        changed.pad, changed.data = one_voter(voted.election)[1].ciphertext
        moved.index, beyond.index = 0, 2
        for chunk in (changed, moved, beyond):
            assert caller.refusal(1, pb.Message(decrypt=chunk)) == pb.REASON_BAD_CHUNK
    assert counts(voted.count()) == [2, 1]


@pytest.mark.parametrize("mishap", ["none", "reboot", "lost-copy"])
def test_a_second_decryption(voted, mishap):
    """The second request has a quorum's approvals too, from before the first was counted."""
    honest = close_box(voted.election)
    second = request_with(honest, one_voter(voted.election))
    # Board 1 approves neither, so that only its lock can refuse the second.
    approve_unseen(voted, second, (2, 3))
    with Caller(voted) as caller:
        second_lock = pb.Message(lock=caller.lock_for(second, (2, 3)))
    assert_counts_right(voted, (2, 3))
    if mishap == "lost-copy":
        key_copies(voted, 1, stored(voted, 1).record)[1].unlink()
    if mishap != "none":
        reboot(voted, 1)
    with Caller(voted) as caller:
        assert caller.refusal(1, second_lock) == pb.REASON_OTHER_REQUEST
        chunk = second.chunk(0, [2])
        assert caller.refusal(1, pb.Message(decrypt=chunk)) == pb.REASON_OTHER_REQUEST
        chunk.request_digest = honest.digest
        assert caller.refusal(1, pb.Message(decrypt=chunk)) == pb.REASON_BAD_CHUNK
        assert caller.answer(1, pb.Message(decrypt=honest.chunk(0, ALL))).kind == "shares"
    with pytest.raises(RefusedError, match="locked on another request"):
        approve_unseen(voted, second, [1])


def test_one_ballot_passed_off_as_the_tally(voted):
    honest = voted.close_and_approve()
    spying = request_with(honest, one_voter(voted.election))
    with Caller(voted) as caller:
        assert caller.refusal(1, pb.Message(request=spying.fields)) == pb.REASON_OTHER_REQUEST
        borrowed = caller.lock_for(honest, ALL)
        borrowed.request.CopyFrom(spying.fields)
        assert caller.refusal(1, pb.Message(lock=borrowed)) == pb.REASON_TOO_FEW_APPROVALS
    assert counts(voted.count()) == [2, 1]


def test_one_ballot_passed_off_as_the_tally_in_the_box_that_holders_audit(voted):
    honest = close_box(voted.election)
    path = box_of(voted.election) / "encrypted_tally.json"
    text = path.read_text()
    for total, own in zip(honest.targets, one_voter(voted.election), strict=True):
        for old, new in zip(total.ciphertext, own.ciphertext, strict=True):
            text = text.replace(*(element.lstrip(b"\0").hex().upper() for element in (old, new)))
    assert text != path.read_text()
    path.write_text(text)
    assert "fails the audit" in guardian(voted, 1, path.parent, "approve", status=1).err
    assert not stored(voted, 1).election.HasField("approved")


def test_a_box_of_one_ballot(voted):
    for table in ("copy_keys", "ballot_data", "ballots"):
        voted.election.store.database.run(f"DELETE FROM {table} WHERE number > 1")
    close_box(voted.election)
    shown = guardian(voted, 1, box_of(voted.election), "approve", status=1).err
    assert "the sum of 1 cast ballots" in shown
    assert "fewer than the charter's 3 ballots" in shown
    assert not stored(voted, 1).election.HasField("approved")
    guardian(voted, 1, box_of(voted.election), "few", "approve")
    assert stored(voted, 1).election.approved.cast == 1


@pytest.mark.parametrize("nonce", [None, bytes(31) + b"\1"], ids=["no-nonce", "wrong-nonce"])
def test_a_cast_ballot_relabelled_as_challenged(voted, nonce):
    statement = "UPDATE ballots SET state = ?, nonce = ? WHERE number = 2"
    voted.election.store.database.run(statement, BallotState.CHALLENGED, nonce)
    assert close_box(voted.election).fields.challenged == 1
    shown = guardian(voted, 1, box_of(voted.election), "few", "approve", status=1).err
    assert "may be a cast ballot relabelled" in shown
    assert not stored(voted, 1).election.HasField("approved")


def test_more_challenged_ballots_than_the_charter_allows(voted):
    voted.cast(0, 1, prefix="challenged", state=BallotState.CHALLENGED)
    statement = "UPDATE ballots SET state = ? WHERE state = ?"
    voted.election.store.database.run(statement, BallotState.CHALLENGED, BallotState.WITHHELD)
    request = close_box(voted.election)
    assert "allows only 1" in guardian(voted, 1, box_of(voted.election), "approve", status=1).err
    with pytest.raises(RefusedError, match="more challenged ballots"):
        approve_unseen(voted, request, [1])


def test_a_ballot_added_to_the_request_and_left_out_of_the_record(voted):
    """Holders who audit never approve it. If they approve unseen, the record gives it away."""
    election = voted.election
    honest = close_box(election)
    padded = request_with(honest, [*honest.targets, *one_voter(election)])
    assert (
        holder.audit_box(box_of(election), election.certificate.key_fingerprint).request.digest
        == honest.digest
    )
    approve_unseen(voted, padded, ALL)
    with mock.patch("ballotmesh.roles.officer.count.decrypting.request_of", return_value=padded):
        voted.count()
    report = command("verify", write_record(election), "--json", status=1).json
    assert [problem["check"] for problem in report["problems"]] == ["approvals"]


def test_boxes_that_differ_by_one_ballot(voted, stack, tmp_path):
    smaller = stack.enter_context(fork(voted.election, tmp_path / "smaller"))
    voted.cast(1, prefix="target")
    requests = close_box(smaller), close_box(voted.election)
    first = guardian(voted, 1, box_of(smaller), "approve").err
    second = guardian(voted, 2, box_of(voted.election), "approve").err
    for shown, request in zip((first, second), requests, strict=True):
        assert fingerprint_text(request.fields.box_fingerprint) in shown
    assert requests[0].fields.box_fingerprint != requests[1].fields.box_fingerprint

    guardian(voted, 3, box_of(smaller), "approve")
    with Caller(voted) as caller:
        locks = [caller.lock_for(requests[0], (1, 3))]
    warning = guardian(voted, 3, box_of(voted.election), "approve", status=1).err
    assert "already approved a different ballot box" in warning
    with voted.board(3) as board, pytest.raises(RefusedError, match="approved another request"):
        board.approve_request(requests[1].charter.digest, requests[1].fields)

    # Its holder is talked round, so each box has a quorum's approvals. Only one finds a quorum.
    guardian(voted, 3, box_of(voted.election), "replace", "approve")
    with Caller(voted) as caller:
        locks.append(caller.lock_for(requests[1], (2, 3)))
        assert caller.refusal(3, pb.Message(lock=locks[0])) == pb.REASON_OTHER_REQUEST
        for number, order in ((1, (0, 1)), (2, (1, 0)), (3, (1, 0))):
            reasons = [caller.refusal(number, pb.Message(lock=locks[which])) for which in order]
            assert reasons == [pb.REASON_NONE, pb.REASON_OTHER_REQUEST]
