"""Tables that would lose a vote, count a row that is no ballot, or publish a voter's name."""

import json
import random
from functools import partial

import pytest
from helpers.clubs import club_manifest
from helpers.public_files import lone_election
from helpers.workbooks import workbook

from ballotmesh.roles.registrar.members import open_members
from ballotmesh.support.errors import InputError

CLUB = club_manifest()
PAGE = [["Captain", "Committee"], ["Ann Lee", "Cy Roy"]]
FORM = "19:00:01,Ann Lee\n", "19:02:11,Ann Lee\n", "19:03:40,Bo Diaz\n"
PAPER = "".join(random.Random(1).choices(["Ann Lee\n", "Bo Diaz\n", "Write-in\n"], k=41))


@pytest.fixture
def refused(refusal):
    return partial(refusal, manifest=CLUB)


def hide(book):
    book["Two"].sheet_state = "hidden"


@pytest.mark.parametrize(
    "book",
    [
        workbook(One=PAGE, Two=[["Bo Diaz", "Cy Roy"]]),
        workbook(One=PAGE, Two=[["Ann Lee", "Bo Diaz"], [None, "x"]]),
        workbook(One=PAGE, Two=[*[["note"]] * 200, [None, "x"]]),
        workbook(hide, Two=PAGE, One=PAGE),
    ],
    ids=["no header", "grid", "ticks far down", "hidden"],
)
def test_another_sheet_that_may_hold_ballots_is_refused(refused, book):
    assert "more of its table may be on 'Two'" in refused(book)


def test_other_sheets_are_named_and_can_be_declared_ignorable(read):
    notices = []
    book = workbook(Ignore_lists=PAGE, About=[["Form 7", "May"]], Empty=[], One=PAGE)
    assert len(read(book, manifest=CLUB, notify=notices.append)) == 1
    assert notices[0] == "Sheets that were not read: 'About', 'Ignore_lists'."


@pytest.mark.parametrize("row", [["Zed Two", "z@example.org"], ["Zed Two", "2 Mill Lane"]])
def test_another_sheet_that_may_hold_members_is_refused(tmp_path, row):
    path = tmp_path / "members.xlsx"
    path.write_bytes(workbook(One=[["Name", "Address"], ["Ada One", "1 Mill Lane"]], Two=[row]))
    listed = open_members(path, lone_election(), print)
    with pytest.raises(InputError, match="may be on 'Two'"), listed as got:
        list(got.members)


@pytest.mark.parametrize(
    "sheet",
    [
        "Captain,Write-in name\nAnn Lee,\n,Zed Orr\n",
        "Time,Captain,Who else?\n9:00,Ann Lee,\n9:01,,Zed Orr\n",
        "Time,Captain,Comments\n9:00,Ann Lee,\n9:01,,Zed Orr\n",
        "Captain,Late\nAnn Lee,no\n-,Bo Diaz\n",
        "Captain,Qty\nAnn Lee,2\nBo Diaz,40\n",
        "id,Captain,Total\n1,Ann Lee,2\n",
        "Captain,Stimmen\nAnn Lee,1\nBo Diaz,40\n",
        "Captain,Rejected\nAnn Lee,x\n",
    ],
)
@pytest.mark.parametrize("ignore", [False, True])
def test_ignoring_votes_or_counts_is_neither_advised_nor_done(refused, sheet, ignore):
    message = refused(sheet, ignore_extra_columns=ignore)
    assert "may hold votes" in message
    assert "--ignore" not in message


REFUSED = {
    "row 2, column B: 'spoiled' may mean": "Captain,Notes\nAnn Lee,spoiled\n",
    "'VOID - torn' may mean": "Captain,Notes\nAnn Lee,VOID - torn\n",
    "'2 (void)' may mean": "id,Captain\n1,Ann Lee\n2 (void),Ann Lee\n",
    "'Winner' could be a note": "Ballot,Captain\n1,Ann Lee\nWinner,Ann Lee\n",
    "row 2, column A: 'Sieger' is a word among": "Ballot,Captain\nSieger,Ann Lee\nb1,Ann Lee\n",
    "row 3: is an exact copy of row 2": "Email,Captain\n" + "a@example.org,Ann Lee\n" * 2,
    "row 5: is an exact copy of row 2": "Time,Captain\n" + "".join(FORM) + FORM[0],
    "every row is there twice": "Time,Captain\n" + "".join(sorted(FORM * 2)),
    "the last 41 rows repeat the first": f"Captain\n{PAPER}" * 2,
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_row_that_should_not_count_is_refused(refused, cause):
    assert cause in refused(REFUSED[cause])


@pytest.mark.parametrize(
    ("sheet", "count"),
    [
        ("Time,Captain\n" + FORM[0] + "".join(FORM), 4),
        ("Date,Captain\n" + "24 May,Ann Lee\n24 May,Bo Diaz\n" * 2, 4),
        (f"Captain\n{PAPER}", 41),
        ("Captain,Spoiled,Notes\nAnn Lee,x,void\nspoiled,,void\n-,,left blank\nBo Diaz,,\n", 4),
        ("id,Captain\nkXqP,Ann Lee\n7bQz,Ann Lee\n", 2),
    ],
)
def test_what_chance_or_a_clerk_explains_is_read(read, sheet, count):
    assert len(read(sheet, manifest=CLUB)) == count


@pytest.mark.parametrize("voter", ["ann.smith@example.org", "Ann <a1@example.org>", "Ann Smith"])
def test_an_id_that_names_a_voter_is_refused_and_not_repeated(refused, voter):
    as_json = json.dumps([{"object_id": voter, "style_id": "everyone", "contests": []}])
    for content in (f"ID,Captain\n{voter},Ann Lee\n", as_json):
        assert "ids are published" in refused(content)
        assert voter not in refused(content)
