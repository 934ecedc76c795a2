import pytest
from helpers.associations import association


@pytest.fixture
def unrolled(tmp_path):
    with association(tmp_path) as made:
        yield made


@pytest.fixture
def club(unrolled):
    """Ada, Bo, Cy, Di and Ed weigh 1, 2, 4, 8 and 16, and each may hold one proxy."""
    unrolled.issue(most_proxies=1)
    return unrolled
