import os
import unicodedata

import pytest
from helpers.manifest_documents import contest, load_document, text, town_document

from ballotmesh.model.imports import plain_totals, read_rows
from ballotmesh.model.manifest import Draft, DraftContest, PlainBallot
from ballotmesh.support import limits
from ballotmesh.support.errors import InputError

HEADER = "ballot_id,style,Mayor,council,Rebuild the pier?\n"
ROWS = "b1,coast,Zoë Müller,Ada|Bo,yes\nb2,inland,Seán O'Neill,cy,\nb3,coast,,,\n"
CLEAN = HEADER + ROWS
BALLOTS = [
    PlainBallot("b1", "coast", {"mayor": {"zoe"}, "council": {"ada", "bo"}, "pier": {"yes"}}),
    PlainBallot("b2", "inland", {"mayor": {"sean"}, "council": {"cy"}}),
    PlainBallot("b3", "coast", {}),
]
SAVED_AS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "delimiter named first": "sep=;\n" + CLEAN.replace(",", ";"),
    **{
        encoding: CLEAN.encode(encoding)
        for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
    },
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "DOS end of file": CLEAN + "\x1a",
    "title": "[Draft] Town election; ballots; box 1\nCounted,24 May\n\n" + CLEAN,
    "title that is a heading": "Mayor\n" + CLEAN,
    "empty rows": "\n\n" + CLEAN.replace("\n", "\n,,,,\n \n"),
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "short rows": CLEAN.replace(",,,\n", "\n"),
    "stray spaces": CLEAN.replace(",", " , ").replace("|", " | ").replace("ë M", "ë\xa0 M"),
    "quoted": "".join('"' + line.replace(",", '" , "') + '"\n' for line in CLEAN.splitlines()),
    "capitals": CLEAN.upper().replace("\nB", "\nb").replace("BALLOT_ID", "Ballot ID"),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "curly apostrophe": CLEAN.replace("'", "\u2019").encode("cp1252"),
    "blanks spelled out": CLEAN.replace(",,,", ",(Blank),-,"),
    "joined files": CLEAN.replace("b2", "\ufeff" + HEADER + "b2"),
    "remarks": CLEAN.replace("?\n", "?,Remarks\n").replace("yes\n", "yes,torn\n"),
}


@pytest.mark.parametrize("content", SAVED_AS.values(), ids=SAVED_AS)
def test_a_file_gives_the_same_ballots_however_it_was_saved(read, content):
    assert read(content) == BALLOTS


REFUSED = [
    (
        CLEAN.replace("Müller", "Muller"),
        "row 2, column C: 'Zoë Muller' is not a choice in 'Mayor'; did you mean 'Zoë Müller'?",
    ),
    (
        CLEAN.replace("council", "counsel"),
        "row 1, column D: the column 'counsel' may hold votes (did you mean 'council'?)",
    ),
    ("Title\nMayr\nzoe\n", "row 2, column A: found no header row: 'Mayr' is not a heading; did"),
    ("mayor,count\nzoe,12\n", "row 1, column B: the column 'count' may hold votes"),
    ("mayor,MAYOR\n", "row 1, column B: 'MAYOR' repeats the heading in row 1, column A"),
    ("ballot_id,style\n", "row 1: no column is headed by a contest"),
    (CLEAN.replace("b3", "b1"), "row 4, column A: the id 'b1' is already used by row 2, column A"),
    (CLEAN.replace("inland", "island"), "row 3, column B: 'island' is not a ballot style; did"),
    (CLEAN.replace("cy,", "cy,no"), "row 3, column E: 'Rebuild the pier?' is not on ballots of"),
    (CLEAN.replace("Ada|Bo", "Ada|ada"), "row 2, column D: 'ada' appears twice"),
    (CLEAN.replace("Ada|Bo", "Ada,Bo"), "row 2, column F: 'yes' is in a column without a heading"),
    (CLEAN.replace("inland", ""), "row 3, column B: cannot tell this ballot's style"),
    ("mayor\nzoe\n", "row 2: cannot tell"),
    (CLEAN.replace("b2", '"b2'), 'row 3: a quotation mark (") is never closed'),
    (CLEAN.replace("b2", '"b2').replace("b3", 'b3"'), 'row 3: a quotation mark (") would make'),
    (ROWS + CLEAN, "row 1, column C: looks like a ballot, but is above the header in row 4"),
    (CLEAN + "Printed on 24 May\n", "row 5, column A: 'Printed on 24 May' could be a note"),
    (CLEAN + "Total,,,,\n", "row 5, column A: 'Total' could be a note"),
    (CLEAN.encode() + ROWS.encode("cp1252"), "is not text in UTF-8, UTF-16 or Windows"),
    (b"mayor\n" + "Иванова".encode("cp1251"), "is not text in"),
    (CLEAN.encode("utf-16")[:-1], "is not text in"),
    (b"\xd0\xcf\x11\xe0\xa1\xb1", "is an old .xls workbook or has a password"),
    (("x" * 19_000 + "\n") * 6 + CLEAN, "row 1, column A: found no header row"),
    ("", "is empty"),
    (" \n,,\n", "is empty"),
    (HEADER + "x" * 201 + ",coast", "row 2, column A: the id is longer than the limit of 200"),
    (HEADER + "x" * 20_001, "row 2: a cell is longer than the limit of 20,000"),
    (HEADER + "x," * 2_001, "row 2: has more than the limit of 2,000 columns"),
    (HEADER + '"x\n",' * 220_000, "row 2: is longer than the limit of 1,048,576 characters"),
]
REFUSED_IDS = [expected[:50] for _, expected in REFUSED]


@pytest.mark.parametrize(("content", "expected"), REFUSED, ids=REFUSED_IDS)
def test_what_is_wrong_or_ambiguous_is_refused_with_its_place(refusal, content, expected):
    assert refusal(content).startswith(expected)


@pytest.mark.parametrize("limit", ["MAX_BALLOTS_IN_FILE", "MAX_TABLE_ROWS", "MAX_TEXT_FILE_BYTES"])
def test_a_file_may_reach_a_limit_but_not_pass_it(read, refusal, monkeypatch, limit):
    reached = {"MAX_BALLOTS_IN_FILE": 3, "MAX_TABLE_ROWS": 4}.get(limit, len(CLEAN.encode()))
    monkeypatch.setattr(limits, limit, reached)
    assert read(CLEAN) == BALLOTS
    assert f"than the limit of {reached} " in refusal(CLEAN + "b4,coast\n")


def test_what_is_not_a_file_is_refused_without_waiting_for_it(tmp_path, town):
    os.mkfifo(tmp_path / "pipe")
    for name, cause in [("pipe", "a pipe"), (".", "a folder"), ("absent", "no such file")]:
        with pytest.raises(InputError, match=cause):
            list(read_rows(tmp_path / name, town))


def test_made_up_ids_depend_on_the_file_the_row_and_the_key(read):
    def ids(content, **options):
        return {ballot.id for ballot in read(content, **options)}

    table = "style,mayor\ncoast,zoe\ncoast,zoe\n"
    assert len(ids(table)) == 2
    assert ids(table) == ids(table, name="renamed.csv")
    assert ids(table).isdisjoint(ids(table + "coast,sean\n"))
    assert ids(table).isdisjoint(ids(table, id_key=b"secret"))


def test_a_row_needs_no_style_where_the_columns_or_the_marks_tell_it(read):
    assert read("mayor,council\nzoe,ada\n")[0].style_id == "inland"
    assert read("mayor,council,pier\nzoe,ada,\n")[0].style_id == "coast"
    assert read("style,pier\n,yes\n")[0].style_id == "coast"


def test_whatever_is_passed_over_is_reported(read):
    notices = []
    assert len(read("mayor,council,Notes\nzoe,ada\n,\n(blank),\n", notify=notices.append)) == 2
    assert [notice[:45] for notice in notices] == [
        "Columns that were not read: 'Notes'.",
        "No column is headed 'Rebuild the pier?': it i",
        "Empty rows were not taken as ballots (1 of th",
    ]


def test_names_may_hold_delimiters_or_repeat_their_heading(read):
    names = ["Smith, John", "A|B", "Motion"]
    manifest = Draft("Club", contests=[DraftContest("Motion", names)]).to_manifest()
    ballots = read("\n".join(["Motion", *names]), manifest=manifest)
    assert plain_totals(manifest, ballots) == {
        "motion": {"1-smith-john": 1, "1-a-b": 1, "1-motion": 1}
    }


def test_namesakes_must_be_told_apart_by_id(tmp_path, read, refusal):
    document = town_document()
    document["candidates"][3]["name"] = text("Cy")
    document["contests"][0] = contest("mayor", 0, ["zoe", "sean"], name="Council")
    manifest = load_document(tmp_path, document)
    assert read("style,council\ncoast,bo\n", manifest=manifest)[0].marks == {"council": {"bo"}}
    assert refusal("style,Council\n", manifest=manifest) == (
        "row 1, column B: 'Council' could be 'mayor' or 'council'; write the id"
    )
    assert refusal("style,council\ncoast,Cy\n", manifest=manifest) == (
        "row 2, column B: 'Cy' could be 'bo' or 'cy'; write the id"
    )
