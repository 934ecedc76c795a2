"""`verify --with-electionguard`."""

import shutil
import subprocess
import sys

import pytest
from helpers.elections import command
from helpers.forged_ballots import MEMBER
from helpers.known_records import editing, motion_election, motion_votes

from ballotmesh.record import totals_only
from ballotmesh.record.verifier import verify_record
from ballotmesh.store.ledger import temporary_ledger
from ballotmesh.suites.base.problems import CheckError
from ballotmesh.suites.base.record_source import open_record
from ballotmesh.suites.standard.ballots import scheme
from ballotmesh.suites.standard.record import library_checks, names
from ballotmesh.suites.standard.record.decryptions import DecryptionChecker
from ballotmesh.support.errors import InputError
from ballotmesh.support.progress import unwatched
from ballotmesh.support.runners import open_runner

FLAG = "--with-electionguard"
TOTALS = {"motion": {"yes": 2, "no": 1}}
GUARDIAN = "guardians/guardian_2.json"
CAST = "submitted_ballots/submitted_ballot_ballot-0.json"
WITHHELD = "ballotmesh/withheld_ballots/withheld_ballot_ballot-4.json"
SPOILED = "spoiled_ballots/spoiled_ballot_ballot-3.json"
YES = "contests.motion.selections.yes"
AT_YES = ", contest 'motion', selection 'yes'"


def library_alone(record, totals=TOTALS):
    """None of Ballotmesh's own checks is run."""
    folders = (
        names.GUARDIANS,
        names.SUBMITTED_BALLOTS,
        names.WITHHELD_BALLOTS,
        names.DECRYPTED_BALLOTS,
    )
    with (
        open_record(record) as source,
        temporary_ledger() as ledger,
        open_runner(1, None) as runner,
    ):
        for folder in folders:
            ledger.list_folder(source, folder)
        checks = library_checks.LibraryChecks(
            lambda name: (record / name).read_bytes(), ledger, runner, unwatched
        )
        return list(checks.check(totals))


def test_it_says_what_the_library_checked(honest_record, monkeypatch):
    # One ballot to a batch, so that workers do the checking.
    monkeypatch.setattr(library_checks, "_BATCH_BYTES", 1)
    ran = command("verify", honest_record, FLAG, "--json", "--jobs", 2)
    opinion = ran.json["second_opinion"]
    assert (ran.json["valid"], ran.json["totals"]) == (True, TOTALS)
    assert (opinion["program"], opinion["agrees"]) == ("electionguard 1.4.0", True)
    assert len(opinion["checked"]) == 6
    assert "every ballot's contests, hashes, code and proofs: 5 in all" in opinion["checked"]


def test_a_zip_of_a_closed_box_is_checked_up_to_its_sums(tmp_path):
    motion_election().write_box(tmp_path / "box", motion_election().encrypt(motion_votes(1)))
    packed = shutil.make_archive(tmp_path / "box", "zip", tmp_path / "box")
    assert command("verify", packed, FLAG, "--closed-box").out.endswith(
        "  - the encrypted tally, against its own sum of the cast ballots\n"
        "electionguard 1.4.0 agrees.\nThe ballot box is valid.\n"
    )


@pytest.mark.parametrize(
    ("name", "path", "value", "where"),
    [
        ("manifest.json", "election_scope_id", "another", "context.json"),
        ("manifest.json", "spec_version", "unheard of", "manifest.json"),
        ("context.json", "elgamal_public_key", MEMBER.hex(), "context.json"),
        ("context.json", "commitment_hash", "05", "context.json"),
        ("context.json", "crypto_extended_base_hash", "05", "context.json"),
        (GUARDIAN, "election_proofs.1.response", "05", GUARDIAN),
        (GUARDIAN, "election_commitments.1", MEMBER.hex(), GUARDIAN),
        (CAST, "contests.0.ballot_selections.0.proof.proof_one_response", "05", CAST),
        (CAST, "contests.0.proof.response", "05", CAST),
        (CAST, "timestamp", 1, CAST),
        (CAST, "state", 2, "encrypted_tally.json"),
        (WITHHELD, "contests.0.proof.response", "05", WITHHELD),
        ("encrypted_tally.json", f"{YES}.ciphertext.data", MEMBER.hex(), "encrypted_tally.json"),
        ("tally.json", f"{YES}.tally", 3, "tally.json" + AT_YES),
        ("tally.json", f"{YES}.shares.0.proof.response", "05", "tally.json" + AT_YES),
        (
            "tally.json",
            f"{YES}.shares.1.recovered_parts.3.proof.response",
            "05",
            "tally.json" + AT_YES,
        ),
        ("tally.json", f"{YES}.shares.1.recovered_parts", {}, "tally.json" + AT_YES),
        (SPOILED, f"{YES}.tally", 0, SPOILED + AT_YES),
        (SPOILED, "object_id", "ballot-0", SPOILED),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_the_library_alone_finds_a_forgery(record, name, path, value, where):
    *parents, last = (int(key) if key.isdigit() else key for key in path.split("."))
    with editing(record / name) as part:
        for key in parents:
            part = part[str(key) if isinstance(part, dict) else key]
        part[last] = value
    with pytest.raises(CheckError) as raised:
        library_alone(record)
    assert raised.value.problem[:2] == ("electionguard", where)


def test_the_library_must_find_the_totals_that_are_reported(honest_record):
    with pytest.raises(CheckError, match="other totals"):
        library_alone(honest_record, {"motion": {"yes": 1, "no": 2}})


def test_a_false_total_that_our_check_misses_fails_the_command(record, monkeypatch):
    with editing(record / "tally.json") as tally:
        tally["contests"]["motion"]["selections"]["yes"]["tally"] = 3
    ran = command("verify", record, FLAG, "--json", status=1)
    assert ran.json["second_opinion"]["agrees"] is None

    monkeypatch.setattr(DecryptionChecker, "_check_count", lambda *_: None)
    assert command("verify", record, "--json").json["totals"]["motion"]["yes"] == 3
    found = command("verify", record, FLAG, "--json", status=1).json
    assert (found["verdict"], found["totals"], found["outcomes"]) == ("invalid", {}, {})
    assert (found["second_opinion"]["agrees"], len(found["second_opinion"]["checked"])) == (
        False,
        4,
    )


def test_a_false_ballot_that_our_check_misses_fails_the_command(record, monkeypatch):
    monkeypatch.setattr(scheme, "suspects", lambda *_: ())
    with editing(record / CAST) as ballot:
        ballot["contests"][0]["proof"]["response"] = "05"
    command("verify", record)
    out = command("verify", record, FLAG, status=1).out
    assert f"electionguard 1.4.0 does NOT agree.\nProblem: {CAST}: electionguard disagrees" in out


def test_the_library_gets_only_the_bytes_that_were_verified(record):
    def change_a_ballot(step, *_):
        if step == "Checking the decryption":
            (record / CAST).write_bytes((record / CAST).read_bytes() + b" ")

    with pytest.raises(InputError, match=f"{CAST}: changed while"):
        verify_record(record, with_electionguard=True, progress=change_a_ballot)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("keys.bin", "not in ElectionGuard's format"), (totals_only.MARKER, "only the totals")],
)
def test_a_record_that_the_library_cannot_read_is_refused_unread(tmp_path, name, cause):
    (tmp_path / "ballotmesh").mkdir()
    for file in ("manifest.json", name):
        (tmp_path / file).touch()
    error = command("verify", tmp_path, FLAG, status=2).err
    assert cause in error
    assert f"Leave out {FLAG}" in error


def test_only_the_flag_needs_the_library(honest_record):
    def verify_without_it(*options):
        program = (
            "import sys; sys.modules['electionguard'] = None;"
            "from ballotmesh.apps.cli import main; sys.exit(main(sys.argv[1:]))"
        )
        arguments = [sys.executable, "-c", program, "verify", honest_record, *options]
        return subprocess.run(arguments, capture_output=True, text=True, check=False)

    refused = verify_without_it(FLAG)
    assert refused.returncode == 2
    assert "pip install '.[electionguard]'" in refused.stderr
    assert "Checking" not in refused.stderr
    assert verify_without_it().returncode == 0
