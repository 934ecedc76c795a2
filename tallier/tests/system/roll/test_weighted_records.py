"""Weights in the record, as each verifier reads them."""

import pytest
from helpers import p256_plain_verifier
from helpers.associations import AGAINST, EQUALS, association
from helpers.elections import command

from ballotmesh.record.verifier import verify_record


def held(folder, members):
    with association(folder) as club:
        club.issue(members, most_proxies=1)
        club.amend("give_proxy", "Cy", "Bo")
        poll = club.open()
        club.vote(poll, "Ada")
        club.vote(poll, "Bo", AGAINST, proxy=1)
        club.count(poll)
        return poll.files / "record"


@pytest.fixture(scope="module")
def record(tmp_path_factory):
    return held(tmp_path_factory.mktemp("wide"), f"Name,Weight\nAda,{2**32}\nBo,1\nCy,7\n")


def versions(record):
    paths = record / "ballots/000000000.bin", record / "sums.bin", record / "tally.bin"
    return [path.read_bytes()[3] for path in paths]


def test_only_a_record_that_needs_version_2_has_it(record, tmp_path):
    assert (versions(record), versions(held(tmp_path, EQUALS))) == ([2, 2, 2], [1, 1, 1])


def test_the_plain_verifier_and_workers_elsewhere_find_the_same_totals(record):
    from distributed import LocalCluster

    assert p256_plain_verifier.verify(record) == [2**32, 7, 0]
    with LocalCluster(
        n_workers=1,
        processes=False,
        protocol="tcp",
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
    ) as cluster:
        [votes] = verify_record(record, cluster=cluster.scheduler_address).totals.values()
    assert list(votes.values()) == [2**32, 7, 0]


@pytest.mark.parametrize(
    ("name", "offset", "check"),
    [
        ("ballots/000000000.bin", 4, "format"),
        ("ballots/000000000.bin", 10, "encrypted-tally"),
        ("sums.bin", 12, "encrypted-tally"),
        ("sums.bin", 19, "encrypted-tally"),
        ("tally.bin", 8, "count"),
        ("tally.bin", 15, "count"),
    ],
)
def test_a_changed_weight_or_count(record, name, offset, check):
    data = (record / name).read_bytes()
    (record / name).write_bytes(data[:offset] + bytes([data[offset] ^ 1]) + data[offset + 1 :])
    try:
        assert verify_record(record, jobs=1).problems[0].check == check
    finally:
        (record / name).write_bytes(data)


def test_a_demo_votes_as_a_member_of_each_rows_weight(tmp_path):
    manifest, ballots = tmp_path / "election.toml", tmp_path / "ballots.csv"
    manifest.write_text(
        'title = "Block"\nend = 2020-01-01T00:00:00Z\n'
        '[[contests]]\nname = "Roof"\nmotion = true\nturnout = "25%"\n'
    )
    ballots.write_text("Weight;Roof\n12,5;For\n0,375;Against\n1;Against\n")
    demo = "demo", "--manifest", manifest, "--ballots", ballots, "--guardians", "1", "--json"
    assert "--suite p256" in command(*demo, "--suite", "standard", status=2).err
    ran = command(*demo, "--out", tmp_path / "record")
    assert "uses the p256 suite" in ran.err
    assert list(ran.json["totals"]["roof"].values()) == [12_500, 1_375, 0]
    verified = command("verify", tmp_path / "record", "--json").json
    assert verified["outcomes"] == ran.json["outcomes"]
    assert verified["outcomes"]["roof"]["carried"] is True
    ballots.write_text("Weight;Roof\n12,5;For\nmany;Against\n")
    assert "ballots.csv: row 3, column A: 'many' is no weight" in command(*demo, status=2).err
