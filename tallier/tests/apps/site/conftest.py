import pytest
from helpers.published_election import count_election


@pytest.fixture(scope="session")
def counted(tmp_path_factory):
    return count_election(tmp_path_factory.mktemp("counted"))
