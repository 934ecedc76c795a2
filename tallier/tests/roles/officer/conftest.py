import shutil

import pytest
from helpers.elections import Trial

from ballotmesh.roles.officer.backup import back_up, restore
from ballotmesh.roles.officer.election import Election


@pytest.fixture(scope="session")
def open_backup(tmp_path_factory):
    folder = tmp_path_factory.mktemp("open")
    with Trial(folder, guardians=1, quorum=1, most_challenged=2) as trial:
        back_up(trial.open().election, folder / "backup")
    shutil.rmtree(folder / "boards")
    return folder / "backup"


@pytest.fixture
def voting(open_backup, tmp_path):
    """An election with an open poll and an empty box, for tests that need no boards."""
    restore(open_backup, tmp_path / "voting")
    with Election(tmp_path / "voting") as election:
        yield election
