import pytest
from helpers.elections import command, referendum

from ballotmesh.apps.console.dialogs.path_prompt import completion, typed_path
from ballotmesh.apps.console.text import bar, cell, plain
from ballotmesh.apps.console.widgets.results_chart import contest_lines
from ballotmesh.apps.rehearsal.interactive import Rehearsal
from ballotmesh.boards import LastStatus
from ballotmesh.boards.link import USB_BOARD
from ballotmesh.boards.topology import lay_out
from ballotmesh.counting import decide
from ballotmesh.model.manifest import Draft, DraftContest
from ballotmesh.protocol import Member, Terms
from ballotmesh.protocol.wire import pb
from ballotmesh.roles.officer.election import Election
from ballotmesh.roles.officer.key.chartering import propose
from ballotmesh.support.errors import InputError


def test_what_follows_right_to_left_script_keeps_its_place():
    assert plain("דנה").plain == "דנה\u200e"
    assert cell("דנה לוי", 4).plain == "דנה…\u200e"
    assert plain("Dana").plain == "Dana"


@pytest.mark.parametrize("name", ["", "Ann", "田中美咲さん", "a\tb\nc", "דנה", "x" * 50])
def test_a_cell_has_its_width_whatever_is_in_it(name):
    assert cell(name, 7).cell_len == 7


def test_a_bar_is_in_proportion():
    assert [bar(share, 4) for share in (0, 0.125, 0.5, 1)] == ["····", "▌···", "██··", "████"]


def test_a_long_name_is_not_cut_short_in_the_results():
    names = [f"The motion to amend article twelve, version {letter}" for letter in "AB"]
    (contest,) = Draft("T", contests=[DraftContest("Motion", names)]).to_manifest().contests
    votes = dict(zip((selection.id for selection in contest.selections), (1, 3), strict=True))
    lines = contest_lines(decide(contest, votes, 5), 0, 9, 5)
    rows = [" ".join(line.plain.split()) for line in lines]
    assert rows[1:5] == [names[1], "███·· 3 60.0% WINS", names[0], "█···· 1 20.0%"]


def test_names_of_files_are_completed_and_unquoted(tmp_path):
    (tmp_path / "scans").mkdir()
    (tmp_path / "scans" / "hall 1.csv").touch()
    assert completion(f"{tmp_path}/sc") == f"{tmp_path}/scans/"
    assert completion(f"{tmp_path}/scans/h") == f"{tmp_path}/scans/hall 1.csv"
    assert completion(f"{tmp_path}/nowhere/h") is None
    assert typed_path(f" '{tmp_path}/hall 1.csv' ") == tmp_path / "hall 1.csv"


def seen(address, parent):
    status = pb.Status(name=f"{address}", address=address, health=pb.Health(parent=parent))
    return LastStatus(status, b"", 0)


def test_the_tree_shows_each_board_once_even_orphans_and_loops():
    parents = {20: 0, 21: 20, 22: 20, 23: 21, 31: 32, 32: 99, 41: 42, 42: 41}
    statuses = {address: seen(address, parent) for address, parent in parents.items()}
    branches = lay_out(statuses | {USB_BOARD: seen(20, 0)})
    assert [(branch.address, branch.is_last) for branch in branches] == [
        (USB_BOARD, ()),
        (21, (False,)),
        (23, (False, True)),
        (22, (True,)),
        (32, ()),
        (31, (True,)),
        (41, ()),
        (42, (True,)),
    ]


@pytest.mark.parametrize("was_rehearsed_before", [False, True])
def test_a_real_election_cannot_be_rehearsed(tmp_path, was_rehearsed_before):
    if was_rehearsed_before:
        with Rehearsal(tmp_path, 1):
            pass
    with Election.create(tmp_path, referendum()) as election:
        propose(election, Terms((Member("Ann", bytes(range(32))),), 1))
    rehearsal = Rehearsal(tmp_path)
    with pytest.raises(InputError, match="its charter names real boards"), rehearsal:
        pass
    assert not rehearsal.boards.is_on(0)
    assert (tmp_path / "boards").exists() == was_rehearsed_before


@pytest.mark.parametrize(
    ("options", "refusal"),
    [
        ((), "needs a terminal"),
        (("--rehearse", "--port", "x"), "not both"),
        (("--guardians", "3"), "--guardians is for --rehearse"),
    ],
)
def test_the_command_refuses_before_it_makes_anything(tmp_path, options, refusal):
    assert refusal in command("console", tmp_path / "new", *options, status=2).err
    assert not (tmp_path / "new").exists()
