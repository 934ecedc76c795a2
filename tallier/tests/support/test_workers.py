import operator
import os

import pytest

from ballotmesh.support.workers import map_in_processes


@pytest.mark.parametrize(
    ("jobs", "count", "done_here"), [(1, 2, 2), (2, 1, 1), (2, 2, 1), (2, 3, 0)]
)
def test_no_process_is_started_for_what_this_one_is_free_to_do(jobs, count, done_here):
    items = [os.getpid] * count
    results = list(map_in_processes(operator.call, items, jobs))
    assert [result == os.getpid() for result in results] == [n < done_here for n in range(count)]
