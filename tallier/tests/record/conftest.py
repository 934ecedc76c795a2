import shutil

import pytest
from helpers.known_records import motion_election, motion_votes


@pytest.fixture(scope="session")
def honest_record(tmp_path_factory):
    """Ballots 0 to 2 are cast, 3 is challenged and 4 withheld. Guardian 2 of 3 is missing."""
    folder = tmp_path_factory.mktemp("honest") / "record"
    ballots = motion_election().encrypt(motion_votes(5))
    motion_election().write_record(folder, ballots[:3], ballots[3:4], ballots[4:], present=(1, 3))
    return folder


@pytest.fixture
def record(honest_record, tmp_path):
    """A copy to tamper with."""
    return shutil.copytree(honest_record, tmp_path / "record")
