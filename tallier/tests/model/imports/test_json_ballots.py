import json

import pytest

from ballotmesh.model.manifest import PlainBallot
from ballotmesh.support import limits


def entry(ballot_id, style="coast", **votes):
    return {
        "object_id": ballot_id,
        "style_id": style,
        "contests": [
            {
                "object_id": contest_id,
                "ballot_selections": [{"object_id": key, "vote": n} for key, n in marks.items()],
            }
            for contest_id, marks in votes.items()
        ],
    }


ENTRIES = [entry("é1", mayor={"zoe": 1, "sean": 0}, pier={"no": 0}), entry("b2", "inland")]
BALLOTS = [PlainBallot("é1", "coast", {"mayor": {"zoe"}}), PlainBallot("b2", "inland", {})]
CLEAN = json.dumps(ENTRIES, indent=1, ensure_ascii=False)
SAVED_AS = {
    "a list": CLEAN,
    "one a line": "\n".join(map(json.dumps, ENTRIES)),
    "vote with a point": CLEAN.replace('"vote": 1', '"vote": 1.0'),
    "vote as text": CLEAN.replace('"vote": 1', '"vote": "1"'),
    "write-in text": CLEAN.replace('"vote": 1', '"vote": 1, "write_in": "Someone"'),
    "placeholder": CLEAN.replace('"no",', '"pier-2", "is_placeholder_selection": true,'),
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "cp1252")},
}


@pytest.mark.parametrize("content", SAVED_AS.values(), ids=SAVED_AS)
def test_json_gives_the_same_ballots_however_it_was_saved(read, content):
    assert read(content, "ballots.txt") == BALLOTS


def test_a_file_may_hold_one_ballot_or_none(read):
    assert read(json.dumps(ENTRIES[0])) == BALLOTS[:1]
    assert read("[ ]") == []


REFUSED = {
    "is empty": "\n",
    "ballot 2: the id 'b' is already used by ballot 1": [entry("b"), entry("b")],
    "ballot 1, contests[0].ballot_selections[0].vote: must be 0 or 1": entry("b", pier={"no": 2}),
    "ballot 1, contests[0]: 'zoey' is not a choice in 'Mayor'; did you mean 'zoe'?": entry(
        "b", mayor={"zoey": 1}
    ),
    "ballot 1, contests[0]: 'ZOE' appears twice": entry("b", mayor={"zoe": 0, "ZOE": 1}),
    "ballot 1, contests[1]: the contest 'pier' appears twice": entry("b", pier={}, PIER={}),
    "ballot 1, contests[0]: 'Rebuild the pier?' is not on": entry("b", "inland", pier={"no": 1}),
    "ballot 1, object_id: the id is empty": entry(" "),
    "ballot 1: is already encrypted": entry("b") | {"manifest_hash": "AB"},
    "ballot 1: expected an object, but found a whole number": [1],
    "ballot 1: the key 'style_id' appears twice": '{"style_id": "a", "style_id": "b"}',
    "ballot 1.object_id: the text holds half of a Unicode surrogate": entry("a\ud800b"),
    "ballot 1: nested more than 32 levels deep": "[" * 100_000,
    "line 1, column 3: not valid JSON: more text after the end": "[][]",
}


@pytest.mark.parametrize("expected", REFUSED)
def test_unusable_json_is_refused_with_its_place(refusal, expected):
    content = REFUSED[expected]
    content = content if isinstance(content, str) else json.dumps(content)
    assert refusal(content, "ballots.json").startswith(expected)


def test_a_list_that_is_cut_short_anywhere_is_refused(refusal):
    whole = json.dumps(ENTRIES)
    for length in range(1, len(whole), 3):
        assert "not valid JSON" in refusal(whole[:length], "ballots.json")


@pytest.mark.parametrize("indent", [None, 1])
def test_a_file_longer_than_the_window_is_read_and_its_errors_placed(
    read, refusal, monkeypatch, indent
):
    monkeypatch.setattr(limits, "MAX_PLAIN_BALLOT_CHARACTERS", 300)
    content = json.dumps([entry(f"b{n}", mayor={"zoe": 1}) for n in range(50)], indent=indent)
    assert [ballot.id for ballot in read(content)] == [f"b{n}" for n in range(50)]
    broken = content.replace('"b41",', '"b41";')
    with pytest.raises(json.JSONDecodeError) as whole:
        json.loads(broken)
    assert refusal(broken).startswith(f"line {whole.value.lineno}, column {whole.value.colno}:")
    for length in (200, 2_000):
        assert refusal(content.replace("b41", "b" * length)) == (
            "ballot 42: is longer than the limit of 300 characters"
        )
