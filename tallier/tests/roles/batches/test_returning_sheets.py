"""A sheet that comes back never counts twice without the officer's word."""

import json
from pathlib import Path

import pytest
from helpers.clubs import NUMBERED, PAPER
from helpers.elections import command

from ballotmesh.roles.officer.intake.casting import Answers, cast_file
from ballotmesh.roles.officer.polling.closing import close_box
from ballotmesh.support.errors import BallotmeshError

HEADER, *ROWS = PAPER.splitlines(keepends=True)
GROWN = PAPER + "Ann Lee,Di Wu,\n"
LATE = HEADER + "Bo Diaz,Ed Fox,\nAnn Lee,Flo Ng,\n"


@pytest.mark.parametrize("name", ["paper.csv", "paper (1).csv", "club/../paper.csv"])
def test_a_repeat_or_an_extension_adds_only_its_new_rows(club, cast, name):
    assert cast("paper.csv", PAPER) == 7
    assert cast(name, PAPER.replace(",", ";").replace("\n", "\r\n")) == 7
    assert cast(name, GROWN) == 8
    assert cast(name, PAPER) == cast(name, GROWN) == 8
    assert club.store.batches.over_votes() == {"committee": 1}
    [batch] = command("status", "club", "--json").json["batches"]
    assert batch == {"number": 1, "name": name, "ballots": 8, "finished": True, "withdrawn": False}


def test_a_sheet_and_its_extension_may_come_in_one_command(cast):
    Path("paper.csv").write_text(PAPER)
    assert cast("paper-v2.csv", GROWN, "paper.csv", "--dry-run") == 0
    report = command("cast", "club", "paper-v2.csv", "paper.csv", "--json").json
    assert (report["added"], report["repeated"]) == (8, 7)


CHANGED = {
    "mended": PAPER.replace("Bo Diaz,Di Wu", "Ann Lee,Di Wu"),
    "mended and grown": GROWN.replace("Bo Diaz,Di Wu", "Ann Lee,Di Wu"),
    "sorted": HEADER + "".join(sorted(ROWS)),
    "shortened": HEADER + "".join(ROWS[:-1]),
    "newest first": HEADER + "Ann Lee,Di Wu,\n" + "".join(ROWS),
    "given ids": f"id,{HEADER}" + "".join(f"{n},{row}" for n, row in enumerate(ROWS)),
    "another": LATE,
}


@pytest.mark.parametrize("sheet", CHANGED.values(), ids=CHANGED)
def test_any_other_second_table_needs_the_officers_word(cast, refusal, sheet):
    cast("paper.csv", PAPER)
    message = refusal("second.csv", sheet)
    assert "batch 1 (paper.csv, 7 ballots)" in message
    assert "--new-batch" in message and "ballotmesh withdraw" in message
    assert cast("second.csv", sheet, "--new-batch") == 7 + len(sheet.splitlines()) - 1


@pytest.mark.parametrize("sheet", [PAPER, NUMBERED])
def test_a_different_batch_may_have_the_same_content(cast, refusal, sheet):
    rows = cast("north.csv", sheet)
    assert cast("south.csv", sheet) == rows
    assert "--new-batch" in command("cast", "club", "south.csv").out
    assert cast("south.csv", sheet, "--new-batch") == 2 * rows
    assert cast("south.csv", None, "--new-batch") == 2 * rows
    grown = sheet + {PAPER: "Ann Lee,,\n", NUMBERED: "004,Ann Lee\n"}[sheet]
    assert "leave out --new-batch" in refusal("south.csv", grown, "--new-batch")
    assert cast("south.csv", grown) == 2 * rows + 1
    batches = command("status", "club", "--json").json["batches"]
    assert [batch["ballots"] for batch in batches] == [rows, rows + 1]


def test_the_same_vote_at_another_time_is_not_taken_for_a_repeat(cast, refusal):
    cast("monday.csv", "Timestamp,Captain\n5/24/2031 10:00,Ann Lee\n")
    tuesday = "Timestamp,Captain\n5/25/2031 09:00,Ann Lee\n5/25/2031 09:05,\n"
    assert "--new-batch" in refusal("tuesday.csv", tuesday)
    assert cast("tuesday.csv", tuesday, "--new-batch") == 3


def test_a_batch_that_is_pasted_under_another_does_not_count_again(cast, refusal):
    cast("paper.csv", PAPER)
    cast("late.csv", LATE, "--new-batch")
    assert "may be those of batch 2" in refusal("all.csv", GROWN + LATE.removeprefix(HEADER))
    assert cast("paper.csv", GROWN) == 10


def test_rows_with_ids_are_known_in_any_order_and_spelling(cast):
    assert cast("first.csv", NUMBERED) == 3
    assert cast("resaved.csv", NUMBERED.replace("00", "")) == 3
    assert cast("sorted.csv", "id,Captain\n3.0,Bo Diaz\n4,Bo Diaz\n2,Ann Lee\n1,Ann Lee") == 4
    assert cast("other.csv", "id,Captain\n5,Bo Diaz") == 5
    assert cast("merged.csv", NUMBERED + "004,Bo Diaz\n005,Bo Diaz\n006,Ann Lee") == 6


@pytest.mark.parametrize(
    "sheet",
    [
        NUMBERED.replace("003,Bo Diaz", "3,Ann Lee"),
        "ballot_id,Captain\n3,Bo Diaz\n4,Ann Lee\n",
        "Captain\nAnn Lee\nAnn Lee\nBo Diaz\n",
        "ballot_id,Captain\n01-Jan,Ann Lee\n02-Jan,Ann Lee\n03-Jan,Bo Diaz\n",
    ],
    ids=["mended", "overlapping", "ids deleted", "ids made into dates"],
)
def test_a_sheet_with_ids_that_has_changed_needs_her_word_too(cast, refusal, sheet):
    cast("first.csv", NUMBERED)
    assert "could count twice" in refusal("second.csv", sheet)


def test_json_ballots_are_known_again_in_the_same_way(cast, refusal):
    def ballots(**choices):
        return json.dumps(
            [
                {
                    "object_id": ballot_id,
                    "style_id": "everyone",
                    "contests": [
                        {
                            "object_id": "captain",
                            "ballot_selections": [{"object_id": name, "vote": 1}],
                        }
                    ],
                }
                for ballot_id, name in choices.items()
            ]
        )

    assert cast("a.json", ballots(a="Ann Lee")) == 1
    assert cast("b.json", ballots(b="Bo Diaz", a="Ann Lee")) == 2
    assert cast("c.csv", "id,Captain\na,Ann Lee\nb,Bo Diaz") == 2
    assert "id 'a' too" in refusal("b.json", ballots(a="Bo Diaz", b="Bo Diaz"))


@pytest.mark.parametrize("new_batch", [False, True])
def test_an_interrupted_sheet_is_finished_by_the_same_command(club, cast, monkeypatch, new_batch):
    monkeypatch.setattr("ballotmesh.roles.officer.intake.casting._COMMIT_BYTES", 1)
    Path("paper.csv").write_text(PAPER)

    def interrupt(task, done, _total):
        if task.startswith("Encrypting") and done == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cast_file(club, Path("paper.csv"), interrupt, answers=Answers(new_batch))
    with pytest.raises(BallotmeshError, match=r"only some of the ballots of paper\.csv"):
        close_box(club)
    assert cast("paper.csv", None, *["--new-batch"] * new_batch) == 7
    assert club.store.batches.over_votes() == {"committee": 1}
    assert close_box(club).fields.cast == 7


def test_a_sheet_that_is_pasted_under_itself_does_not_count_again(cast, refusal):
    cast("paper.csv", PAPER)
    assert "may be those of batch 1" in refusal("paper.csv", PAPER + GROWN)


def test_a_batch_that_is_sorted_and_pasted_under_another_does_not_count_again(cast, refusal):
    cast("paper.csv", PAPER)
    cast("late.csv", LATE, "--new-batch")
    both = PAPER + "".join(sorted(LATE.splitlines(keepends=True)[1:]))
    assert "may be those of batch 2" in refusal("all.csv", both)


def test_two_forms_that_both_count_from_one_are_no_repeat(cast, refusal):
    cast("north.csv", "ID,Start time,Captain\n1,19:00,Ann Lee\n2,19:01,Ann Lee\n")
    south = "ID,Start time,Captain\n1,20:10,Ann Lee\n2,20:11,Ann Lee\n3,20:15,Bo Diaz\n"
    assert "--new-batch" in refusal("south.csv", south)
    assert cast("south.csv", south, "--new-batch") == 5


@pytest.mark.parametrize("name", ["hall.csv", "table10.csv"])
def test_a_few_rows_that_match_by_chance_are_not_dropped(cast, refusal, name):
    cast("table1.csv", "Captain\nAnn Lee\n")
    sheet = "Captain\nAnn Lee\nBo Diaz\nBo Diaz\nAnn Lee\n"
    assert "may be chance" in refusal(name, sheet)
    assert cast("table1 (1).csv", sheet, "--dry-run") == 1
    assert cast(name, sheet, "--new-batch") == 5


def test_the_flag_does_not_double_the_other_files_of_its_command(cast, refusal):
    cast("paper.csv", PAPER)
    assert cast("late.csv", LATE, "paper.csv", "--new-batch") == 9
    assert "by itself" in refusal("paper (1).csv", PAPER, "late.csv", "--new-batch")


def test_a_renumbered_sheet_needs_her_word(cast, refusal):
    cast("first.csv", NUMBERED)
    assert "under other ids" in refusal("second.csv", NUMBERED.replace("00", "P-"))


def test_the_new_rows_of_a_merged_sheet_outlast_a_batch_that_it_repeats(cast):
    cast("first.csv", NUMBERED)
    cast("second.csv", "ballot_id,Captain\n004,Bo Diaz\n")
    assert cast("all.csv", NUMBERED + "004,Bo Diaz\n005,Ann Lee\n") == 5
    command("withdraw", "club", "first.csv", "--confirm", "withdraw")
    assert cast("mended.csv", NUMBERED.replace("002,Ann Lee", "002,Bo Diaz")) == 5


def test_a_withdrawn_sheet_comes_back_only_on_her_word(cast, refusal):
    cast("paper.csv", PAPER)
    command("withdraw", "club", "paper.csv", "--confirm", "withdraw")
    assert "withdrawn" in refusal("paper.csv", PAPER)
    assert cast("paper.csv", PAPER, "--new-batch") == 7
