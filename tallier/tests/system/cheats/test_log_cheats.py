"""The officer drops, reorders or forks ballots that a watcher or a voter saw."""

import re
import shutil
from dataclasses import replace

import pytest
from helpers.associations import AGAINST
from helpers.elections import command
from helpers.known_meetings import signer_of
from helpers.logs import Memory, audit, refusal
from helpers.logs import lodge as made_lodge
from helpers.successions import signed_by
from helpers.watchers import watch, watcher_folder
from msgspec import UNSET

from ballotmesh.protocol import Member
from ballotmesh.protocol.log import Entry, Fork, Head, Kind
from ballotmesh.record.witnesses import HeldFork, HeldHead, HeldReceipt
from ballotmesh.roles.officer.polling.log import PollLog
from ballotmesh.roles.officer.polling.replay import replay
from ballotmesh.roles.officer.polling.restocking import Restocking
from ballotmesh.roles.officer.succession.keeping import adopt
from ballotmesh.store.watcher import WatcherCopy
from ballotmesh.suites import BallotState
from ballotmesh.support.errors import BallotmeshError, InputError


@pytest.fixture
def lodge(tmp_path):
    with made_lodge(tmp_path) as made:
        made.start = made.open().back_up()
        yield made


def watched(lodge, tmp_path):
    """The copy that a real watcher makes from the server."""
    with watcher_folder(tmp_path / "copy", named_by=lodge.election) as folder:
        watch(folder, lodge.election)
    return WatcherCopy.open(tmp_path / "copy")


def rewrite(lodge, change):
    """She signs whatever `change` makes of the list of entries."""
    entries = change(list(lodge.log.entries()))
    lodge.log.cut(0)
    for entry in entries:
        lodge.log.append(entry)


def test_a_last_ballot_dropped(lodge, tmp_path):
    lodge.vote("Ada")
    backup = lodge.back_up()
    receipt = lodge.vote("Ada", AGAINST)
    with watched(lodge, tmp_path) as watcher:
        lodge.roll_back(backup)
        assert lodge.audit().valid
        for witness in watcher, receipt:
            assert "has dropped, changed or reordered" in refusal(lodge.audit(witness))


def test_ballots_reordered(lodge, tmp_path):
    lodge.vote("Ada")
    lodge.vote("Bo")
    with watched(lodge, tmp_path) as watcher:
        rewrite(lodge, lambda entries: [entries[0], entries[2], entries[1]])
        assert lodge.audit().valid
        assert "[log-heads]" in refusal(lodge.audit(watcher))


def test_a_revocation_dropped(lodge):
    lodge.vote("Ada")
    backup = lodge.back_up()
    lodge.registrar.revoke("Ada")
    lodge.hand_over()
    watcher = Memory(lodge.election)
    lodge.roll_back(backup)
    assert "reordered" in refusal(lodge.audit(watcher))
    lodge.restore(backup)
    assert "A break is no excuse" in refusal(lodge.audit(watcher))


def test_a_log_for_each_watcher(lodge):
    lodge.vote("Ada")
    one, shorter = Memory(lodge.election), PollLog(lodge.election).head()
    lodge.roll_back(lodge.start)
    lodge.vote("Bo")
    lodge.vote("Cy")
    other, log, certificate = (
        Memory(lodge.election),
        PollLog(lodge.election),
        lodge.election.certificate,
    )
    later = list(lodge.log.entries(2))
    forks = Fork(shorter, log.head(2)), Fork(shorter, log.head(), log.head(2).digest, later)
    assert lodge.audit(other).valid
    assert "[log-heads]" in refusal(lodge.audit(other, one))
    for fork in forks:
        assert Fork.from_bytes(fork.to_bytes()).holds(certificate)
        assert "signed two logs" in refusal(lodge.audit(HeldFork(fork.longer, "proof", fork)))


def test_a_watchers_proof_convinces_a_stranger(lodge, tmp_path):
    lodge.vote("Ada")
    with watcher_folder(tmp_path / "copy", named_by=lodge.election) as folder:
        watch(folder, lodge.election)
        lodge.roll_back(lodge.start)
        lodge.vote("Bo")
        with pytest.raises(BallotmeshError, match="has forked"):
            watch(folder, lodge.election)
    [proof] = (tmp_path / "copy").glob("fork-*.json")
    key = lodge.election.certificate.key_fingerprint.hex()
    assert command("fork", proof, "--expect", key, "--json").json["position"] == 2
    assert "another election" in command("fork", proof, "--expect", "0" * 40, status=2).err
    verify = "verify", lodge.close(), "--closed-box", "--heads"
    for heads in proof, tmp_path / "copy":
        assert "proof against the officer" in command(*verify, heads, status=1).out
    fork = Fork.from_bytes(proof.read_bytes())
    proof.write_bytes(replace(fork, shorter=fork.longer).to_bytes())
    assert "proves NO fork" in command("fork", proof, status=1).err


def test_an_honest_officer_framed(lodge):
    lodge.vote("Ada")
    lodge.vote("Bo")
    lost, log = PollLog(lodge.election).head(2), PollLog(lodge.election)
    frames = [
        Fork(lost, lost),
        Fork(lost, log.head()),
        Fork(lost, log.head(), bytes(32), list(lodge.log.entries(2))),
        Fork(lost, log.head(), lost.digest, list(lodge.log.entries(2))),
        Fork(replace(lost, digest=bytes(32)), lost),
        Fork(lost, replace(lost, digest=bytes(32))),
    ]
    lodge.restore(lodge.start)
    frames.append(Fork(lost, PollLog(lodge.election).head(2)))
    assert [fork.holds(lodge.election.certificate) for fork in frames] == [False] * 7


def test_the_log_left_out(lodge):
    receipt = lodge.vote("Ada")
    lodge.roll_back(lodge.start)
    shutil.rmtree((box := lodge.close()) / "ballotmesh/log")
    assert "does not end with the close" in refusal(audit(box))
    (box / "ballotmesh/log-head.json").unlink()
    assert "It has NO log" in audit(box).notes[-1]
    assert "this box has no log" in refusal(audit(box, receipt))
    (box / "ballotmesh/ceremony.json").unlink()
    assert "cannot be held to that" in refusal(audit(box, receipt))


def test_a_receipt_with_no_head_is_still_a_promise(lodge):
    receipt = HeldReceipt(replace(lodge.vote("Ada").receipt, position=UNSET, head=UNSET))
    assert lodge.audit(receipt).valid
    lodge.roll_back(lodge.start)
    assert "this box lacks it" in refusal(lodge.audit(receipt))
    lodge.restore(lodge.start)
    assert [orphan.lost for orphan in lodge.audit(receipt).extensions.log.orphans] == [1]


@pytest.mark.parametrize("way", ["vote", "booth"])
def test_a_ballot_in_the_log_and_not_in_the_box(lodge, way):
    getattr(lodge, way)("Ada")
    watcher, entries = Memory(lodge.election), list(lodge.log.entries())
    lodge.roll_back(lodge.start)
    lodge.hand_over()
    rewrite(lodge, lambda _: entries)
    assert "is not in the box as a cast one [log]" in refusal(lodge.audit(watcher))


def test_a_ballot_in_the_box_and_not_in_the_log(lodge):
    lodge.vote("Ada")
    lodge.log.cut(1)
    assert "it was cast, and is not in the log" in refusal(lodge.audit())


def test_a_last_ballot_logged_and_withheld(lodge):
    first, last = (lodge.vote("Ada").receipt.ballot_code for _ in range(2))
    lodge.election.store.box.set_state(first, BallotState.CAST)
    lodge.election.store.box.set_state(last, BallotState.WITHHELD)
    assert "[revoting]" in refusal(lodge.audit(Memory(lodge.election)))


@pytest.mark.parametrize("is_logged", [False, True])
def test_a_paper_ballot_withheld_without_a_word(lodge, is_logged):
    lodge.paper("Ada")
    *_, entry = lodge.log.entries()
    lodge.election.store.box.set_state(entry.subject, BallotState.WITHHELD)
    if is_logged:
        lodge.log.append(Entry(Kind.WITHDRAWAL, entry.subject))
    assert "withdra" in refusal(lodge.audit())


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda log: [*log[:-1], replace(log[-1], content=bytes(32))], "with other bytes"),
        (lambda log: [*log[:-1], replace(log[-1], kind=Kind.PAPER)], "as another voter's"),
        (lambda log: [*log, log[-1]], "in the log twice"),
        (lambda log: [log[0], Entry(Kind.CLOSE), log[1]], "follows the close"),
        (lambda log: [log[0], Entry(Kind.ABANDONMENT), *log[1:]], "abandons the poll"),
        (lambda log: [replace(log[0], subject=bytes(32)), log[1]], "not the next entry"),
    ],
)
def test_a_log_that_is_not_the_boxs(lodge, change, cause):
    lodge.vote("Ada")
    rewrite(lodge, change)
    assert cause in refusal(lodge.audit())


def test_a_log_that_the_officer_did_not_sign(lodge):
    box, certificate = lodge.close(), lodge.election.certificate
    for signer, point in (
        (signer_of(9), lodge.log.last()),
        (lodge.election.signer, lodge.log.point_at(1)),
    ):
        (box / "ballotmesh/log-head.json").write_bytes(
            Head.issue(certificate, signer, point).to_bytes()
        )
        assert "not the officer's signature" in refusal(audit(box))


def test_a_feigned_break(lodge):
    receipt = lodge.vote("Ada")
    watcher = Memory(lodge.election)
    lodge.restore(lodge.start)
    assert "this box lacks (1). A break is no excuse" in refusal(lodge.audit(watcher))
    assert "Ada's receipt" in lodge.audit(receipt).extensions.log.orphan_lines[0]


def test_a_feigned_break_under_heads_alone(lodge):
    receipts = [lodge.vote(name) for name in ("Ada", "Bo", "Cy")]
    stranger = HeldHead(PollLog(lodge.election).head(), "the stranger")
    lodge.restore(lodge.start)
    log = lodge.audit(stranger, receipts[1]).extensions.log
    assert [(one.lost, one.unseen) for one in log.orphans] == [(0, 3), (1, 1)]
    assert "any of which may be a lost ballot: 3." in log.orphan_lines[0]


def test_a_feigned_break_that_opens_a_closed_poll(lodge):
    lodge.vote("Ada")
    backup = lodge.back_up()
    lodge.close()
    watcher = Memory(lodge.election)
    lodge.restore(backup)
    lodge.vote("Bo")
    [line] = lodge.audit(watcher).extensions.log.orphan_lines
    assert line.endswith("It saw the poll CLOSE. Ballots in the box that were not in it then: 1.")


def test_a_restore_that_the_record_does_not_show(lodge):
    lodge.restore(lodge.start)
    receipt = lodge.vote("Ada")
    lodge.roll_back(lodge.start)
    assert "that this box lacks, with no break" in refusal(lodge.audit(receipt))


def test_a_dropped_ballot_changes_what_the_registrar_announces(lodge):
    lodge.vote("Ada")
    backup, office = lodge.back_up(), lodge.registrar.folder
    lodge.vote("Ada", AGAINST)
    with watcher_folder(office) as folder:
        watch(folder, lodge.election)
    [announced] = re.findall(
        r"holders after the last: (.+)", command("registrar", "export", office).out
    )
    assert lodge.audit().notes[-1].endswith(announced)
    lodge.roll_back(backup)
    assert announced not in lodge.audit().notes[-1]


def test_a_break_after_the_ballot_that_was_dropped(lodge):
    receipt = lodge.vote("Ada")
    lodge.roll_back(lodge.start)
    lodge.vote("Bo")
    lodge.restore(lodge.back_up())
    assert "reordered" in refusal(lodge.audit(receipt))


def test_a_break_made_in_advance(lodge):
    lodge.restore(lodge.start)
    backup = lodge.back_up()
    receipt = lodge.vote("Ada")
    lodge.roll_back(backup)
    assert "reordered" in refusal(lodge.audit(receipt))


def test_an_earlier_ballot_put_back_as_if_it_were_a_new_one(lodge):
    lodge.vote("Ada")
    lodge.vote("Ada", AGAINST)
    [(_, earlier, _)] = (watcher := Memory(lodge.election)).seen.values()
    lodge.restore(lodge.start)
    Restocking(lodge.election).take(earlier)
    lodge.log.append(earlier.entry)
    assert "A break is no excuse" in refusal(lodge.audit(watcher))


def test_a_bare_head_that_hides_the_watchers_ballots(lodge):
    lodge.vote("Ada")
    watcher, election = Memory(lodge.election), lodge.election
    point = lodge.log.last()._replace(position=99, digest=bytes(32))
    watcher.seen[Head.issue(election.certificate, election.signer, point)] = []
    lodge.restore(lodge.start)
    assert "A break is no excuse" in refusal(lodge.audit(watcher))
    lodge.restore(lodge.start)
    assert replay(lodge.election, watcher).ballots == 1


def test_heads_disowned_by_a_change_of_key(lodge):
    old, successor = lodge.vote("Ada"), signer_of(9)
    point, lineage = lodge.log.last(), lodge.election.certificate.lineage
    new = HeldHead(Head.issue(lodge.election.certificate, successor, point), "head")
    lodge.roll_back(lodge.start)
    with pytest.raises(InputError, match="hides a change of the officer's key"):
        lodge.audit(new)
    step = lineage.draw_up(0, Member("Officer", successor.public_key))
    adopt(lodge.election, lineage.after(step.enact(signed_by(lineage, step, [1]), successor)))
    for witness in old, new:
        assert "reordered" in refusal(lodge.audit(witness))
