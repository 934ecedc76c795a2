import pytest

from ballotmesh.election.results import rank
from ballotmesh.manifest import Contest, Selection


def ranked(seats, ballots, **votes):
    selections = tuple(Selection(name, order, 0, name) for order, name in enumerate(votes))
    return rank(Contest("c", 0, 0, "c", seats, seats, selections, ()), ballots, votes).standings


@pytest.mark.parametrize(
    ("seats", "votes", "outcomes"),
    [
        (1, {"a": 1, "b": 2}, {"b": "wins", "a": ""}),
        (1, {"a": 2, "b": 2, "c": 1}, {"a": "tied", "b": "tied", "c": ""}),
        (2, {"a": 2, "b": 2, "c": 1}, {"a": "wins", "b": "wins", "c": ""}),
        (2, {"a": 3, "b": 1, "c": 1}, {"a": "wins", "b": "tied", "c": "tied"}),
        (2, {"a": 3, "b": 0}, {"a": "wins", "b": ""}),
    ],
)
def test_seats_and_ties(seats, votes, outcomes):
    standings = ranked(seats, 10, **votes)
    assert [(s.selection.id, s.outcome) for s in standings] == list(outcomes.items())


def test_percentages_are_of_the_ballots_that_carried_the_contest():
    assert [s.percent for s in ranked(1, 8, a=4, b=2)] == [50, 25]
    assert [s.percent for s in ranked(1, 0, a=0)] == [0]
