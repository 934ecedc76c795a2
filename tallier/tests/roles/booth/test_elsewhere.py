"""A booth on another computer, and its file."""

import errno
import os
import shutil
from unittest import mock

import pytest
from helpers.booths import admit, booth_on, closed_and_verified, encrypt, vote
from helpers.elections import command

from ballotmesh.roles.booth import open_store
from ballotmesh.roles.officer.exports import write_public_file
from ballotmesh.support.errors import BallotmeshError, InputError
from ballotmesh.support.fingerprints import fingerprint_text


@pytest.fixture
def public(town, tmp_path):
    (tmp_path / "laptop").mkdir()
    return shutil.copy(write_public_file(town), tmp_path / "laptop" / "public-election.json")


def file_with_votes(public, count):
    with open_store(public, "library") as store:
        booth = booth_on(store)
        for _ in range(count):
            vote(booth)
        return store.path


def test_its_ballots_count_once_however_often_the_growing_file_is_cast(town, public):
    path = file_with_votes(public, 2)
    assert command("cast", town.folder, path, "--json").json["added"] == 2
    with open_store(public, "library") as store:
        assert (store.path, store.contents().cast) == (path, 2)
        booth = booth_on(store)
        admit(booth)
        encrypt(booth)
        booth.challenge()
        code = encrypt(booth)
        booth.cast()
        assert store.contents().last_cast.code == code
        fingerprint = fingerprint_text(store.fingerprint())
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n\r\n"))
    report = command("cast", town.folder, path, "--json").json
    assert (report["added"], report["repeated"], report["cast"]) == (2, 2, 3)
    assert f"cast ballots: 3; fingerprint: {fingerprint}" in report["notices"][0]
    question = command("close", town.folder, status=1).err
    assert "first cast the files of any booths" in question
    assert path.name in question
    facts = closed_and_verified(town).facts
    assert (facts.cast, facts.challenged) == (3, 1)


@pytest.mark.parametrize(("lost_bytes", "kept"), [(1, 2), (2, 1), (5000, 1)])
def test_a_power_cut_in_a_write_loses_no_earlier_ballot(town, public, lost_bytes, kept):
    path = file_with_votes(public, 2)
    os.truncate(path, path.stat().st_size - lost_bytes)
    report = command("cast", town.folder, path, "--dry-run", "--json").json
    assert (report["added"], report["cast"]) == (kept, 0)
    assert any("last line is unfinished" in notice for notice in report["notices"]) == (kept == 1)
    file_with_votes(public, 1)
    command("cast", town.folder, path)
    assert closed_and_verified(town).facts.cast == kept + 1


def test_a_ballot_is_cast_only_once_it_is_synced(town, public):
    with open_store(public, "library") as store:
        booth = booth_on(store)
        vote(booth)
        before = store.path.read_bytes()
        full = OSError(errno.ENOSPC, "No space left on device")
        with (
            mock.patch("os.fsync", side_effect=full),
            pytest.raises(BallotmeshError, match="space"),
        ):
            vote(booth)
        assert store.path.read_bytes() == before
        booth.cast()
    assert command("cast", town.folder, store.path, "--json").json["cast"] == 2


def test_nothing_is_cast_into_a_file_that_has_gone(public):
    with open_store(public, "library") as store:
        store.path.unlink()
        with pytest.raises(BallotmeshError, match="cannot be written"):
            vote(booth_on(store))


def test_a_damaged_line_costs_only_its_own_ballot(town, public):
    path = file_with_votes(public, 3)
    lines = path.read_bytes().splitlines(keepends=True)
    lines[3] = bytes(100) + lines[3][100:]
    path.write_bytes(b"".join(lines))
    assert "line 4: is damaged" in command("cast", town.folder, path, status=2).err
    assert command("cast", town.folder, path, "--salvage", "--json").json["cast"] == 2
    assert len(closed_and_verified(town).chain_breaks) == 1


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b'"version": 1', b'"version": 2', "a later Ballotmesh"),
        (b'"key_fingerprint": "', b'"key_fingerprint": "0', "of another election"),
        (b"booth ballots", b"shopping list", "is not a Ballotmesh booth ballots file"),
    ],
)
def test_a_strange_file_is_neither_cast_nor_written_to(town, public, old, new, cause):
    path = file_with_votes(public, 0)
    strange = path.read_bytes().replace(old, new)
    path.write_bytes(strange)
    assert cause in command("cast", town.folder, path, status=2).err
    with pytest.raises(InputError, match=cause):
        file_with_votes(public, 1)
    assert path.read_bytes() == strange


def test_two_booths_never_share_a_file(public):
    with open_store(public, "one"), pytest.raises(BallotmeshError, match="another booth"):
        file_with_votes(public, 1)


def test_the_key_can_be_pinned(public):
    with (
        pytest.raises(InputError, match="another election"),
        open_store(public, "b", None, "0" * 40),
    ):
        pass
