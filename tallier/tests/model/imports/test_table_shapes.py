"""Sheets as forms and tellers make them."""

import csv
import io
from datetime import datetime
from functools import partial

import pytest
from helpers.clubs import club_manifest
from helpers.paths import PROJECT
from helpers.workbooks import workbook
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ballotmesh.model.manifest import Draft, DraftContest, load_manifest

CLUB = club_manifest()
SOCIETY = load_manifest(PROJECT / "examples" / "election.toml")


@pytest.fixture
def names(read):
    """The names that each ballot of a file marks."""

    def names(content, manifest=CLUB, **options):
        return [
            [
                selection.name
                for contest in manifest.contests
                for selection in contest.selections
                if selection.id in ballot.marks.get(contest.id, ())
            ]
            for ballot in read(content, manifest=manifest, **options)
        ]

    return names


@pytest.fixture
def refused(refusal):
    return partial(refusal, manifest=CLUB)


SHAPES = {
    "comma": 'Captain,Committee\nAnn Lee,"Cy Roy, Di Wu"',
    "semicolon": "Captain,Committee\nAnn Lee,Cy Roy;Di Wu;",
    "comma among semicolons": "Captain;Committee\nAnn Lee;Cy Roy, Di Wu",
    "lines": 'Captain,Committee\nAnn Lee,"Cy Roy\nDi Wu"',
    "seats": "Captain,Committee,Committee\nAnn Lee,Cy Roy,Di Wu",
    "numbered": "Captain,Committee 1,Committee (2),Committee [3rd seat]\nAnn Lee,Cy Roy,,Di Wu",
    "candidates": "Ballot,Ann Lee,Bo Diaz,Cy Roy,Di Wu\n1,x,,X,x",
    "candidates alone": "Ann Lee;Bo Diaz;Cy Roy;Di Wu\n1.0;0.0;1;1",
    "candidates under contests": "Captain,Committee [Cy Roy],Committee: Di Wu,Committee - Ed Fox\n"
    "Ann Lee,TRUE,Di Wu,FALSE",
}


@pytest.mark.parametrize("content", SHAPES.values(), ids=SHAPES)
def test_every_shape_gives_the_same_marks(names, content):
    assert names(content) == [["Ann Lee", "Cy Roy", "Di Wu"]]


def test_the_exports_of_forms_are_read(names):
    google = (
        "Timestamp,Chair,Committee,Keep bees on the east plot?\n"
        '5/24/2031 10:00:01,Priya Nair,"Hana Sato, Kofi Mensah",Yes\n'
    )
    when, notices = datetime(2031, 5, 24, 10), []
    own = ["Start time", "Completion time", "Email", "Name", "Last modified time"]
    microsoft = workbook(
        Sheet1=[
            ["ID", *own, "Chair", "Committee", "Keep bees on the east plot?"],
            [1, when, when, "anonymous", None, None, "Priya Nair", "Hana Sato;Kofi Mensah;", "Yes"],
        ]
    )
    marks = [["Priya Nair", "Hana Sato", "Kofi Mensah", "Yes"]]
    assert names(google, SOCIETY) == names(microsoft, SOCIETY, notify=notices.append) == marks
    assert notices == [f"Columns that were not read: {', '.join(map(repr, own))}."]


def test_a_spoiled_vote_counts_for_nobody_and_is_reported(names):
    notices = []
    sheet = "Captain,Committee,Treasurer,Spoiled\nspoiled,Cy Roy,,\nAnn Lee,(Spoilt),,x\n"
    assert names(sheet, notify=notices.append) == [["Cy Roy"], []]
    assert notices == [
        f"Spoiled in {name!r}, and cast as blank there: {count}"
        for name, count in (("Captain", 2), ("Committee", 1), ("Treasurer", 1))
    ]


def test_a_candidate_without_a_column_is_reported(names):
    notices = []
    names("Ballot,Cy Roy,Di Wu\n1,x,", notify=notices.append)
    assert notices[-1] == "Choices with no column, and so no votes: 'Ed Fox', 'Flo Ng'."


def test_extra_columns_are_named_at_once_and_can_be_ignored(names, refused):
    sheet = "BallotBatcher,Captain,Room,Score\nJo,Ann Lee,4a,0\n"
    assert "'BallotBatcher'; 'Room'; 'Score'. Mend" in refused(sheet)
    assert "--ignore-extra-columns" in refused(sheet)
    assert names(sheet, ignore_extra_columns=True) == [["Ann Lee"]]


@pytest.mark.parametrize(
    "sheet",
    [
        "Captain,Comittee\nAnn Lee,\n",
        "Skipper,Committee\nAnn Lee,Cy Roy\n",
        "Committee,Captain,Second choice\nCy Roy,Ann Lee,Di Wu\n",
        "Ballot,Ann Lee,B. Diaz-Ortega\n1,,x\n",
        "Captain,Number of ballots\nAnn Lee,12\n",
    ],
)
def test_a_column_that_may_hold_votes_is_never_ignored(refused, sheet):
    assert "may hold votes" in refused(sheet, ignore_extra_columns=True)


@pytest.mark.parametrize("cell", ["Cy Roy and Di Wu", "Cy Roy/Di Wu", "Cy Roy Di", "Cy Roy & Di W"])
def test_one_name_is_never_suggested_for_several(refused, cell):
    assert refused(f"Committee\n{cell}").endswith("if it is several, put | between them")


REFUSED = {
    "column A: 'Di Woo' is not a choice in 'Committee'; did you mean 'Di Wu'?": (
        'Committee\n"Cy Roy, Di Woo"'
    ),
    "'Di Wu' looks like a vote that belongs": "Committee,notes\nCy Roy, Di Wu",
    "has no further seat": "Captain 1,Captain 2\nAnn Lee,Bo Diaz",
    "'Cy Roy' appears twice": "Committee,Committee\nCy Roy,Cy Roy",
    "'2' is not a tick": "Ballot,Cy Roy,Di Wu\n1,1,2",
    "a cross may mean 'no'": "Ballot,Cy Roy,Di Wu\n1,\u2713,x",
    "both marked and spoiled": "Committee,Committee\nCy Roy,spoiled",
    "'Total' could be a note or a sum": "Ballot,Cy Roy,Di Wu\n1,1,0\nTotal,1,0",
    "'Exported today' could be a note": "Timestamp,Captain\n10:00,Ann Lee\nExported today",
    "is above the header": "1,x,\nBallot,Cy Roy,Di Wu\n2,x,",
    "is a ditto mark": "Captain\nAnn Lee\n''",
    "found no header row: 'Ann Lee'": "Ann Lee,Cy Roy\nBo Diaz,Di Wu",
    "found no header row: 'Bo Diaz'": "Bo Diaz,Cy Roy\n",
    "the id '1' is already used by row 2": "id,Captain\n001,Ann Lee\n1,Ann Lee",
    "row 2, column B: is merged with the cells below": workbook(
        lambda book: book["Votes"].merge_cells("B2:B3"),
        Votes=[["id", "Captain"], [1, "Ann Lee"], [2, None]],
    ),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_what_could_lose_or_invent_a_vote_is_refused(refused, cause):
    assert cause in refused(REFUSED[cause])


def test_names_that_hold_commas_are_told_apart_or_refused(names, refusal):
    people = ["Roy, Cy", "Wu, Di", "Fox", "Ed", "Fox, Ed"]
    manifest = Draft("Club", contests=[DraftContest("Board", people, seats=3)]).to_manifest()
    assert names('Board\n"Roy, Cy, Wu, Di"\n"Fox, Ed|Wu, Di"', manifest) == [
        ["Roy, Cy", "Wu, Di"],
        ["Wu, Di", "Fox, Ed"],
    ]
    assert "can be read in two ways" in refusal('Board\n"Fox, Ed, Wu, Di"', manifest=manifest)


COMMITTEE = [selection.name for selection in CLUB.contests[1].selections]


@settings(
    max_examples=60,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
@given(
    st.lists(st.lists(st.sampled_from(COMMITTEE), unique=True, max_size=3).map(sorted), max_size=4),
    st.sampled_from(["|", ", ", ";", "\n", "seats", "ticks"]),
    st.sampled_from(",;\t"),
)
def test_any_ballots_come_back_from_any_shape(names, ballots, shape, delimiter):
    if shape == "ticks":
        rows = [COMMITTEE, *(["x" * (name in marks) for name in COMMITTEE] for marks in ballots)]
    elif shape == "seats":
        rows = [["Committee"] * 3, *ballots]
    else:
        rows = [["Committee"], *([shape.join(marks)] for marks in ballots)]
    text = io.StringIO()
    numbered = ([number or "Ballot", *row] for number, row in enumerate(rows))
    csv.writer(text, delimiter=delimiter).writerows(numbered)
    assert names(text.getvalue()) == ballots
