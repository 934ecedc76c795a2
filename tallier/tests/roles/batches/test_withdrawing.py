import json
from pathlib import Path

import pytest
from helpers.clubs import NUMBERED, PAPER
from helpers.elections import Trial, command, counts

from ballotmesh.record.verifier import verify_record
from ballotmesh.record.withdrawals import WITHDRAWALS_NAME
from ballotmesh.roles.officer.count.decrypting import write_record
from ballotmesh.roles.officer.intake.casting import cast_file
from ballotmesh.roles.officer.polling.box import BallotBox
from ballotmesh.roles.officer.polling.closing import close_box
from ballotmesh.suites import BallotState
from ballotmesh.suites.standard.reference import electionguard as eg
from ballotmesh.support.documents import to_base64

AGREED = "--confirm", "withdraw"


def test_a_mended_sheet_takes_the_place_of_the_withdrawn_one(tmp_path):
    sheet = tmp_path / "paper.csv"
    with Trial(tmp_path, 1, 1) as trial:
        folder = trial.open().election.folder
        sheet.write_text("id,New roof?\n1,Yes\n2,Yes\n")
        command("cast", folder, sheet)
        sheet.write_text("id,New roof?\n1,Yes\n2,No\n")
        command("withdraw", folder, "paper.csv", typed="withdraw\n")
        command("cast", folder, sheet)
        trial.close_and_approve()
        assert counts(trial.count()) == [1, 1]
        record = write_record(trial.election)
    shown = command("verify", record).out
    assert "cast and then withdrew: 1. Their ballots, 2 in all" in shown

    # ElectionGuard's own library sees two ballots, and a tally that is their sum.
    def load(kind, name):
        return eg.serialize.from_file(kind, record / name)

    manifest = eg.manifest.InternalManifest(load(eg.manifest.Manifest, "manifest.json"))
    context = load(eg.election.CiphertextElectionContext, "context.json")
    ballots = [load(eg.ballot.SubmittedBallot, p) for p in record.glob("submitted_ballots/*")]
    tally = eg.tally.CiphertextTally("tally", manifest, context)
    assert [tally.append(ballot, True) for ballot in ballots] == [True, True]
    assert (
        tally.contests == load(eg.tally.PublishedCiphertextTally, "encrypted_tally.json").contests
    )


def test_withdrawing_takes_a_typed_word_and_an_open_poll(club, cast):
    cast("paper.csv", PAPER)
    cast("paper.csv", PAPER + "Ann Lee,,\n")
    cast("numbered.csv", NUMBERED, "--new-batch")
    assert "batch 2 (numbered.csv, 3 ballots)" in command("withdraw", "club", "3", status=2).err
    assert "was not typed" in command("withdraw", "club", "1", typed="no\n", status=1).err
    assert BallotBox(club).turnout().cast == 11
    for _ in range(2):
        assert "3 cast, 0 challenged, 8 withdrawn" in command("withdraw", "club", "1", *AGREED).out
    assert (club.store.batches.over_votes(), len(BallotBox(club).withdrawn_codes())) == ({}, 8)
    assert "so far: numbered.csv." in command("close", "club", typed="close\n").err
    assert "voting has closed" in command("withdraw", "club", "2", *AGREED, status=1).err


def interrupt_after_one(club, monkeypatch):
    def interrupt(task, done, _total):
        if task.startswith("Encrypting") and done == 1:
            raise KeyboardInterrupt

    monkeypatch.setattr("ballotmesh.roles.officer.intake.casting._COMMIT_BYTES", 1)
    Path("paper.csv").write_text(PAPER)
    with pytest.raises(KeyboardInterrupt):
        cast_file(club, Path("paper.csv"), interrupt)


def audit():
    return verify_record(Path("club/ballot-box"), closed_box=True, jobs=1)


def test_a_batch_whose_file_is_lost_half_way_can_be_withdrawn(club, monkeypatch):
    interrupt_after_one(club, monkeypatch)
    command("withdraw", "club", "1", *AGREED)
    assert close_box(club).fields.cast == 0
    assert audit().withdrawn == 1


def test_the_record_shows_a_close_despite_an_unfinished_file(club, monkeypatch):
    interrupt_after_one(club, monkeypatch)
    close_box(club, despite_imports=True)
    assert any("not finished before the close: 1" in note for note in audit().notes)


@pytest.mark.parametrize("listed", ["a counted ballot", "no ballot", "twice"])
def test_a_false_list_of_withdrawn_ballots_is_found(club, cast, listed):
    cast("paper.csv", PAPER)
    command("withdraw", "club", "1", *AGREED)
    cast("numbered.csv", NUMBERED)
    close_box(club)
    path = Path("club/ballot-box", WITHDRAWALS_NAME)
    declared = json.loads(path.read_text())
    codes = declared["batches"][0]["codes"]
    counted = club.store.database.value(
        "SELECT code FROM ballots WHERE state = ?", BallotState.CAST
    )
    false = {"a counted ballot": to_base64(counted), "no ballot": "AAAA", "twice": codes[0]}
    codes.append(false[listed])
    path.write_text(json.dumps(declared))
    assert [problem.check for problem in audit().problems] == ["withdrawals"]
