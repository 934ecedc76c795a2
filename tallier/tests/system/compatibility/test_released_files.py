"""What each release stored still opens, and its elections can be finished. Never remake an archive.

An archive is named after its release and its suite. It holds copies of everybody's files, taken
while the programs ran, so the databases have their write-ahead logs:

chartered  two of three holders have approved the charter
voting     member 1 has voted twice, 2 has challenged a ballot, 3 has voted and got a new code, and
           4 has challenged and voted in a booth whose file and check-in the officer does not have
closed     two holders have approved the box
counted    counted without guardian 3, and published
paper      another election, without a roll, into which sheet.csv and numbered.csv were cast
"""

import re
import shutil
import tarfile
from pathlib import Path

import pytest
from helpers.elections import command
from helpers.societies import Society
from helpers.successions import BRISK

from ballotmesh.apps.rehearsal import HostMesh
from ballotmesh.apps.rehearsal.spares import approve_succession, replace_boards
from ballotmesh.roles.officer.election import Election
from ballotmesh.roles.officer.recovery.recovering import take_copies
from ballotmesh.roles.officer.succession.replacing import propose_officer
from ballotmesh.roles.registrar import Registrar
from ballotmesh.support.progress import unwatched

KEYS = {
    "95c639e-standard": "BD26-5DC8-9AFF-AED0-DAA3-0700-BF9B-52D9-DDF0-D9A7",
    "95c639e-p256": "C5EE-F68A-20EC-7F73-D26C-691D-6200-9C57-F201-D5DF",
}
MAYOR = {"zoe": 0, "sean": 2}


@pytest.fixture(params=KEYS)
def release(request):
    return request.param


@pytest.fixture
def unpack(release, tmp_path, monkeypatch):
    def moment(name):
        with tarfile.open(Path(__file__).with_name(f"{release}.tar.xz")) as archive:
            members = [member for member in archive if member.name.split("/")[0] == name]
            archive.extractall(tmp_path, members)
        monkeypatch.chdir(tmp_path / name)

    return moment


def files_in(folder):
    paths = filter(Path.is_file, Path(folder).rglob("*"))
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


def count(boards, folder="election", *, approvers=(), without=()):
    for number in approvers:
        words = "--confirm", "few", "--confirm", "approve"
        command("guardian", f"{folder}/ballot-box.zip", "--port", boards.port(number), *words)
    for number in without:
        boards.switch_off(number)
    absent = [word for number in without for word in ("--without", number)]
    counted = command("count", folder, "--port", boards.port(0), *absent, "--json").json
    assert command("verify", counted["record"], "--json").json["totals"] == counted["totals"]
    return counted


def test_a_ceremony_under_way_ends_with_a_key(unpack):
    unpack("chartered")
    with HostMesh("boards", 3) as boards:
        last = "--port", boards.port(3)
        command("guardian", "election/charter.json", *last, "--confirm", "approve")
        made = command("ceremony", "election", "--port", boards.port(0), "--json").json
        assert (
            command("guardian", *last, "--json").json["key_fingerprint"] == made["key_fingerprint"]
        )


@pytest.mark.parametrize("from_backup", [False, True])
def test_an_open_poll_takes_old_letters_and_booth_files_and_is_counted(unpack, from_backup):
    unpack("voting")
    if from_backup:
        shutil.rmtree("election")
        command("restore", "election.backup", "election")
    command("registrar", "add", "registrar", "5", "--name", "Eli Ros", "--style", "inland")
    assert "German" in command("registrar", "language", "registrar", "de", "--member", 1).out
    command("registrar", "export", "registrar")
    command("roll", "election", "registrar/roll.jsonl")
    command("cast", "election", "registrar/hall.ballots")
    with Election("election") as election, Registrar(Path("registrar")) as registrar:
        society = Society(election, registrar)
        society.vote(1, "zoe", counter=3)
        society.vote(2, "zoe")
    command("close", "election", "--confirm", "close")
    with HostMesh("boards", 3) as boards:
        counted = count(boards, approvers=(2, 3), without=(1,))
    assert counted["totals"]["mayor"] == {"zoe": 2, "sean": 1}
    assert (counted["cast"], counted["challenged"]) == (3, 2)
    assert "does not count" in command("receipt", "receipts/counted.json", "election/record").out
    log = command("verify", "election/record", "--heads", "receipts", "--json").json["log"]
    assert (log["ballots"], len(log["breaks"])) == (6, from_backup)


@pytest.mark.parametrize("from_backup", [False, True])
def test_approvals_of_a_closed_box_still_hold(unpack, release, from_backup):
    unpack("closed")
    command("verify", "election/ballot-box.zip", "--closed-box", "--expect", KEYS[release])
    if from_backup:
        shutil.rmtree("election")
        command("restore", "closed.backup", "election")
    with HostMesh("boards", 3) as boards:
        assert count(boards, without=(3,))["totals"]["mayor"] == MAYOR


def test_a_board_is_replaced_and_the_count_recovered_from_the_released_box(unpack):
    unpack("closed")
    with HostMesh("boards", 4) as boards:
        shutil.copy(next(Path().rglob("mesh.json")), "mesh.copy")
        command("enroll", "--guardian", "Spare", "--mesh", "mesh.copy", "--port", boards.port(4))
        with Election("election") as election:
            assert replace_boards(boards, election, {1: 4}, BRISK).is_complete
        list(take_copies(Path("new"), [Path("election/ballot-box.zip")], None, unwatched))
        with Election("new") as election:
            propose_officer(election)
            approve_succession(boards, election, (3, 4))
        command("recover", "election/ballot-box.zip", "new", "--port", boards.port(0))
        assert count(boards, "new", approvers=(4,), without=(3,))["totals"]["mayor"] == MAYOR
    assert "is counted" in command("receipt", "receipts/counted.json", "new/record").out


def test_a_record_verifies_and_is_written_again_byte_for_byte(unpack, release):
    unpack("counted")
    for record in ("election/record", "election/published/record.zip"):
        report = command("verify", record, "--expect", KEYS[release], "--json").json
        assert (report["valid"], report["totals"]["mayor"]) == (True, MAYOR)
        assert (report["roll"]["additions"], report["roll"]["reissues"]) == (0, 1)
    # All but the free bytes that a remote voter could publish.
    released = {
        name: re.sub(rb'(?<="extended_data": )\{.*?}', b"null", data) if "remote-" in name else data
        for name, data in files_in("election/record").items()
    }
    shutil.rmtree("election/record")
    command("publish", "election")
    assert files_in("election/published/record") == released


@pytest.mark.parametrize(
    ("receipt", "fate"),
    [
        ("counted", "this ballot is counted"),
        ("replaced", "does not count"),
        ("cancelled", "does not count"),
        ("challenged", "a test ballot"),
    ],
)
def test_a_receipt_is_still_honoured(unpack, receipt, fate):
    unpack("counted")
    assert fate in command("receipt", f"receipts/{receipt}.json", "election/record").out


def test_a_board_that_has_counted_keeps_its_lock(unpack, release):
    unpack("counted")
    with HostMesh("boards", 3) as boards:
        held = command("guardian", "--port", boards.port(1), "--json").json
    assert (held["key_fingerprint"], held["stage"]) == (KEYS[release], "locked")


def test_sheets_that_were_cast_do_not_count_again(unpack):
    unpack("paper")
    shutil.copy("sheet.csv", "sheet (1).csv")
    for name in ("sheet.csv", "sheet (1).csv", "numbered.csv"):
        assert command("cast", "election", name, "--json").json["added"] == 0
    command("close", "election", "--confirm", "close")
    with HostMesh("boards", 1) as boards:
        (totals,) = count(boards, approvers=(1,))["totals"].values()
    assert list(totals.values()) == [4, 1]
