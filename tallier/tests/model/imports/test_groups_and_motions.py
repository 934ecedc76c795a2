import pytest

from ballotmesh.model.manifest import Draft, DraftContest


def house(turnout="", groups=()):
    lift = DraftContest("Lift", motion=True, groups=["Owners", "Block A"], turnout=turnout)
    contests = [DraftContest("Chair", ["Ann", "Bo"]), lift]
    return Draft("House", contests=contests, groups=list(groups)).to_manifest()


def test_a_row_gets_the_ballot_of_its_group(read):
    table = "Group,Chair,Lift\nOWNERS ,Ann,For\nowners,Bo,\nTenants,Bo,\nBlock B,Ann,\n"
    styles = [ballot.style_id for ballot in read(table, manifest=house())]
    assert styles == ["Owners", "Owners", "everyone else", "everyone else"]


@pytest.mark.parametrize(
    ("row", "groups", "expected"),
    [
        ("Onwers,Ann,", (), "column A: 'Onwers' is much like the group 'Owners'; write that, or"),
        ("Tenants,Ann,For", (), "column C: 'Lift' is not on ballots of the style 'everyone else'"),
        (",Ann,", (), "column A: cannot tell this ballot's style"),
        ("Tenants,Ann,", ("Owners", "Block A"), "column A: the group 'Tenants' has no ballot here"),
        ("Owners,Ann,Yes but later", (), "column C: 'Yes but later' is not a choice in 'Lift'"),
        ("Owners,Yes,For", (), "column B: 'Yes' is not a choice in 'Chair'"),
    ],
)
def test_a_doubtful_row_is_refused(refusal, row, groups, expected):
    found = refusal(f"group,Chair,Lift\n{row}\n", manifest=house(groups=groups))
    assert found.startswith(f"row 2, {expected}")


def test_a_blank_does_not_swell_a_turnout_unless_its_group_is_given(read, refusal):
    table = "Chair,Lift\nAnn,For\nBo,\n"
    assert len(read(table, manifest=house())) == 2
    assert refusal(table, manifest=house("2")).startswith("row 3: cannot tell this ballot's style")
    assert len(read("Chair,Lift\nAnn,For\n", manifest=house("2"))) == 1


def test_a_motion_takes_the_usual_words_for_its_answers(read, refusal):
    words = {"for": "For|yes|AYE|In favour", "against": "No|nay|Contre", "abstain": "Abstention"}
    for answer, spellings in words.items():
        for spelled in spellings.split("|"):
            (ballot,) = read(f"Lift\n{spelled}\n", manifest=house())
            assert ballot.marks == {"lift": {f"2-{answer}"}}
    (ticked,) = read("Lift [For],Lift [Against]\nno,yes\n", manifest=house())
    assert ticked.marks == {"lift": {"2-against"}}
    assert "above the header" in refusal("x,Aye\nid,Lift\n1,No\n", manifest=house())
