import os

import pytest
from helpers.elections import command

from ballotmesh.roles.officer.polling.box import BallotBox


def table(folder, name, *rows):
    (folder / name).write_text("\n".join(["ballot_id,style,mayor,council,pier", *rows]))
    return folder / name


def test_over_votes_are_shown_and_repeats_count_once(town, tmp_path):
    first = table(tmp_path, "first.csv", "a,inland,zoe|sean,ada,", "b,inland,zoe,,")
    second = table(tmp_path, "second.csv", "c,coast,sean,bo,yes")
    dry = command("cast", town.folder, first, second, first, "--dry-run", "--json").json
    assert (dry["added"], dry["repeated"], dry["cast"]) == (3, 2, 0)
    shown = command("cast", town.folder, first, second, first).out
    assert "first.csv: Over-votes in 'Mayor', which count for no one: 1" in shown
    assert "Ballots added: 3. Repeats, which count once: 2." in shown


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("b,inland,zeo,,", "did you mean 'zoe'"),
        ("a,inland,sean,,", "has a ballot with the id 'a' too"),
    ],
)
def test_a_fault_in_the_last_file_keeps_the_first_out(town, tmp_path, row, cause):
    paths = table(tmp_path, "first.csv", "a,inland,zoe,,"), table(tmp_path, "second.csv", row)
    assert cause in command("cast", town.folder, *paths, status=2).err
    assert BallotBox(town).turnout().cast == 0
    assert [refusal.source for refusal in BallotBox(town).refusals()] == ["second.csv"]


def test_a_scanner_may_reuse_its_file_for_ballots_with_ids(town, tmp_path):
    for row in ("a,inland,zoe,,", "b,inland,zoe,,"):
        command("cast", town.folder, table(tmp_path, "scanned.csv", row))
    assert BallotBox(town).turnout().cast == 2


def test_file_names_need_not_be_unicode(town, tmp_path):
    path = table(tmp_path, os.fsdecode(b"r\xe9union.csv"), "a,inland,zoe,,")
    assert command("cast", town.folder, path, "--json").json["added"] == 1
    command("backup", town.folder, path.with_suffix(".backup"))
    command("restore", path.with_suffix(".backup"), path.with_suffix(""))
    assert command("status", path.with_suffix(""), "--json").json["cast"] == 1
