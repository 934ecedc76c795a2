import pytest
from helpers.elections import votes

from ballotmesh.roles.officer.guidance import next_step
from ballotmesh.roles.officer.intake.casting import cast_ballots, cast_file
from ballotmesh.roles.officer.polling.box import BallotBox
from ballotmesh.roles.officer.polling.closing import close_box
from ballotmesh.support.errors import BallotmeshError, InputError


def cast_count(election):
    return BallotBox(election).turnout().cast


def test_one_bad_row_casts_nothing_and_is_noted(voting, tmp_path):
    path = tmp_path / "votes.csv"
    path.write_text("New roof?\nYes\nNo\nMaybe\n")
    with pytest.raises(InputError, match="row 4"):
        cast_file(voting, path)
    assert cast_count(voting) == 0
    assert BallotBox(voting).refusals()[0][1:] == (
        "votes.csv",
        "row 4, column A: could not be cast",
    )
    close_box(voting)


def test_the_same_file_counts_once_and_over_votes_are_reported(voting, tmp_path):
    path = tmp_path / "votes.csv"
    path.write_text("New roof?\nYes\nYes|No\n")
    first, second = cast_file(voting, path), cast_file(voting, path)
    assert (first.added, first.repeated, second.added, second.repeated) == (2, 0, 0, 2)
    assert list(first.over_votes.values()) == [1]
    assert cast_count(voting) == 2


def test_an_id_that_another_file_used_refuses_the_whole_file(voting):
    cast_ballots(voting, lambda: votes(voting.manifest, 0), "first")
    with pytest.raises(InputError, match="second: ballot 'ballot-0': the box has a ballot"):
        cast_ballots(voting, lambda: votes(voting.manifest, 1, 1), "second")
    assert cast_count(voting) == 1


def test_an_interrupted_import_keeps_the_box_open_and_resumes(voting, monkeypatch):
    monkeypatch.setattr("ballotmesh.roles.officer.intake.casting._COMMIT_BYTES", 1)
    ballots = votes(voting.manifest, 0, 1, 0)

    def interrupt(task, done, _total):
        if task.startswith("Encrypting") and done == 1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cast_ballots(voting, lambda: ballots, "north.csv", interrupt)
    assert "north.csv" in next_step(voting)
    with pytest.raises(BallotmeshError, match=r"only some of the ballots of north\.csv"):
        close_box(voting)
    report = cast_ballots(voting, lambda: ballots, "north.csv")
    assert (report.added, report.repeated) == (2, 1)
    assert close_box(voting).fields.cast == 3


@pytest.mark.parametrize("second", [(1, 1), (0,), (0, 1, 0)])
def test_a_file_that_changes_between_its_readings_is_stopped(voting, second):
    readings = iter([votes(voting.manifest, 0, 1), votes(voting.manifest, *second)])
    with pytest.raises(InputError, match="changed while it was being cast"):
        cast_ballots(voting, lambda: next(readings), "votes.csv")
    assert cast_count(voting) == 0
