"""Groups, turnouts, statements and agendas, as an officer writes them."""

import json
import unicodedata

import pytest
from helpers.manifest_documents import load_document, town_document
from helpers.paths import PROJECT

from ballotmesh.model.manifest import load_agenda, load_draft, load_manifest, motion_manifest
from ballotmesh.model.manifest.describing import describe_ballot
from ballotmesh.model.manifest.draft_file import draft_as_toml, parse_draft
from ballotmesh.model.manifest.electorate import by_contest, require_groups_on_roll
from ballotmesh.suites.standard.reference import electionguard
from ballotmesh.support.errors import InputError

TOML = '''\
title = "House"

[[contests]]
name = "Chair"
candidates = [
  { name = "Ann Lee", party = "Roof party", statement = "Slates.\\n\\nNow." },
  { name = "Ann Lee", party = "Garden party" },
  "Bo",
]

[[contests]]
name = "Lift"
motion = true
groups = ["Propriétaires", "Shops"]
turnout = "1/3"
text = """
That the lift
be mended, if:
(a) it can be; and
2. we can pay.


No more."""

[[contests]]
name = "Signs"
motion = true
groups = ["shops"]
turnout = 4
'''


def saved(folder, content):
    path = folder / "election.toml"
    path.write_text(content, encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def house(tmp_path_factory):
    return load_manifest(saved(tmp_path_factory.mktemp("house"), TOML))


def ballot_of(manifest, group):
    style = manifest.style_for_group(group)
    return style and [contest.id for contest in style.contests]


def test_it_is_all_proofread(house):
    abstain = "    Abstain (an abstention: counted, and never wins)"
    majority = "  To be carried, “For” needs more votes than “Against”."
    counting = "cast, counting blanks and abstentions."
    assert list(describe_ballot(house))[3:] == [
        "Chair (seats: 1; marks allowed: 1)",
        "    Ann Lee (Roof party)",
        *("      Slates.", "", "      Now."),
        "    Ann Lee (Garden party)",
        "    Bo",
        "",
        "Lift (seats: 1; marks allowed: 1)",
        "  That the lift be mended, if:",
        *("  (a) it can be; and", "  2. we can pay.", "", "  No more.", majority),
        f"  Nothing is decided unless at least 1/3 of the votes entitled to it are {counting}",
        *("    For", "    Against", abstain, ""),
        "Signs (seats: 1; marks allowed: 1)",
        majority,
        f"  Nothing is decided unless at least 4 ballots are {counting}",
        *("    For", "    Against", abstain, ""),
        "Group Propriétaires: Chair; Lift",
        "Group Shops: Chair; Lift; Signs",
        "Everyone else: Chair",
    ]


def test_a_group_is_found_however_it_is_typed(house):
    assert house.groups == ("Propriétaires", "Shops")
    for typed in (" PROPRIÉTAIRES ", unicodedata.normalize("NFD", "propriétaires\xa0")):
        assert ballot_of(house, typed) == ["chair", "lift"]
    assert ballot_of(house, "Tenants") == ballot_of(house, "") == ["chair"]
    weights = {"propriétaires": 100, "SHOPS": 20, "Tenants": 3}
    assert by_contest(house, weights) == {"chair": 123, "lift": 120, "signs": 20}


def test_who_has_no_ballot(tmp_path):
    closed = load_manifest(saved(tmp_path, 'groups = ["Shops", "Propriétaires", 3]\n' + TOML))
    assert (ballot_of(closed, "3"), ballot_of(closed, "Tenants")) == (["chair"], None)
    for_shops = motion_manifest("That we open late.", groups=["Shops"])
    assert (ballot_of(for_shops, "shops"), ballot_of(for_shops, "")) == (["motion"], None)
    assert list(describe_ballot(for_shops))[-1] == "A member of any other group has no ballot."
    assert ballot_of(motion_manifest("That we adjourn."), "Shops") == ["motion"]
    town = load_document(tmp_path, town_document())
    assert (ballot_of(town, "Inland"), ballot_of(town, "Moon")) == (["mayor", "council"], None)


def test_a_group_that_nobody_is_in_is_taken_for_a_slip(house):
    require_groups_on_roll(house, {"shops": 1, "propriétaires": 2})
    with pytest.raises(InputError, match="in the group 'Shops'; did you mean 'Shop'"):
        require_groups_on_roll(house, {"Shop": 1, "propriétaires": 2})


def test_electionguard_loads_it_and_gets_the_same_hash(house):
    theirs = electionguard.serialize.from_raw(electionguard.manifest.Manifest, house.file_bytes)
    assert theirs.is_valid()
    assert int(theirs.crypto_hash()) == house.hash
    internal = electionguard.manifest.InternalManifest(theirs)
    for style in house.styles.values():
        on_ballot = internal.get_contests_for(style.id)
        assert [each.object_id for each in on_ballot] == [each.id for each in style.contests]


def test_its_manifest_and_its_saved_form_read_back_the_same(house, tmp_path):
    assert load_document(tmp_path, json.loads(house.file_bytes)).file_bytes == house.file_bytes
    draft = load_draft(saved(tmp_path, TOML))
    assert parse_draft(draft_as_toml(draft), "").to_manifest().file_bytes == house.file_bytes


SPELLINGS = {
    'groups = ["shops"]': ('group = "Shops"', 'Groups = [" SHOPS", "shops"]'),
    "turnout = 4": ('turnout = "4 ballots"', 'Turnout = " 04"'),
    'turnout = "1/3"': ('turnout = "1 / 3"', 'turnout = "⅓"'),
    'party = "Garden party"': ('Party = " Garden  party"',),
}


@pytest.mark.parametrize(("old", "new"), [(o, n) for o in SPELLINGS for n in SPELLINGS[o]])
def test_other_spellings_give_the_same_bytes(house, tmp_path, old, new):
    assert load_manifest(saved(tmp_path, TOML.replace(old, new))).file_bytes == house.file_bytes


REFUSED = {
    "contest 3, turnout: a bare number is unclear; write a share": ("= 4", "= 0.25"),
    "contest 3, turnout: must be from 1 to 1,000,000 ballots": ("= 4", "= 0"),
    "contest 3, turnout: '-4' is not a share; write a share of the roll": ("= 4", "= -4"),
    "contest 2, turnout: '101%' must be above 0% and at most 100%": ("1/3", "101%"),
    "contest 2, turnout: 'half' is not a share": ("1/3", "half"),
    "contest 3, groups: 'All' cannot be a group": ('"shops"', '"All"'),
    "contest 3, groups: a group's name is empty": ('"shops"', '" "'),
    "contest 3, groups: it is not clear how many": ('["shops"]', '"Shops, Flats"'),
    "contest 2, groups: 'Shops' is not one of the election's groups; did you mean 'Shop'?": (
        "title",
        'groups = ["Propriétaires", "Shop"]\ntitle',
    ),
    "contest 1, candidate 2: voters could not tell 'Ann Lee (roof party)'": ("Garden", "roof"),
    "contest 1, candidate 1: unknown key 'statment'": ("statement", "statment"),
    "contest 1, candidate 1, statement: 'Slates\\x1b": ("Slates", "Slates\\u001b"),
    "contest 3: unknown key 'party'; write the candidate like": ("turnout = 4", 'party = "X"'),
    "is a meeting's agenda": ("[[contests]]", "[[items]]"),
}


@pytest.mark.parametrize("expected", REFUSED)
def test_what_is_unusable_is_refused_with_its_place(tmp_path, expected):
    with pytest.raises(InputError) as refusal:
        load_manifest(saved(tmp_path, TOML.replace(*REFUSED[expected])))
    assert refusal.value.detail.startswith(expected)


def test_two_styles_for_one_group_are_refused(house, tmp_path):
    document = json.loads(house.file_bytes)
    document["ballot_styles"][0]["ballotmesh_group"] = "SHOPS"
    with pytest.raises(InputError, match=r"ballot_styles\[0\] is for the same members"):
        load_document(tmp_path, document)


@pytest.mark.parametrize(
    "wrong", [{"text": " "}, {"threshold": "2"}, {"turnout": "0%"}, {"groups": ["everyone"]}]
)
def test_a_motion_from_the_floor_names_the_field_to_mend(wrong):
    with pytest.raises(InputError) as refusal:
        motion_manifest(**{"text": "That we adjourn."} | wrong)
    assert [refusal.value.place] == list(wrong)


AGENDA = (PROJECT / "examples/meeting.toml").read_text(encoding="utf-8")


def test_each_item_of_an_agenda_is_a_ballot(tmp_path):
    agenda = load_agenda(saved(tmp_path, AGENDA))
    assert agenda.title.endswith("annual meeting")
    accounts, hives, elections = (item.to_manifest() for item in agenda.items)
    assert (accounts.title, ballot_of(accounts, "west plots")) == ("The accounts", ["the-accounts"])
    assert (hives.contests[0].threshold.text, hives.contests[0].turnout.text) == ("2/3", "25%")
    assert ballot_of(elections, "East plots") == ["chair", "steward-of-the-east-plots"]
    assert [item.title for item in load_agenda(saved(tmp_path, TOML)).items] == ["House"]


BAD_AGENDAS = {
    "item 2, threshold: 'two thirds' is not a share": ("2/3", "two thirds"),
    "item 2, groups: 'East' is not one of": ('turnout = "25%"', 'groups = "East"'),
    "item 3, contest 3, groups: 'West' is not one of": ('= ["West plots"]', '= ["West"]'),
    "item 3, title: is empty": ('title = "Elections"', ""),
    "item 1: a 'title' goes with several": ('name = "The', 'title = "The'),
    "item 3, contest 1, candidate 2: unknown key 'seats'; put it above the contest's first": (
        'name = "Priya Nair"',
        'name = "Priya Nair"\nseats = 2',
    ),
    "contests: an item's contests go under": ("[[items.contests", "[[contests"),
}


@pytest.mark.parametrize("expected", BAD_AGENDAS)
def test_an_agenda_is_refused_whole_with_the_item_to_mend(tmp_path, expected):
    with pytest.raises(InputError) as refusal:
        load_agenda(path := saved(tmp_path, AGENDA.replace(*BAD_AGENDAS[expected])))
    assert str(refusal.value).startswith(f"{path}: {expected}")
