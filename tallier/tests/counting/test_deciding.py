import itertools
import json
import random
from collections import Counter

import pytest
from helpers.manifest_documents import contest, text, town_document

from ballotmesh.counting import decide, describe_blanks, describe_outcome, outcomes_as_json
from ballotmesh.model.manifest import parse_manifest


def contest_of(names, seats=1, variation="n_of_m", threshold=None):
    """Read as a record's manifest is. Each selection's id is its name."""
    entry = contest("c", 0, names, seats=seats, vote_variation=variation)
    document = town_document() | {
        "contests": [entry | {"ballotmesh_threshold": threshold}],
        "candidates": [{"object_id": name, "name": text(name)} for name in names],
    }
    return parse_manifest(json.dumps(document).encode(), "manifest.json").contests[0]


def decided(votes, ballots=20, **rules):
    return decide(contest_of(list(votes), **rules), votes, ballots)


def summary(outcome):
    fields = outcomes_as_json([outcome])["c"]
    return fields["elected"], fields["tied"], fields["vacant"], outcome.unresolved


@pytest.mark.parametrize(
    ("seats", "votes", "expected"),
    [
        (1, {"a": 1, "b": 2}, (["b"], [], 0, 0)),
        (1, {"a": 2, "b": 2, "c": 1}, ([], ["a", "b"], 0, 0)),
        (2, {"a": 2, "b": 2, "c": 1}, (["a", "b"], [], 0, 0)),
        (2, {"a": 3, "b": 1, "c": 1}, (["a"], ["b", "c"], 0, 0)),
        (2, {"a": 3, "b": 0}, (["a"], [], 1, 0)),
        (1, {"a": 0, "b": 0}, ([], [], 1, 0)),
        (1, {"a": 2, "b": 1, "Abstain": 9}, (["a"], [], 0, 0)),
        (1, {"a": 2, "I abstain": 2}, (["a"], [], 0, 0)),
        (2, {"a": 2, "ABSTENTION": 5}, (["a"], [], 1, 0)),
        (1, {"Buy": 1, "Abstain from buying": 2}, (["Abstain from buying"], [], 0, 0)),
        (1, {"J. Blank": 2, "No": 1}, (["J. Blank"], [], 0, 0)),
        (1, {"a": 2, "b": 2, "Write-in": 3}, ([], [], 0, 1)),
        (1, {"a": 3, "Write-in": 3}, ([], [], 0, 1)),
        (1, {"a": 3, "Write-in": 2}, (["a"], [], 0, 0)),
        (1, {"a": 3, "b": 3, "Write-in": 2}, ([], ["a", "b"], 0, 0)),
        (2, {"a": 5, "b": 3, "Write-in 1": 2, "Write-in 2": 2}, (["a"], [], 0, 1)),
        (2, {"a": 3, "b": 0, "Write-in 1": 6, "Write-in 2": 0}, ([], [], 0, 2)),
        (3, {"a": 5, "b": 0, "Write-in": 1}, (["a"], [], 1, 1)),
    ],
)
def test_seats_by_plurality(seats, votes, expected):
    outcome = decided(votes, seats=seats)
    assert summary(outcome) == expected
    assert outcome.carried is None


@pytest.mark.parametrize(
    ("rules", "votes", "expected"),
    [
        ({"variation": "majority"}, {"a": 3, "b": 2, "c": 2}, ([], [], 1, 0)),
        ({"variation": "majority"}, {"a": 4, "b": 2, "c": 2}, ([], [], 1, 0)),
        ({"variation": "majority"}, {"a": 4, "b": 3, "Abstain": 9}, (["a"], [], 0, 0)),
        ({"variation": "majority"}, {"a": 4, "b": 2, "Write-in": 2}, ([], [], 1, 0)),
        ({"variation": "majority"}, {"a": 2, "Write-in": 3}, ([], [], 0, 1)),
        ({"variation": "majority", "seats": 2}, {"a": 20, "b": 10}, (["a"], [], 1, 0)),
        ({"variation": "majority", "seats": 2}, {"a": 11, "b": 10}, (["a"], [], 0, 1)),
        ({"threshold": "60%"}, {"a": 6, "b": 4}, (["a"], [], 0, 0)),
        ({"threshold": "60%"}, {"a": 7, "b": 5}, ([], [], 1, 0)),
        ({"threshold": "40%"}, {"a": 4, "b": 4, "c": 2}, ([], ["a", "b"], 0, 0)),
        ({"variation": "super_majority"}, {"a": 9, "b": 1}, ([], [], 0, 1)),
        ({"variation": "super_majority"}, {"a": 5, "b": 5}, ([], [], 1, 0)),
        ({"variation": "rcv"}, {"a": 9, "b": 1}, ([], [], 0, 1)),
    ],
)
def test_seats_that_need_more_than_a_plurality(rules, votes, expected):
    assert summary(decided(votes, **rules)) == expected


def test_blanks_and_abstentions_never_raise_the_share_that_a_seat_needs():
    outcome = decided({"a": 3, "b": 2, "c": 1, "Abstain": 3}, 6, threshold="51%", seats=2)
    assert summary(outcome) == ([], [], 0, 2)
    assert "their number is not known" in describe_outcome(outcome)[0]
    assert (
        describe_outcome(outcome)[1] == "A winner needed from 2 to 4 votes, to have at least 51%."
    )
    for ballots in (90, None):
        assert summary(decided({"a": 3, "b": 1}, ballots, threshold="51%", seats=2))[0] == ["a"]


def test_a_share_of_several_marks_is_never_declared_against_the_ballots():
    chance, described = random.Random(7), contest_of(["a", "b", "c", "Abstain"], 2, "majority")
    for _ in range(500):
        ballots = [chance.sample([*"abc", "Abstain"], chance.randrange(3)) for _ in range(7)]
        votes = Counter(itertools.chain(*ballots))
        valid = sum(bool(set(marks) - {"Abstain"}) for marks in ballots)
        passing = {name for name in "abc" if 2 * votes[name] > valid}
        elected, _, vacant, _ = summary(decide(described, votes, len(ballots)))
        assert set(elected) <= passing
        assert vacant <= max(2 - len(passing), 0)


@pytest.mark.parametrize(
    ("rules", "votes", "carried", "elected"),
    [
        ({}, (2, 1, 3), True, ["For"]),
        ({}, (1, 2, 3), False, ["Against"]),
        ({}, (2, 2, 0), False, []),
        ({}, (0, 0, 4), False, []),
        ({"threshold": "2/3"}, (4, 2, 9), True, ["For"]),
        ({"threshold": "2/3"}, (4, 3, 0), False, []),
        ({"threshold": "2/3"}, (0, 0, 1), False, []),
        ({"threshold": "66.67%"}, (4, 2, 0), False, []),
        # In floating point, 0.55 * 100 is above 55.
        ({"threshold": "55%"}, (55, 45, 0), True, ["For"]),
        ({"threshold": "1/3"}, (1, 2, 0), True, ["For"]),
        ({"variation": "super_majority"}, (4, 3, 0), None, []),
        ({"variation": "super_majority"}, (3, 4, 0), False, []),
    ],
)
def test_motions(rules, votes, carried, elected):
    outcome = decided(dict(zip(("For", "Against", "Abstain"), votes, strict=True)), 100, **rules)
    assert outcome.carried is carried
    assert (summary(outcome)[0], outcome.vacant) == (elected, 0)
    opening = {True: "Carried:", False: "Not carried:", None: "Not decided:"}[carried]
    assert describe_outcome(outcome)[0].startswith(f"{opening} {votes[0]} for, {votes[1]} against")


@pytest.mark.parametrize(
    "names",
    [
        ("Yes", "No"),
        ("YES ", "no.", "Abstain (no vote)"),
        ("In favour of the motion", "Against the motion", "Abstentions"),
        ("Yes, repair it", "No - leave it", "Blank"),
        ("I agree", "I disagree", "No opinion"),
        ("Ja", "Nein", "Enthaltung"),
        ("Pour", "Contre", "Vote blanc"),
        ("levy-affirmative", "levy-negative"),
    ],
)
def test_a_motion_is_known_by_its_answers_in_any_order(names):
    votes = dict(zip(names, (2, 1, 9), strict=False))
    assert decided(dict(reversed(votes.items()))).carried is True


@pytest.mark.parametrize(
    "names",
    [("Yes", "No", "Later"), ("Yes, plan A", "Yes, plan B", "No"), ("For Parks", "Against Cuts")],
)
def test_other_questions_go_to_the_most_votes(names):
    outcome = decided(dict(zip(names, (1, 3, 2), strict=False)))
    assert (outcome.carried, summary(outcome)[0]) == (None, [names[1]])


def divisions(votes, most):
    """Every way to share the votes among people, none of whom has more than `most`."""
    if votes == 0:
        yield ()
    for first in range(1, min(votes, most) + 1):
        yield from ((first, *rest) for rest in divisions(votes - first, first))


def test_a_candidate_wins_just_when_every_division_of_the_write_ins_elects_them():
    chance = random.Random(5)
    for seats in (1, 2, 3):
        described = contest_of(["a", "b", "c", "Write-in"], seats)
        for _ in range(200):
            named, written = {name: chance.randrange(6) for name in "abc"}, chance.randrange(9)
            ways, wins, most_filled = list(divisions(written, written)), Counter(), 0
            for others, (name, own) in itertools.product(ways, named.items()):
                everyone = [votes for votes in (*named.values(), *others) if votes]
                wins[name] += own > 0 and sum(votes >= own for votes in everyone) <= seats
                most_filled = max(most_filled, min(len(everyone), seats))
            elected, _, vacant, _ = summary(decide(described, named | {"Write-in": written}, 30))
            assert set(elected) == {name for name in named if wins[name] == len(ways)}
            assert vacant == seats - most_filled


def test_percentages_are_of_the_ballots_that_carried_the_contest():
    assert [s.percent for s in decided({"a": 2, "b": 4}, 8).standings] == [50, 25]
    assert [s.percent for s in decided({"a": 0}, 0).standings] == [0]


def test_blanks_are_told_from_over_votes_only_where_those_are_known():
    one, two = decided({"a": 4, "b": 2}, 9), decided({"a": 4, "b": 2}, 9, seats=2)
    assert describe_blanks(one) == "Blank: 3, including any over-votes."
    assert describe_blanks(one, 1) == "Blank: 2. Over-votes recorded: 1."
    assert describe_blanks(two, 1) == "Marks left blank: 10 of 18. Over-votes recorded: 1."
