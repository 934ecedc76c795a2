import pytest
from helpers.clubs import club_manifest
from helpers.elections import Trial, command

from ballotmesh.roles.officer.backup import back_up, restore
from ballotmesh.roles.officer.election import Election
from ballotmesh.roles.officer.polling.box import BallotBox


@pytest.fixture(scope="session")
def club_backup(tmp_path_factory):
    folder = tmp_path_factory.mktemp("club")
    with Trial(folder, 1, 1, manifest=club_manifest(), suite="p256") as trial:
        back_up(trial.open().election, folder / "backup")
    return folder / "backup"


@pytest.fixture
def club(club_backup, tmp_path, monkeypatch):
    """An open poll in the folder `club`, of the working folder."""
    monkeypatch.chdir(tmp_path)
    restore(club_backup, tmp_path / "club")
    with Election("club") as election:
        yield election


@pytest.fixture
def cast(club, tmp_path):
    """Saves a sheet and casts it. Returns the number of ballots that then count."""

    def cast(name, sheet, *flags, folder="club"):
        if sheet is not None:
            (tmp_path / name).write_text(sheet)
        return command("cast", folder, name, *flags, "--json").json["cast"]

    return cast


@pytest.fixture
def refusal(club, tmp_path):
    """Saves a sheet that must be refused, in a dry run too. Returns the message."""

    def refusal(name, sheet, *flags):
        (tmp_path / name).write_text(sheet)
        before = BallotBox(club).turnout().cast
        dry = command("cast", "club", name, *flags, "--dry-run", "--json", status=2).json
        assert command("cast", "club", name, *flags, "--json", status=2).json == dry
        assert BallotBox(club).turnout().cast == before
        return dry["error"]

    return refusal
