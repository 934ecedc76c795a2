"""Rankings and written names in the commands' results and on the site."""

import csv
import shutil
from pathlib import Path

import pytest
from helpers.elections import command
from helpers.ranked_results import FORMULA, MARKUP, counted_folder
from helpers.site_visits import visiting


@pytest.fixture
def folder(tmp_path_factory, tmp_path):
    return shutil.copytree(counted_folder(tmp_path_factory.getbasetemp()), tmp_path / "election")


def test_the_tallier_and_the_verifier_give_the_same_stages(folder):
    published = command("publish", folder, "--json").json
    results, verified = (
        command(*arguments, "--json").json
        for arguments in (("results", folder), ("verify", published["zip"]))
    )
    for key in ("totals", "outcomes", "counts"):
        assert results[key] == verified[key]
    assert results["totals"]["council"] == {"1-a": 7, "1-b": 1, "1-c": 2, "1-d": 3}
    assert results["totals"]["chair"]["write-in: Di Wu"] == 3
    elected = [outcome["elected"] for outcome in results["outcomes"].values()]
    assert elected == [["1-a", "1-d"], ["2-y"], ["3-ann"]]
    assert results["counts"]["council"]["stages"][1]["votes"]["1-b"] == "2.42855"
    assert results["counts"]["venue"]["preferred"]["2-y"] == {"2-x": 7, "2-z": 8}
    assert (results["mixers"], results["false_mixers"]) == ([1], [])

    for printed in (command("results", folder).out, command("verify", published["zip"]).out):
        assert "Stage 2. The surplus of A is transferred. Quota (|): 5" in printed
        assert "#######.......|...... 2.42855 +1.42855            B" in printed
        assert "-       7*      8* 1. Y" in printed
        assert "the most that the charter allows" not in printed

    council, venue = (Path(path).read_text().splitlines() for path in published["blt"])
    assert sorted(council[1:6]) == ["1 2 3 0", "2 1 4 0", "2 3 0", "3 4 0", "5 1 2 3 0"]
    assert "1 1=3 0" in venue
    with Path(published["csv"]).open(encoding="utf-8-sig", newline="") as file:
        assert f"'{FORMULA}" in [row["choice"] for row in csv.DictReader(file)]


def test_the_site_shows_every_stage_and_a_challenged_ranking_without_a_script(folder, browser):
    site = Path(command("publish", folder, "--json").json["site"]).as_uri()
    with visiting(browser) as page:
        page.open(f"{site}/index-en.html")
        assert page.count("script, i") == 0
        assert page.fits()
        stage = page.named("table", "Stage 2. The surplus of A is transferred.")
        [row] = page.all("tr", "+1.42855", stage)
        assert " ".join(page.texts("th, td", row)).split() == ["B", "+1.42855", "2.42855"]
        assert page.all(".gained", within=row)
        assert page.count(".stage") == 3
        assert len(page.all("td", "ahead", page.named("table", "The strongest path"))) == 3
        assert page.find("th", MARKUP).aria_role == "rowheader"
        assert len(page.all("a", "BLT file")) == 2
        assert page.addresses("a[href$=blt]") == ["contest-1.blt", "contest-2.blt"]
        page.open(f"{site}/challenged.html")
        shown = page.texts("dd")
        assert shown == ["1. D", "2. A", "1. Z", "2. X = Y", f"{MARKUP} (write-in)"]


def test_a_merge_reaches_the_record_and_the_site_and_can_be_undone(folder):
    before = command("results", folder, "--json").json
    listed = command("merge", folder, "--json").json["written_names"]["chair"]
    assert listed[0] == {"name": "Di Wu", "ballots": 3, "into": None}
    command("merge", folder, FORMULA, "--into", "di woo")
    merged = command("merge", folder, "DI WOO", "--into", "write-in: Di Wu", "--json").json
    assert merged["outcomes"]["chair"]["elected"] == ["write-in: Di Wu"]
    assert merged["counts"]["chair"]["unmerged"]["totals"] == before["totals"]["chair"]
    assert "Di Woo, merged into Di Wu" in command("merge", folder).out
    assert command("verify", folder / "record", "--json").json["counts"] == merged["counts"]

    published = command("publish", folder, "--totals-only", "--json").json
    assert not any("afresh" in notice for notice in published["notices"])
    change = "Merging CHANGED the result. Without it: Winner: Ann."
    assert change in Path(published["site"], "index.html").read_text()
    assert change in command("verify", published["zip"], status=2).out

    assert (
        command("merge", folder, "Di Woo", FORMULA, "--undo", "--json").json["counts"]
        == before["counts"]
    )
    assert command("verify", folder / "record", "--json").json["totals"] == before["totals"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["Ann", "--into", "Bo"], "'Ann' is on the ballot"),
        (["Di Wooo", "--into", "Bo"], "did you mean 'Di Woo'"),
        (["Di Woo", "--into", "Cy"], "'Cy' is not a candidate or a written name"),
        (["Di Woo", "--into", "di woo"], "into itself"),
        (["Di Woo"], "either --into NAME or --undo"),
        (["Di Woo", "--undo"], "is not merged"),
        (["--contest", "Venue"], "not a contest with written names"),
    ],
)
def test_a_mistaken_merge_changes_nothing(folder, arguments, cause):
    assert cause in command("merge", folder, *arguments, status=2).err
    assert "merges" not in command("results", folder, "--json").json["counts"]["chair"]
