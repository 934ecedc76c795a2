"""Records that other versions of ElectionGuard, and its other programs, write."""

import json

import pytest
from helpers.elections import command
from helpers.known_records import editing, problems_in

from ballotmesh.groups.modp.constants import P

LATER_PRIME = "F" * 64 + "B17217F7D1CF79ABC9E3B39803F2F6AF".ljust(960, "F")


def assert_refused_as(record, version):
    ran = command("verify", record, "--json", status=2)
    assert f"is a record of ElectionGuard {version}" in ran.err
    assert (ran.json["valid"], ran.json["verdict"]) == (False, "unreadable")


@pytest.mark.parametrize(("prime", "version"), [(P, "0.95"), (LATER_PRIME, "1.91")], ids=["0", "1"])
def test_a_version_with_our_files_is_known_by_its_constants(record, prime, version):
    with editing(record / "constants.json") as constants:
        constants["large_prime"] = prime
    assert_refused_as(record, version)
    (record / "manifest.json").write_text("{}")
    assert_refused_as(record, version)


@pytest.mark.parametrize(
    ("files", "version"),
    [
        (["description.json", "context.json"], "0.95"),
        (["manifest.json", "constants.json", "election_config.json", "tally.json"], "2.x"),
        (["election_manifest_canonical.bin", "election_parameters.json"], "2.x"),
        (["public/election_parameters.json"], "2.x"),
    ],
)
def test_a_version_with_other_files_is_known_by_them(tmp_path, files, version):
    (tmp_path / "public").mkdir()
    for name in files:
        (tmp_path / name).write_text("{}")
    assert_refused_as(tmp_path, version)


def test_a_stray_file_of_another_version_changes_nothing(record):
    (record / "election_config.json").write_text("{}")
    assert problems_in(record) == []


def rename_guardians(value):
    if isinstance(value, list):
        return list(map(rename_guardians, value))
    if not isinstance(value, dict):
        return value
    return {
        f"Guardian{key}" if key.isdigit() else key: (
            f"Guardian{member}" if key.endswith("guardian_id") else rename_guardians(member)
        )
        for key, member in value.items()
    }


def test_coefficients_may_be_keyed_by_id_or_by_sequence_order(record):
    for path in (record / "tally.json", *record.glob("guardians/*"), *record.glob("spoiled*/*")):
        path.write_text(json.dumps(rename_guardians(json.loads(path.read_text()))))
    one, three = json.loads((record / "coefficients.json").read_text())["coefficients"].values()

    def checks_failed(coefficients):
        (record / "coefficients.json").write_text(json.dumps({"coefficients": coefficients}))
        return [check for check, _ in problems_in(record)]

    assert checks_failed({"3": three, "1": one}) == []
    assert checks_failed({"Guardian1": one, "Guardian3": three}) == []
    assert checks_failed({"1": three, "3": one}) == ["lagrange"]
    assert checks_failed({"1": one, "Guardian1": one}) == ["lagrange"]
    assert checks_failed({"1": one, "4": three}) == ["lagrange"]
