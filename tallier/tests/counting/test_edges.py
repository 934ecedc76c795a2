"""Thresholds and turnouts against plain fractions, on either side of each edge."""

from fractions import Fraction
from math import ceil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ballotmesh.counting import (
    decide,
    describe_blanks,
    describe_outcome,
    describe_participation,
    describe_turnout,
    describe_verdict,
    run_off_draft,
)
from ballotmesh.model.manifest import Draft, DraftCandidate, DraftContest, motion_manifest
from ballotmesh.model.manifest.model import Role

seeded = settings(max_examples=200, derandomize=True, database=None, deadline=None)
# Past 2^53, floating point could not tell one vote from none.
amounts = st.integers(0, 30) | st.integers(0, 2**40) | st.integers(2**53, 2**60)
nudges = st.integers(-1, 1)


@st.composite
def shares(draw):
    """As typed, and its value."""
    if draw(st.booleans()):
        below = draw(st.integers(1, 12) | st.integers(1, 999_999))
        above = draw(st.integers(1, below))
        return f"{above}/{below}", Fraction(above, below)
    hundredths = draw(st.integers(1, 10_000))
    return f"{hundredths // 100}.{hundredths % 100:02}%", Fraction(hundredths, 10_000)


def near(share, whole, nudge):
    return min(max(ceil(share * whole) + nudge, 0), whole)


def motion(*votes, ballots=None, weight=None, roll=None, **rules):
    (contest,) = motion_manifest("That it be so.", **rules).contests
    totals = dict(zip(("1-for", "1-against", "1-abstain"), votes, strict=False))
    return decide(contest, totals, sum(votes) if ballots is None else ballots, weight, roll)


def election(*votes, ballots=None, weight=None, roll=None, **rules):
    contest = DraftContest("Chair", ["Ann", "Bo", "Cy"], **rules)
    manifest = Draft("Club", contests=[contest]).to_manifest()
    totals = dict(zip(("1-ann", "1-bo", "1-cy"), votes, strict=False))
    ballots = sum(votes) if ballots is None else ballots
    return decide(manifest.contests[0], totals, ballots, weight, roll)


@seeded
@given(shares(), amounts, nudges, amounts)
def test_a_motion_is_carried_from_its_threshold_up(threshold, decisive, nudge, abstaining):
    text, share = threshold
    ayes = near(share, decisive, nudge)
    cast = decisive + abstaining
    outcome = motion(ayes, decisive - ayes, abstaining, ballots=1, weight=cast, threshold=text)
    assert outcome.carried is (decisive > 0 and Fraction(ayes, decisive) >= share)


@seeded
@given(amounts, nudges, amounts)
def test_without_a_threshold_it_needs_more_for_than_against(noes, nudge, abstaining):
    ayes = max(noes + nudge, 0)
    assert motion(ayes, noes, abstaining).carried is (ayes > noes)


@seeded
@given(shares(), amounts, nudges, st.integers(1, 50), st.booleans())
def test_a_share_of_the_roll_is_of_weight_and_counts_blanks(
    turnout, roll, nudge, ballots, weighted
):
    text, share = turnout
    cast = near(share, roll, nudge)
    is_met = roll > 0 and Fraction(cast, roll) >= share
    figures = {"ballots": ballots, "weight": cast} if weighted else {"ballots": cast}
    # One vote is for, and all the others are blank.
    assert motion(min(cast, 1), roll=roll, turnout=text, **figures).carried is is_met
    outcome = election(min(cast, 1), roll=roll, turnout=text, **figures)
    assert (len(outcome.elected), outcome.vacant) == ((1, 0) if is_met else (0, 1))


@seeded
@given(st.integers(1, 1_000_000), nudges, amounts)
def test_a_number_of_ballots_is_not_made_up_by_weight(least, nudge, extra):
    ballots = least + nudge
    outcome = motion(ballots + extra, ballots=ballots, weight=ballots + extra, turnout=str(least))
    assert outcome.carried is (nudge >= 0)


@seeded
@given(shares(), amounts, nudges, amounts)
def test_a_winner_needs_the_share_of_the_valid_weight(threshold, valid, nudge, blank):
    text, share = threshold
    ann = near(share, valid, nudge)
    bo = (valid - ann + 1) // 2
    outcome = election(ann, bo, valid - ann - bo, ballots=3, weight=valid + blank, threshold=text)
    wins = ann > bo and Fraction(ann, valid) >= share
    assert ("1-ann" in [selection.id for selection in outcome.elected]) is wins


def test_with_several_marks_the_valid_ballots_are_bounded_by_their_weight():
    """Three ballots weigh 100. Bo's 40 may be under half of the valid ones, or over."""
    outcome = election(70, 40, 0, ballots=3, weight=100, seats=2, threshold="51%")
    assert ([one.name for one in outcome.elected], outcome.unresolved) == (["Ann"], 1)


def test_a_turnout_that_cannot_be_known_decides_nothing():
    outcome = motion(9, 0, turnout="25%")
    assert (outcome.carried, outcome.elected) == (None, [])
    assert describe_outcome(outcome) == [
        "Not decided: without the roll, the turnout is not known. The votes were 9 for, 0 against."
    ]


def test_the_arithmetic_is_shown():
    rules = {"threshold": "2/3", "turnout": "25%", "ballots": 12, "weight": 1_000}
    enough = motion(600, 300, 50, roll=4_000, **rules)
    assert describe_outcome(enough) == [
        "Carried: 600 for, 300 against, 50 abstaining, by weight. It needed 600 of the 900 for and "
        "against, to have at least 2/3.",
        "Turnout: 1,000 of the 4,000 votes on the roll. It needed 1,000, to have at least 25%.",
    ]
    assert describe_blanks(enough, 0) == "Blank: 50 by weight. Over-votes recorded: 0."
    assert describe_blanks(enough, 2) == "Blank: 50 by weight, including any over-votes."
    assert [standing.percent for standing in enough.standings] == [60, 30, 5]
    assert describe_turnout(enough) == "The turnout of 1,000 votes is met."

    short = motion(600, 300, 50, roll=4_001, **rules)
    assert describe_verdict(short) == "Not carried: the turnout was too low."
    assert describe_turnout(short) == "The turnout of 1,001 votes is not met: 1 short."
    assert describe_participation(short) == (
        "12 ballots cast, weighing 1,000 votes: 24.9% of the 4,001 votes on the roll."
    )
    assert describe_outcome(election(2, 1, turnout="4")) == [
        "Nobody is elected: the turnout was too low.",
        "Turnout: 3 ballots. It needed 4.",
    ]


@pytest.mark.parametrize(
    ("votes", "rules", "expected"),
    [
        ((5, 2, 2), {"seats": 2}, (["Bo", "Blank"], 1)),
        ((3, 3, 1), {}, (["Ann", "Bo"], 1)),
        ((4, 3, 3), {"threshold": "51%"}, (["Ann", "Bo", "Blank"], 1)),
        ((1, 1, 0), {"seats": 2, "turnout": "11"}, (["Ann", "Bo", "Blank"], 2)),
        ((3, 2, 1), {}, None),
    ],
)
def test_a_run_off_is_for_the_seats_left_among_the_same_groups(votes, rules, expected):
    people = ["Ann", DraftCandidate("Bo", "Bees", "More hives."), "Blank"]
    chair = DraftContest("Chair", people, groups=["East"], roles={"Blank": Role.CANDIDATE}, **rules)
    manifest = Draft("Club", contests=[chair, DraftContest("Roof", motion=True)]).to_manifest()
    contest = manifest.contests[0]
    totals = {one.id: count for one, count in zip(contest.selections, votes, strict=True)}
    draft = run_off_draft(decide(contest, totals, 10), manifest)
    assert run_off_draft(decide(manifest.contests[1], {}, 10), manifest) is None
    if expected is None:
        assert draft is None
        return
    again = draft.to_manifest()
    (run_off,) = again.contests
    assert ([one.name for one in run_off.with_role(Role.CANDIDATE)], run_off.seats) == expected
    assert (run_off.threshold, run_off.turnout) == (contest.threshold, contest.turnout)
    assert [(s.party, s.statement) for s in run_off.selections if s.party] == [
        ("Bees", "More hives.")
    ]
    assert (again.groups, again.style_for_group("West")) == (("East",), None)
