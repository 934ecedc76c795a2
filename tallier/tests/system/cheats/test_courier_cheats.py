"""The tallier or a relay cheats with the files that cross the mesh to holders."""

import io
import shutil
import zipfile

import pytest
from helpers.associations import Association
from helpers.elections import command, votes
from helpers.host_boards import wait_until
from helpers.sittings import Sitting, said, until_said
from system.cheats.scenes import copy_of, flipped, polls
from system.cheats.tap import Tap, untouched

from ballotmesh.apps.rehearsal import holders
from ballotmesh.boards import Mesh
from ballotmesh.boards.link import EVERYONE, USB_BOARD
from ballotmesh.protocol.roll.wording import registrar_words
from ballotmesh.protocol.wire import open_envelope, pb, seal
from ballotmesh.roles.holder import approving, audit_box
from ballotmesh.roles.officer.count.decrypting import run_count
from ballotmesh.roles.officer.courier import shelf
from ballotmesh.roles.officer.election import Election
from ballotmesh.roles.officer.file_names import BOX_ZIP_NAME, PANEL_NAME
from ballotmesh.roles.officer.intake.casting import cast_ballots
from ballotmesh.roles.officer.meeting.abandoning import abandon
from ballotmesh.roles.officer.polling.handover import close_and_pack
from ballotmesh.roles.registrar import Registrar
from ballotmesh.support import limits
from ballotmesh.support.files import write_durably
from ballotmesh.support.progress import unwatched

APPROVED = "You have approved the count of poll 1"


@pytest.fixture
def sitting(stack, tmp_path):
    return stack.enter_context(Sitting(tmp_path))


@pytest.fixture
def tapped(stack, tmp_path):
    tap = stack.enter_context(Tap())
    sitting = stack.enter_context(Sitting(tmp_path, mesh={"programs": {holders.ROOT: tap.program}}))
    sitting.tap = tap
    return sitting


def rewriting(change):
    """A rule that lets `change` at each ForHolder."""

    def rule(passing):
        if passing.signed.kind != "for_holder":
            return passing.signed.envelope
        message = copy_of(passing.signed.message)
        relayed = pb.ForHolder.FromString(message.for_holder.data)
        change(relayed)
        message.for_holder.data = relayed.SerializeToString()
        return seal(message)

    return rule


def fetches(tap):
    return [pb.Fetch.FromString(x.message.for_officer.data) for x in tap.messages("for_officer")]


def bytes_kept(sitting, number=1):
    return sum(path.stat().st_size for path in (sitting.folder / f"holder-{number}").rglob("*.*"))


def test_a_box_altered_on_its_way_through_the_mesh(tapped):
    ann = tapped.attend(1)
    until_said(ann, "Attending")

    def spoil(relayed):
        if relayed.piece.index == 2:
            relayed.piece.data = flipped(relayed.piece.data)

    tapped.tap.rule = rewriting(spoil)
    election = tapped.close_poll(0, 1, 0)
    wait_until(lambda: said(ann, "was altered on its way") or said(ann, "STOP") or ann.answers)
    assert (ann.answers, list(tapped.folder.glob("holder-1/*/ballot-box.zip"))) == ([], [])

    tapped.tap.rule = untouched
    until_said(ann, APPROVED)
    (box,) = tapped.folder.glob("holder-1/*/ballot-box.zip")
    assert box.read_bytes() == (election.files / BOX_ZIP_NAME).read_bytes()
    assert not said(ann, "STOP")


def test_a_relay_that_names_a_box_of_its_own(tapped):
    ann = tapped.attend(1)
    until_said(ann, "Attending")
    forged = []

    def rename(relayed):
        catalogue = pb.Catalogue.FromString(relayed.catalogue)
        for entry in catalogue.polls:
            if entry.box.sha256:
                entry.box.sha256 = flipped(entry.box.sha256)
                relayed.catalogue = catalogue.SerializeToString()
                forged.append(entry.box.sha256)

    tapped.tap.rule = rewriting(rename)
    tapped.close_poll(0, 1)
    wait_until(lambda: len(forged) >= 3)
    tapped.tap.rule = untouched
    until_said(ann, APPROVED)
    assert forged[0] not in {fetch.file for fetch in fetches(tapped.tap)}


def test_an_oversized_file(sitting, monkeypatch):
    sitting.close_poll(0, 1)
    ann = sitting.holder(1)
    honest = shelf.Shelf._poll

    def inflated(*arguments):
        entry = honest(*arguments)
        entry.box.size = limits.MAX_RELAYED_BYTES + 1
        return entry

    monkeypatch.setattr(shelf.Shelf, "_poll", inflated)
    with ann:
        wait_until(lambda: said(ann, "poll 1 is too large for the mesh") or "box" in ann.doing)
    assert said(ann, "`ballotmesh guardian ballot-box.zip`")
    assert list(sitting.folder.glob("holder-1/poll-*/*")) == []


def test_files_without_end_and_one_that_expands_without_end(sitting):
    election = sitting.close_poll(0, 1)
    box = election.files / BOX_ZIP_NAME
    honest, bomb = box.read_bytes(), io.BytesIO()
    with zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("manifest.json", bytes(40 * limits.MIB))
    write_durably(box, bomb.getvalue())
    ann = sitting.attend(1)
    until_said(ann, "would expand past the limit")

    for count in 1, 2, 3:
        write_durably(box, bytes([count]) * 20_000)
        wait_until(lambda count=count: sum("readable zip" in line for line in ann.shown) == count)
    assert 20_000 < bytes_kept(sitting) < 40_000

    write_durably(box, honest)
    until_said(ann, APPROVED)
    assert ann.answers == ["1"]


def test_a_twin_poll_s_box_in_the_place_of_the_poll_s_own(sitting):
    poll, twin = sitting.close_poll(0, 1, 0), sitting.close_poll(1, 1)
    (twin.files / BOX_ZIP_NAME).replace(poll.files / BOX_ZIP_NAME)
    with sitting.holder(1) as ann:
        wait_until(lambda: said(ann, "STOP") or ann.answers)
    assert ann.answers == []
    assert said(ann, "this is another election")
    assert not any(held.approved for held in sitting.held(1).values())


def test_a_hidden_twin_under_its_own_number(sitting):
    sitting.open(0, 1, 0)
    box = sitting.close_poll(1, 1).files / BOX_ZIP_NAME
    with sitting.holder(1, cued=True) as ann:
        wait_until(lambda: ann.asked)
        ann.type("1")
        wait_until(lambda: said(ann, "hidden twin") or said(ann, "You have approved"))
    assert said(ann, "Poll 1: Village Hall (not counted)")
    assert not sitting.held(1)[2].approved

    by_file = "guardian", box, "--port", sitting.boards.port(1)
    for typed in "1\n", "approve\n":
        ran = command(*by_file, "--confirm", "approve", typed=typed, status=1)
        assert "Poll 1: Village Hall (not counted)" in ran.err
    assert not sitting.held(1)[2].approved
    command(*by_file, typed=" 2\r\n")
    assert [held.approved for held in sitting.held(1).values()] == [False, True]


def test_a_weight_that_may_show_a_vote_needs_a_word_of_its_own(stack, tmp_path):
    registrar = stack.enter_context(Registrar.create(tmp_path / "office"))
    sitting = stack.enter_context(Sitting(tmp_path, registrar_key=registrar.public_key))
    sitting.meeting.panel_file = sitting.meeting.folder / PANEL_NAME
    club = Association(sitting.meeting, registrar)
    club.issue()
    poll = sitting.open()
    for name in "Ada", "Bo":
        club.vote(poll, name)
    club.get_closing_point(poll)
    by_file = "guardian", close_and_pack(poll, unwatched), "--port", sitting.boards.port(1)
    refused = command(*by_file, "--confirm", "few", "--confirm", "1", status=1)
    assert "whose weight too few others share: 2" in refused.err
    assert not sitting.held(1)[1].approved
    with sitting.holder(1) as ann:
        until_said(ann, APPROVED)
    assert ann.answers == ["exposed", "1"]


def test_a_holder_is_told_to_compare_the_registrar_s_words(stack, tmp_path):
    """The panel's own words are the officer's to announce, whoever's key she has put in it."""
    sitting = stack.enter_context(Sitting(tmp_path, approved=(), registrar_key=bytes(range(32))))
    with sitting.holder(1) as ann:
        until_said(ann, "Attending")
    assert said(ann, registrar_words(bytes(range(32))))
    assert said(ann, "Have the registrar confirm their fingerprint")


def test_the_officer_s_word_alone_costs_no_key(sitting):
    abandon(sitting.open(0, 1))
    sitting.close_poll(0, 1)
    sitting.restart_officer()
    with sitting.holder(1) as ann:
        until_said(ann, "You have approved the count of poll 2")
        sitting.boards.switch_off(1)
    sitting.boards.switch_on(1)
    assert list(sitting.held(1)) == [1, 2]


def test_a_poll_that_is_abandoned_once_the_officer_has_seen_its_result(sitting):
    election = sitting.close_poll(0, 1, 0)
    shutil.copytree(sitting.meeting.folder, sitting.folder / "secret")
    ann, bob = sitting.attend(1), sitting.attend(2)
    with Election(sitting.folder / "secret", 1) as secret:
        sitting.run(lambda *step: run_count(secret, *step, without=[3]))
    abandon(election)
    with sitting.holder(3) as cy:
        until_said(cy, "Attending")
        sitting.close_poll(1, 1, 0)
        for holder in ann, bob, cy:
            until_said(holder, "You have approved the count of poll 2")
    warning = "STOP: the officer has abandoned poll 1 after your board began to decrypt it"
    assert [said(holder, warning) for holder in (ann, bob, cy)] == [True, True, False]


def test_a_false_record_costs_no_key(sitting, monkeypatch):
    election = sitting.close_poll(0, 1)
    honest = shelf.pack_additions

    def without_approvals(box, record):
        (record / "ballotmesh/approvals.json").unlink(missing_ok=True)
        return honest(box, record)

    monkeypatch.setattr(shelf, "pack_additions", without_approvals)
    sitting.attend(2)
    with sitting.holder(1) as ann:
        sitting.count(election)
        wait_until(lambda: said(ann, "STOP") or said(ann, "is verified"))
    assert said(ann, "is no valid record, so your board keeps its key")
    assert (ann.answers, list(sitting.held(1))) == (["1"], [1])
    assert list(sitting.folder.glob("holder-1/*/record.zip")) == []


def test_the_record_of_another_box_than_the_holder_approved(sitting):
    election = sitting.open(0, 1)
    shutil.copytree(sitting.meeting.folder, sitting.folder / "other")
    with Election(sitting.folder / "other", 1) as other, sitting.board(3) as board:
        audit = audit_box(close_and_pack(other, unwatched), sitting.panel.digest, jobs=1)
        approving.approve_count(board, audit, holders.consent_to_anything)
    cast_ballots(election, lambda: votes(election.manifest, 0, prefix="late"), "late")
    close_and_pack(election, unwatched)
    sitting.attend(1), sitting.attend(2)
    sitting.count(election, without=[3])
    with sitting.holder(3, cued=True) as cy:
        wait_until(lambda: said(cy, "STOP") or said(cy, "is verified"))
        assert said(cy, "is the count of another ballot box")
    assert list(sitting.held(3)) == [1]


class Ends:
    """Both ends of board 1's relay, with nothing between the test and the links."""

    def __init__(self, sitting, stack):
        sitting.stop_officer()
        self.address = sitting.roster[0].address
        self.officer = stack.enter_context(Mesh(sitting.boards.port(holders.ROOT))).link
        self.holder = stack.enter_context(Mesh(sitting.boards.port(1))).link

    def ask_for_files(self):
        self.holder.send(USB_BOARD, seal(pb.Message(for_officer=pb.Relayed(data=b"anything"))))

    def relayed(self):
        """All that has come but the board's true statuses, which an earlier user may have left."""
        came = (open_envelope(r.data) for r in iter(lambda: self.holder.receive(0.3), None))
        return [signed for signed in came if signed.message.status.address != self.address]

    def arrives(self, message):
        """What the holder's computer gets for it."""
        self.relayed()
        for _ in polls():
            self.ask_for_files()
            self.officer.send(self.address, seal(message))
            if relayed := self.relayed():
                return relayed[0]
        return None

    def answer(self, link, address, *messages):
        """The first thing that comes back, when a query follows the messages down one lane."""
        for message in (*messages, pb.Message(query=pb.Query())):
            message.serial = 77
            wait_until(lambda message=message: link.send(address, seal(message)))
        for _ in polls():
            received = link.receive(0.1)
            if received and (signed := open_envelope(received.data)).message.serial == 77:
                return signed.message
        return None


def test_a_relayed_message_that_poses_as_the_board_s_own_status(sitting, stack):
    ends = Ends(sitting, stack)
    lie = seal(pb.Message(serial=5, status=pb.Status(role=pb.ROLE_GUARDIAN, last_poll=9)))
    arrived = ends.arrives(pb.Message(serial=5, sender=3, for_holder=pb.Relayed(data=lie)))
    assert (arrived.kind, arrived.message.for_holder.data) == ("for_holder", lie)
    assert (arrived.message.serial, arrived.message.sender) == (0, 0)


def test_a_relayed_message_that_poses_as_a_usb_command(sitting, stack):
    charter = sitting.open().charter.digest
    ends = Ends(sitting, stack)
    wipe = pb.Message(charter=sitting.panel.digest, wipe=pb.Wipe(address=ends.address))
    for order in wipe, pb.Message(destroy=pb.Destroy(charters=[charter])):
        relayed = pb.Relayed(data=seal(order))
        assert ends.arrives(pb.Message(for_holder=relayed)).message.for_holder == relayed
    as_holder = ends.answer(ends.officer, ends.address, pb.Message(for_officer=relayed))
    assert as_holder.refusal.reason == pb.REASON_USB_ONLY
    assert [poll.number for poll in ends.answer(ends.holder, USB_BOARD).status.polls] == [1]


def test_only_the_tallier_s_address_reaches_a_holder(sitting, stack):
    ends = Ends(sitting, stack)
    answer = ends.answer(ends.holder, USB_BOARD, pb.Message(for_holder=pb.Relayed(data=b"x")))
    assert answer.refusal.reason == pb.REASON_WRONG_ROLE


def test_a_flood_of_pieces_reaches_no_computer_that_did_not_ask_and_stops_no_answer(sitting, stack):
    ends = Ends(sitting, stack)
    piece = pb.Message(for_holder=pb.Relayed(data=bytes(1290)))
    assert ends.answer(ends.officer, ends.address, piece).HasField("status")
    assert ends.relayed() == []

    for _ in range(60):
        ends.officer.send(EVERYONE, seal(piece))
    ends.ask_for_files()
    assert ends.answer(ends.holder, USB_BOARD).HasField("status")
    assert ends.answer(ends.officer, ends.address).HasField("status")
