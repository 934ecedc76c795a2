"""The weights and the groups of a list, which must be right before anything is signed."""

from contextlib import suppress
from decimal import Decimal
from pathlib import Path

import openpyxl
import pytest
from helpers.mutations import seeded
from helpers.public_files import lone_election, meeting
from hypothesis import given
from hypothesis import strategies as st

from ballotmesh.model.manifest import motion_manifest
from ballotmesh.roles.registrar.eligibility import ListOptions
from ballotmesh.roles.registrar.review import review_list
from ballotmesh.roles.registrar.shares import read_shares
from ballotmesh.support.errors import InputError
from ballotmesh.support.progress import unwatched

LISTS = Path(__file__).with_name("lists")
UNGUARDED = meeting(fewest=1)


@pytest.fixture
def review(tmp_path):
    """Of a list with one column beside the numbers: its review, and its notices as one text."""

    def review(heading, cells, public=UNGUARDED, **options):
        rows = [f'{number};"{cell}"' for number, cell in enumerate(cells, 1)]
        path, notices = tmp_path / "list.csv", []
        path.write_text(
            "\n".join([f"Number;{heading}".replace("|", ";"), *rows]).replace("|", '";"')
        )
        found = review_list(path, public, ListOptions(**options), unwatched, notices.append)
        return found, "\n".join(notices)

    return review


@pytest.mark.parametrize(
    ("cells", "weights", "decimals"),
    [
        (["1", "2", "30"], [1, 2, 30], 0),
        (["12.5", "0.375", "1"], [12_500, 375, 1_000], 3),
        (["12,5", "0,375", "1.000"], [12_500, 375, 1_000_000], 3),
        (["1,500", "2.50"], [15_000, 25], 1),
        (["1,500", "1,000,000"], [1_500, 1_000_000], 0),
        (["1 500", "1\u202f250,5", "2'000"], [15_000, 12_505, 20_000], 1),
        (["1,00,000", "5"], [100_000, 5], 0),
        (["2.000000", "1.000000", ".5"], [20, 10, 5], 1),
        (["12,5 %", "87,5%"], [125, 875], 1),
    ],
)
def test_shares_as_spreadsheets_save_them(review, cells, weights, decimals):
    scaled = review("Shares", cells)[0].scaled
    assert ([scaled.weights[cell] for cell in cells], scaled.decimals) == (weights, decimals)


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        *(("", "is missing"), ("0", "is no vote"), ("0.00", "is no vote"), ("-1", "is no weight")),
        *(("1/2", "is no weight"), ("1E+06", "is no weight"), ("nan", "is no weight")),
        *(("5%", "is no weight"), ("1 2", "is no weight"), ("9" * 41, "is no weight")),
        ("2,5", "does not have the decimal point"),
    ],
)
def test_a_bad_weight_is_refused_by_its_row(review, cell, cause):
    with pytest.raises(InputError, match=rf"list.csv: row 3, column B: .*{cause}"):
        review("Weight", ["1.5", cell, "3"])


def test_a_weight_that_could_be_a_thousand_times_another_needs_an_answer(review):
    with pytest.raises(InputError, match=r"row 2, column B: '1.500' could be 1.500 or 1500"):
        review("Weight", ["1.500", "800"])
    for mark, weights in ((".", [15, 8_000]), (",", [1_500, 800])):
        scaled = review("Weight", ["1.500", "800"], decimal_mark=mark)[0].scaled
        assert list(scaled.weights.values()) == weights


def test_weights_past_the_limit_can_be_rounded(review):
    cells = ["0.333333333333333", "0.666666666666667"]
    with pytest.raises(InputError, match="--round-weights"):
        review("Weight", cells)
    assert review("Weight", cells, round_to=Decimal("0.01"))[0].scaled[0] == dict(
        zip(cells, (33, 67), strict=True)
    )
    assert review("Weight", [2**40 - 1, 1])[0].scaled
    with pytest.raises(InputError, match="larger units"):
        review("Weight", [2**40, 1])


def test_weights_that_give_votes_away_stop_until_they_are_accepted_or_rounded(review):
    cells, public = [10, 10, 11, 20, 20, 19], meeting(fewest=3)
    with pytest.raises(InputError, match="fewer than 3 share: 6") as refusal:
        review("Weight", cells, public)
    assert "--round-weights 5 would hide them: the greatest change is from 11 to 10" in str(
        refusal.value
    )
    assert "Accepted" in review("Weight", cells, public, accept_rare_weights=True)[1]
    scaled = review("Weight", cells, public, round_to=Decimal(5))[0].scaled
    assert set(scaled.weights.values()) == {10, 20}
    assert review("Weight", cells, public, ignore_weights=True)[0].scaled is None


def test_the_guard_counts_among_those_who_get_each_contest(review):
    cells = ["Owners|1", "Owners|1", "Owners|2", "Tenants|2", "Tenants|2"]
    assert review("Group|Weight", cells, meeting(fewest=2))[0].scaled
    with pytest.raises(InputError, match="In the group 'Owners', members .* share: 1\n"):
        review("Group|Weight", [cell.lower() for cell in cells], meeting("Owners", fewest=2))


def test_equal_weights_are_one_vote_each_and_others_need_p256(review):
    assert review("Shares", ["100", "100.0"])[0].scaled is None
    with pytest.raises(InputError, match=r"--suite p256.* --ignore-weights"):
        review("Shares", ["1", "2"], lone_election())
    with pytest.raises(InputError, match="'Shares' or 'Votes' could be the weight"):
        review("Shares|Votes", ["100|1", "250|2"])


def test_the_weights_of_other_programs_are_used(tmp_path):
    def weights_in(path):
        scaled = review_list(path, UNGUARDED, None, unwatched, print).scaled
        return sorted(scaled.weights.values())

    assert len(weights_in(LISTS / "belenios-weight.csv")) > 1
    (tmp_path / "voters.txt").write_text("ada@example.org\nbo@example.org,bo,3\n")
    assert weights_in(tmp_path / "voters.txt") == [1, 3]
    book = openpyxl.Workbook()
    for row in (("Name", "Shares"), ("Ada", 12.5), ("Bo", 0.1 + 0.2), ("Cy", 1500)):
        book.active.append(row)
    book.save(tmp_path / "list.xlsx")
    assert weights_in(tmp_path / "list.xlsx") == [3, 125, 15_000]


@seeded(300)
@given(st.lists(st.text("0123456789.,' %-e", max_size=12), min_size=1, max_size=4))
def test_any_cells_give_positive_shares_with_their_own_digits_or_a_refusal(cells):
    with suppress(InputError):
        for text, share in read_shares(dict.fromkeys(cells, "row 1")).items():
            digits = "".join(filter(str.isdigit, text))
            assert share > 0
            assert int(digits) == int(f"{share:f}".replace(".", ""))


def test_groups_are_counted_however_they_are_typed(review):
    cells = ["owners", " OWNERS ", "Tenants", "tenants", "Block A", "Block B"]
    notices = review("Group", cells, meeting("Owners"))[1]
    assert "'Block A' 1; 'Block B' 1; 'Owners' 2; 'Tenants' 2." in notices
    assert "for everyone: 'Block A', 'Block B', 'Tenants'." in notices


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("", "has no group"),
        ("Onwers", "did you mean 'Owners'.* --group 'Onwers'"),
        ("Tenant", "did you mean 'Tenants'"),
        ("Owners, Tenants", "several groups"),
        ("Owners and Tenants", "several groups"),
    ],
)
def test_a_doubtful_group_is_refused_by_its_row(review, cell, cause):
    with pytest.raises(InputError, match=f"row 4, column B: .*{cause}"):
        review("Group", ["Owners", "Tenants", cell], meeting("Owners"))


def test_the_registrar_can_vouch_for_a_group(review):
    cells = ["Owners", "Co-owners", "Arts & crafts"]
    assert review("Group", cells, meeting("Owners"), groups=cells[1:])[0].members == 3


def test_groups_matter_only_where_a_ballot_may_name_them(review):
    assert review("Group", ["", "a, b"], lone_election())[0].members == 2
    assert review("Name", ["Ada"], meeting())[0].members == 1
    with pytest.raises(InputError, match="has no group"):
        review("Name", ["Ada"], meeting("Owners"))
    for_owners = lone_election(motion_manifest("That it be so.", groups=["Owners"]))
    for cell, cause in (("Tenants", "'Tenants' is not .* 'Owners'"), ("", "has no group")):
        with pytest.raises(InputError, match=cause):
            review("Group", ["Owners", cell], for_owners)
