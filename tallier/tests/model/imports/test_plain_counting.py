from helpers.paths import PROJECT

from ballotmesh.model.imports import (
    demo_manifest,
    over_voted_contests,
    plain_totals,
    random_ballots,
    read_rows,
)
from ballotmesh.model.manifest import load_manifest

EXAMPLES = PROJECT / "examples"


def test_the_example_files_add_up_and_their_over_vote_counts_for_no_one():
    manifest = load_manifest(EXAMPLES / "election.toml")
    ballots = [row.ballot for row in read_rows(EXAMPLES / "ballots.csv", manifest)]
    assert plain_totals(manifest, ballots) == {
        "chair": {"1-zoe-brandt": 3, "1-sean-o-hara": 2, "1-priya-nair": 1},
        "committee": {"2-andre-costa": 4, "2-hana-sato": 5, "2-kofi-mensah": 2, "2-lena-vogel": 2},
        "bees": {"3-yes": 4, "3-no": 2},
    }
    over_votes = [(b.id, c.id) for b in ballots for c in over_voted_contests(manifest, b)]
    assert over_votes == [("005", "chair")]


def test_with_no_ballots_every_selection_has_zero(town):
    assert plain_totals(town, []) == {
        "mayor": {"zoe": 0, "sean": 0},
        "council": {"ada": 0, "bo": 0, "cy": 0},
        "pier": {"yes": 0, "no": 0},
    }


def test_random_ballots_cover_styles_blanks_and_under_votes(town):
    ballots = random_ballots(town, 200, seed=1)
    assert len({ballot.id for ballot in ballots}) == 200
    assert {ballot.style_id for ballot in ballots} == {"inland", "coast"}
    assert {len(ballot.marks.get("council", ())) for ballot in ballots} == {0, 1, 2}
    assert {ballot.style_id for ballot in ballots if "pier" in ballot.marks} == {"coast"}


def test_the_seed_decides_the_random_ballots():
    manifest = demo_manifest()
    assert random_ballots(manifest, 9, 1) == random_ballots(manifest, 9, 1)
    assert random_ballots(manifest, 9, 1) != random_ballots(manifest, 9, 2)
