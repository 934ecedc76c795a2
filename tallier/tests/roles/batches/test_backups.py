"""What recognises a sheet would also confirm a guess at its votes, so no backup may hold it."""

import shutil
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest
from helpers.clubs import NUMBERED, PAPER
from helpers.elections import command
from helpers.paths import RELEASES

from ballotmesh.roles.officer.election import Election
from ballotmesh.roles.officer.intake.batch_key import KEY_NAME

RELEASED = RELEASES / "95c639e-p256.tar.xz"


def move(folder="club"):
    command("backup", folder, "backup")
    command("restore", "backup", "moved")


@pytest.mark.parametrize("row", ["{}", "7,{}"], ids=["without ids", "with ids"])
def test_a_backup_answers_a_right_guess_as_it_does_a_wrong_one(cast, row):
    def sheet(name):
        return f"{row.format('Captain').replace('7', 'id')}\n{row.format(name)}\n"

    cast("one.csv", sheet("Ann Lee"))
    move()
    answers = set()
    for guess in ("Ann Lee", "Bo Diaz"):
        Path("guess.csv").write_text(sheet(guess))
        answers.add(command("cast", "moved", "guess.csv", "--dry-run", status=2).err)
    assert len(answers) == 1
    assert Path("club", KEY_NAME).read_bytes() not in Path("backup").read_bytes()


def test_two_copies_of_a_folder_store_nothing_alike_of_one_sheet(club, cast):
    """Else that value would follow from the votes and from what the backup holds."""

    def stored(folder):
        with closing(sqlite3.connect(f"{folder}/election.sqlite")) as database:
            tables = [name for (name,) in database.execute("SELECT tbl_name FROM sqlite_master")]
            rows = (row for table in tables for row in database.execute(f"SELECT * FROM {table}"))
            return {value for row in rows for value in row if isinstance(value, str | bytes)}

    move()
    before = stored("moved")
    for sheet in (PAPER, PAPER + "Ann Lee,Di Wu,\n"):
        Path("paper.csv").write_text(sheet)
        assert cast("paper.csv", None) == cast("paper.csv", None, folder="moved")
    alike = stored("club") & stored("moved") - before
    assert alike == {"paper.csv", str(Path("paper.csv").resolve()), "committee"}


def test_a_refused_row_is_not_quoted_in_a_backup(refusal):
    assert "Anne Lee" in refusal("paper.csv", "Captain\nAnne Lee\n")
    move()
    assert b"Anne Lee" not in Path("backup").read_bytes()


@pytest.mark.parametrize("sheet", [PAPER, NUMBERED])
def test_a_restored_folder_knows_the_untouched_file_and_asks_about_others(cast, sheet):
    rows = cast("paper.csv", sheet)
    move()
    shutil.copy("paper.csv", "copy.csv")
    assert "before a restore" in command("cast", "moved", "copy.csv", status=2).err
    assert cast("paper.csv", None, folder="moved") == cast("copy.csv", None, folder="moved") == rows


def test_the_close_destroys_the_key(cast):
    cast("paper.csv", PAPER)
    assert Path("club", KEY_NAME).stat().st_mode & 0o077 == 0
    command("close", "club", "--confirm", "close")
    assert not list(Path("club").glob(".*key"))


@pytest.fixture
def released(tmp_path, monkeypatch):
    """The first release cast sheet.csv and numbered.csv, five ballots in all, into `election`."""
    with tarfile.open(RELEASED) as archive:
        archive.extractall(tmp_path, [one for one in archive if one.name.startswith("paper")])
    monkeypatch.chdir(tmp_path / "paper")


def test_the_releases_key_leaves_the_database_and_still_knows_its_sheets(released):
    with Election("election") as election:
        key = election.store.database.fact("ballot id key")
    move("election")
    assert key not in Path("backup").read_bytes()
    assert command("cast", "election", "sheet.csv", "--json").json["added"] == 0


@pytest.mark.parametrize("name", ["sheet.csv", "numbered.csv"])
def test_a_sheet_that_the_release_cast_does_not_double_when_it_changes(released, name):
    sheet = Path(name).read_text()
    Path("sheet (2).csv").write_text(
        sheet.replace("00", "") + {"s": "", "n": "9,"}[name[0]] + "No\n"
    )
    assert "could count twice" in command("cast", "election", "sheet (2).csv", status=2).err
    command("cast", "election", "sheet.csv", "numbered.csv")
    assert command("cast", "election", "sheet (2).csv", "--json").json["cast"] == 6
    left = command("withdraw", "election", "sheet (2).csv", "--confirm", "withdraw", "--json").json
    assert left["withdrawn"] == len(sheet.splitlines())
