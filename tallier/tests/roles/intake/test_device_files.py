import json
import shutil
import zipfile
from unittest import mock

import pytest
from helpers.booths import closed_and_verified
from helpers.elections import command

from ballotmesh.record.verifier import verify_record
from ballotmesh.roles.holder import audit_box, describe_audit
from ballotmesh.roles.officer.intake import files as intake_files
from ballotmesh.roles.officer.intake import staging
from ballotmesh.roles.officer.intake.files import take_files
from ballotmesh.roles.officer.polling.box import BallotBox
from ballotmesh.roles.officer.polling.closing import close_box
from ballotmesh.suites.standard.ballots.model import ballot_hash
from ballotmesh.suites.standard.ballots.writing import write_ballot
from ballotmesh.support.errors import BallotmeshError


def cast(election, *arguments, status=0):
    return command("cast", election.folder, *arguments, "--json", status=status).json


def edit(path, change):
    ballot = json.loads(path.read_bytes())
    change(ballot)
    path.write_text(json.dumps(ballot))


def spoil_proof(ballot):
    ballot["contests"][0]["ballot_selections"][0]["proof"]["proof_one_response"] = "01"


def test_several_devices_in_any_order_and_packing_count_once(town, devices):
    command("handout", town.folder, "--out", devices / "north")
    with zipfile.ZipFile(devices / "all.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for path in (*devices.glob("north/*"), *devices.glob("south/*")):
            archive.write(path, path.relative_to(devices))
        archive.writestr("__MACOSX/north/._n1.json", b"\0\5")
        archive.writestr("notes.txt", "From the stations")
    report = cast(town, devices / "south/s2.json", devices / "all.zip", *devices.glob("north/*"))
    assert (report["added"], report["repeated"], report["cast"]) == (5, 4, 4)
    assert "notes.txt" in report["notices"][0]
    assert cast(town, devices / "all.zip")["added"] == 0
    verified = closed_and_verified(town)
    assert (verified.facts.cast, verified.facts.withheld, verified.chain_breaks) == (4, 1, set())


def test_a_ballot_is_recognised_whatever_the_order_of_its_members(town, devices):
    path = devices / "north/n3.json"
    ballot = json.loads(path.read_bytes(), object_pairs_hook=lambda pairs: dict(pairs[::-1]))
    path.write_text(json.dumps(ballot, indent=2), "utf-8-sig")
    assert cast(town, path, devices / "north/device.json")["cast"] == 1


def test_the_record_shows_a_salvage_that_breaks_no_chain(town, devices):
    edit(devices / "north/n1.json", spoil_proof)
    assert cast(town, devices / "north", "--salvage")["breaks"] == []
    command("close", town.folder, "--confirm", "close")
    shown = command("verify", town.folder / "ballot-box", "--closed-box").out
    assert "salvaged the rest of their files: 1." in shown


def test_other_processes_give_the_same_verdicts(town, devices):
    edit(devices / "north/n1.json", spoil_proof)
    with mock.patch.multiple(staging, _BATCH_BYTES=1, usable_cores=lambda: 2):
        report = take_files(town, [devices / "north"], salvage=True)
    assert (report.added, [fault.origin[-7:] for fault in report.refused]) == (2, ["n1.json"])


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda path: edit(path, spoil_proof), "n2.json: ballot 'n2': contest 'mayor'"),
        (lambda path: edit(path, lambda b: b.update(state=999)), "neither cast nor spoiled"),
        (lambda path: edit(path, lambda b: b.update(manifest_hash="01")), "another manifest"),
        (lambda path: path.write_bytes(path.read_bytes()[:900]), "n2.json: line 1"),
        (lambda path: path.write_bytes(b""), "n2.json: is empty"),
        (lambda path: path.write_bytes(bytes(2**20)), "n2.json: is larger than the limit"),
    ],
)
def test_one_bad_ballot_stops_all_and_is_noted_once(town, devices, damage, cause):
    damage(devices / "north/n2.json")
    for _ in range(2):
        error = cast(town, devices / "south", devices / "north", status=2)["error"]
    assert cause in error
    assert "n1.json: the ballot or device file that its code follows is missing" in error
    box = BallotBox(town)
    assert (box.turnout().cast, box.turnout().withheld) == (0, 0)
    assert [refusal.source[-7:] for refusal in box.refusals()] == ["n2.json"]


def test_salvage_keeps_the_other_voters_and_the_record_admits_the_break(town, devices):
    edit(devices / "north/n2.json", spoil_proof)
    assert cast(town, devices / "north", "--salvage", "--dry-run")["cast"] == 0
    report = cast(town, devices / "north", "--salvage")
    assert (report["cast"], len(report["refused"]), len(report["breaks"])) == (2, 1, 1)

    verified, box = closed_and_verified(town), town.folder / "ballot-box"
    lost_code = json.loads((devices / "north/n2.json").read_bytes())["code"]
    assert verified.chain_breaks == {bytes.fromhex(lost_code.zfill(64))}
    warning = "declared by the officer: 1."
    assert warning in " ".join(verified.notes)
    assert warning in " ".join(describe_audit(audit_box(box, town.certificate.key_fingerprint)))
    (box / "ballotmesh/breaks.json").unlink()
    assert [p.check for p in verify_record(box, closed_box=True).problems] == ["ballot-chain"]


@pytest.mark.parametrize("name", ["n2.json", "device.json"])
def test_a_lost_file_that_turns_up_mends_the_break(town, devices, name):
    found = shutil.move(devices / "north" / name, devices / name)
    assert "is missing" in cast(town, devices / "north", status=2)["error"]
    cast(town, devices / "north", "--salvage")
    assert cast(town, found)["cast"] == 3
    assert closed_and_verified(town).chain_breaks == set()


@pytest.mark.parametrize("together", [True, False])
def test_a_forked_chain_loses_neither_branch(town, devices, together):
    paths = [devices / "odd/fork.json", *[devices / "north"] * together]
    if not together:
        cast(town, devices / "north")
    assert "forks" in cast(town, *paths, status=2)["error"]
    assert cast(town, *paths, "--salvage")["cast"] == 4
    assert len(closed_and_verified(town).chain_breaks) == 1


def test_ballots_that_rule_each_other_out_are_refused(town, devices):
    spoiled = shutil.copy(devices / "north/n1.json", devices / "spoiled.json")
    edit(spoiled, lambda ballot: ballot.update(state=2))
    copy = shutil.copy(devices / "north/n1.json", devices / "copy.json")
    edit(copy, lambda ballot: rename(town, ballot, "copy"))
    rivals = {
        spoiled: "both cast and",
        copy: "it is a copy",
        devices / "odd/n1.json": "has its id",
        devices / "odd/unsubmitted.json": "must first cast or spoil it",
    }
    for path, cause in rivals.items():
        assert cause in cast(town, devices / "north", path, status=2)["error"]
    cast(town, devices / "north")
    for path, cause in rivals.items():
        assert cause in cast(town, path, status=2)["error"]
    assert BallotBox(town).turnout().cast == 3


def rename(election, ballot, ballot_id):
    """The proofs name no voter, so they still hold."""
    parsed = election.scheme._parse(json.dumps(ballot).encode())
    own_hash = ballot_hash(ballot_id, parsed.manifest_hash, parsed.contests)
    renamed = parsed._replace(id=ballot_id, hash=own_hash, timestamp=parsed.timestamp + 1)
    ballot.update(json.loads(write_ballot(renamed)))


def test_an_interrupted_intake_blocks_the_close_and_resumes_without_proving_again(town, devices):
    def interrupt(task, done, _total):
        if task == "Storing the ballots" and done == 2:
            raise KeyboardInterrupt

    with mock.patch.object(intake_files, "_COMMIT_BYTES", 1), pytest.raises(KeyboardInterrupt):
        take_files(town, [devices / "north"], interrupt)
    with pytest.raises(BallotmeshError, match="only some of the ballots"):
        close_box(town)
    with mock.patch.object(town.scheme, "check", return_value=[]) as check:
        report = take_files(town, [devices / "north"])
    check.assert_called_once_with([])
    assert (report.added, report.repeated) == (1, 2)
    assert closed_and_verified(town).facts.cast == 3


def test_what_holds_no_ballots_is_refused(town, tmp_path):
    (tmp_path / "empty").mkdir()
    (tmp_path / "cut.zip").write_bytes(b"PK\3\4")
    assert "holds no encrypted ballots" in cast(town, tmp_path / "empty", status=2)["error"]
    assert "readable zip" in cast(town, tmp_path / "cut.zip", status=2)["error"]
    assert "no such file" in cast(town, tmp_path / "absent", status=2)["error"]


def test_a_handout_overwrites_nothing(town, tmp_path):
    (tmp_path / "manifest.json").write_text("{}")
    assert "is there already" in command("handout", town.folder, "--out", tmp_path, status=2).err
    assert not (tmp_path / "context.json").exists()
