"""The signatures in a record, stripped or swapped."""

import json
import shutil

import pytest
from helpers.elections import Trial, command

from ballotmesh.roles.officer.count.decrypting import write_record
from ballotmesh.suites import BallotState
from ballotmesh.support.fingerprints import fingerprint_text


def hold(folder):
    with Trial(folder) as trial:
        trial.open().cast(0, 1, 0)
        trial.cast(1, prefix="challenged", state=BallotState.CHALLENGED)
        trial.close_and_approve()
        trial.count()
        key = fingerprint_text(trial.election.certificate.key_fingerprint)
        return write_record(trial.election), key


@pytest.fixture(scope="session")
def held(tmp_path_factory):
    """Two elections with the same ballot and the same votes, each as its record and its key."""
    return [hold(tmp_path_factory.mktemp("held")) for _ in range(2)]


@pytest.fixture
def record(held, tmp_path):
    return shutil.copytree(held[0][0], tmp_path / "record")


def failed_checks(record, *options):
    report = command("verify", record, *options, "--json", status=1).json
    assert not report["valid"]
    return [problem["check"] for problem in report["problems"]]


def test_only_the_expected_election_passes(held):
    (record, key), (other, _) = held
    assert f"signed the charter and the key {key}" in command("verify", record, "--expect", key).out
    assert failed_checks(other, "--expect", key) == ["fingerprint"]


def test_stripped_additions_are_reported_and_fail_under_expect(held, record):
    shutil.rmtree(record / "ballotmesh")
    assert "nothing shows whose key this is" in command("verify", record).out
    assert failed_checks(record, "--expect", held[0][1]) == ["fingerprint"]


@pytest.mark.parametrize("name", ["nonces.json", "approvals.json"])
def test_one_stripped_file(record, name):
    (record / "ballotmesh" / name).unlink()
    assert failed_checks(record) == ["format"]


@pytest.mark.parametrize(
    ("name", "check"),
    [("ceremony", "charter"), ("nonces", "challenged-nonce"), ("approvals", "approvals")],
)
def test_a_file_from_another_election(held, record, name, check):
    shutil.copy(held[1][0] / "ballotmesh" / f"{name}.json", record / "ballotmesh")
    assert failed_checks(record) == [check]


def test_a_record_under_the_tallier_s_own_key_cannot_borrow_the_signatures(held, record):
    real_record, real_key = held[1]
    shutil.copy(real_record / "ballotmesh/ceremony.json", record / "ballotmesh")
    assert failed_checks(record, "--closed-box", "--expect", real_key) == ["charter"]


@pytest.mark.parametrize("copies", [1, 2])
def test_one_approval_is_no_quorum(record, copies):
    path = record / "ballotmesh/approvals.json"
    document = json.loads(path.read_text())
    path.write_text(json.dumps(document | {"approvals": document["approvals"][:1] * copies}))
    assert failed_checks(record) == ["approvals"]
