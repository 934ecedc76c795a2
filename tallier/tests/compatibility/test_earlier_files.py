"""A record and a backup that were written when `standard` was the only suite. Never remake them."""

import tarfile
from pathlib import Path

import pytest
from elections import command

from ballotmesh.election import Election, write_record
from ballotmesh.election.backup import restore

KEY = "D5AA-1ECD-04DE-188B-1BAD-AC1B-6F00-B2DA-6A69-0FF4"


@pytest.fixture
def earlier(tmp_path):
    with tarfile.open(Path(__file__).with_name("standard-election.tar.xz")) as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            (tmp_path / member.name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / member.name).write_bytes(archive.extractfile(member).read())
    return tmp_path


def files_in(folder):
    paths = filter(Path.is_file, folder.rglob("*"))
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


def test_the_record_still_verifies(earlier):
    report = command("verify", earlier / "record", "--expect", KEY, "--json").json
    assert [list(contest.values()) for contest in report["totals"].values()] == [[1, 0]]


def test_the_election_still_opens_and_gives_the_same_record_byte_for_byte(earlier):
    restore(earlier / "election.backup", earlier / "election")
    with Election(earlier / "election") as election:
        record = write_record(election, afresh=True)
    assert files_in(record) == files_in(earlier / "record")
    command("publish", earlier / "election")


def test_its_totals_cannot_be_published_without_its_ballots(earlier):
    restore(earlier / "election.backup", earlier / "election")
    refusal = command("publish", earlier / "election", "--totals-only", status=2).err
    assert "cannot be verified without its ballots" in refusal
