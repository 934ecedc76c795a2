import shutil

import pytest
from societies import Society, keyed_trial

from ballotmesh.election import BallotBox, Election
from ballotmesh.registrar import Registrar


@pytest.fixture(scope="session")
def keyed_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("keyed")
    with keyed_trial(folder):
        return folder


@pytest.fixture
def keyed(keyed_folder, tmp_path):
    """A live key, no roll yet, and no boards."""
    for name in ("election", "registrar"):
        shutil.copytree(keyed_folder / name, tmp_path / name)
    with Election(tmp_path / "election") as election, Registrar(tmp_path / "registrar") as office:
        yield Society(election, office)


@pytest.fixture
def society(keyed):
    """Four members with their letters, and an open poll."""
    keyed.issue()
    BallotBox(keyed.election).open()
    return keyed
