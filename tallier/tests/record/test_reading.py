"""Folders and zips from strangers."""

import json
import os
import shutil
import struct
import tracemalloc
import zipfile

import pytest
from helpers.known_records import problems_in
from helpers.mutations import damaged, seeded, spliced
from hypothesis import given
from hypothesis import strategies as st

from ballotmesh.record.verifier import verify_record
from ballotmesh.support import limits
from ballotmesh.support.errors import InputError

TOTALS = {"motion": {"yes": 2, "no": 1}}
BALLOT = "submitted_ballots/submitted_ballot_ballot-0.json"


def zip_of(folder, path, top="", method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for file in sorted(folder.rglob("*")):
            archive.write(file, f"{top}{file.relative_to(folder)}")
    return path


@pytest.fixture
def zipped(honest_record, tmp_path):
    return zip_of(honest_record, tmp_path / "record.zip")


def refusal_and_peak_bytes(path):
    tracemalloc.start()
    try:
        with pytest.raises(InputError) as refusal:
            verify_record(path)
        return str(refusal.value), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("top", ["", "./", "record/", "record\\", "backup/Wahl 2031/"])
def test_a_zip_of_the_folder_or_of_its_contents(record, tmp_path, top):
    (record / "submitted_ballots/.DS_Store").write_bytes(b"\0")
    assert verify_record(record).totals == TOTALS
    assert verify_record(zip_of(record, tmp_path / "record.zip", top)).totals == TOTALS


def test_what_is_no_record(tmp_path):
    (tmp_path / "text").write_text("hello")
    os.mkfifo(tmp_path / "pipe")
    for name, cause in (
        ("absent", "no such file"),
        ("text", "nor a readable zip"),
        ("pipe", "neither a folder nor a zip"),
        ("", "it has no manifest.json"),
    ):
        with pytest.raises(InputError, match=cause):
            verify_record(tmp_path / name)


@pytest.mark.parametrize("name", [BALLOT, "context.json", "guardians"])
def test_links_are_not_followed(record, tmp_path, name):
    outside = (record / name).rename(tmp_path / "outside")
    (record / name).symlink_to(outside)
    with pytest.raises(InputError, match="is a link|not an ordinary file"):
        verify_record(record)


def test_ballots_cannot_hide_in_a_subfolder(record, tmp_path):
    (record / "submitted_ballots/more").mkdir()
    shutil.copy(record / BALLOT, record / "submitted_ballots/more")
    for path in (record, zip_of(record, tmp_path / "record.zip")):
        with pytest.raises(InputError, match="more"):
            verify_record(path)


@pytest.mark.parametrize("name", [BALLOT, "context.json", "tally.json", "manifest.json"])
def test_a_huge_file_is_refused_unread(record, name):
    os.truncate(record / name, 2**32)
    refusal, peak_bytes = refusal_and_peak_bytes(record)
    assert "larger than the limit" in refusal
    assert peak_bytes < 8 * limits.MIB


def test_json_that_is_too_deep_or_has_two_readings(record):
    honest = (record / BALLOT).read_text()
    for text in ("[" * 50_000, honest[:-1] + ', "state": 2}'):
        (record / BALLOT).write_text(text)
        assert problems_in(record) == [("format", BALLOT)]


@pytest.mark.filterwarnings("ignore:Duplicate name")
@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("tally.json", "twice"),
        ("./tally.json", "twice"),
        ("x/../tally.json", "unsafe name"),
        ("/tally.json", "unsafe name"),
        ("guardians\\guardian_1.json", "twice"),
        ("other/manifest.json", "more than one"),
    ],
)
def test_a_zip_that_would_unpack_to_something_else(zipped, name, cause):
    with zipfile.ZipFile(zipped, "a") as archive:
        archive.writestr(name, "{}")
    with pytest.raises(InputError, match=cause):
        verify_record(zipped)


def test_a_zip_bomb(zipped):
    with zipfile.ZipFile(zipped, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("submitted_ballots/bomb.json", bytes(40 * limits.MIB))
    refusal, peak_bytes = refusal_and_peak_bytes(zipped)
    assert "would expand past the limit" in refusal
    assert peak_bytes < 8 * limits.MIB


def test_a_zip_bomb_that_lies_about_its_size(zipped):
    with zipfile.ZipFile(zipped, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("submitted_ballots/bomb.json", bytes(40 * limits.MIB))
        archive.getinfo("submitted_ballots/bomb.json").file_size = 100
    refusal, peak_bytes = refusal_and_peak_bytes(zipped)
    assert "bomb.json: is damaged" in refusal
    assert peak_bytes < 8 * limits.MIB


def test_a_zip_whose_table_of_contents_is_huge(tmp_path):
    size_bytes = 2**30
    with (tmp_path / "record.zip").open("wb") as file:
        file.seek(size_bytes)
        file.write(struct.pack("<4s4H2LH", b"PK\x05\x06", 0, 0, 1, 1, size_bytes, 0, 0))
    refusal, peak_bytes = refusal_and_peak_bytes(tmp_path / "record.zip")
    assert "table of contents is past the limit" in refusal
    assert peak_bytes < 8 * limits.MIB


def test_a_zip_by_a_method_that_cannot_be_bounded(honest_record, tmp_path):
    with pytest.raises(InputError, match="other than deflate"):
        verify_record(zip_of(honest_record, tmp_path / "record.zip", method=zipfile.ZIP_BZIP2))


def assert_refused_or_unchanged(path):
    try:
        report = verify_record(path)
    except InputError:
        return
    assert report.totals == (TOTALS if report.valid else {})


@seeded(100)
@given(st.data())
def test_a_damaged_file_never_changes_the_totals(record, data):
    path = data.draw(st.sampled_from(sorted(record.rglob("*.json"))))
    original = path.read_bytes()
    path.write_text(json.dumps(data.draw(damaged(json.loads(original)))))
    try:
        assert_refused_or_unchanged(record)
    finally:
        path.write_bytes(original)


@seeded(60)
@given(st.data())
def test_a_damaged_zip_never_changes_the_totals(zipped, data):
    original = zipped.read_bytes()
    contents_at = original.index(b"PK\x01\x02")
    place = data.draw(st.integers(contents_at, len(original) - 1))
    bent = original[:place] + data.draw(st.binary(min_size=1, max_size=1)) + original[place + 1 :]
    zipped.with_name("bent.zip").write_bytes(data.draw(st.just(bent) | spliced(original)))
    assert_refused_or_unchanged(zipped.with_name("bent.zip"))
