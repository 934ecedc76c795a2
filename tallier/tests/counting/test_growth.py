"""What made a large count grow faster than its ballots."""

import gc
from functools import partial
from itertools import permutations

from ballotmesh.counting import decide_mixed, sort_papers
from ballotmesh.model.answers import Answer
from ballotmesh.model.manifest import Draft, DraftContest, Method


def test_the_collector_does_not_pass_over_the_papers_and_is_left_on(request):
    draft = DraftContest("Chair", list("ABCDEFG"), method=Method.IRV)
    (contest,) = Draft("Club", contests=[draft]).to_manifest().contests
    orders = permutations(frozenset([key]) for key in contest.positions)
    papers = sort_papers(contest, map(Answer, orders), b"")
    # Python's own threshold, which conftest.py raises.
    request.addfinalizer(partial(gc.set_threshold, *gc.get_threshold()))
    gc.set_threshold(700)
    before = gc.get_stats()[0]["collections"]
    decide_mixed(papers)
    # The 5,040 rankings would set off about 20.
    assert gc.get_stats()[0]["collections"] - before <= 3
    assert gc.isenabled()
