import random
from contextlib import suppress
from unittest import mock

import pytest
from helpers.elections import Trial, command, referendum

from ballotmesh.protocol import Member, Terms
from ballotmesh.protocol.judge import Verdict
from ballotmesh.roles.officer.election import Election
from ballotmesh.roles.officer.key.chartering import propose
from ballotmesh.roles.officer.key.restarting import restart_once, try_ceremony
from ballotmesh.roles.officer.session import GuardianView, StalledError, WaitOptions
from ballotmesh.support.errors import InputError

NAMES = ("Ann", "Bo", "Cy", "Lund, Di", "Ed")


@pytest.fixture
def election(tmp_path):
    roster = tuple(Member(name, bytes([n]) * 32) for n, name in enumerate(NAMES))
    with Election.create(tmp_path, referendum()) as election:
        propose(election, Terms(roster, 2))
        yield election


def restart(election, *options):
    """The attempt, and the initials of its guardians."""
    answer = command("restart", election.folder, *options, "--json").json
    return answer["attempt"], "".join(guardian["name"][0] for guardian in answer["guardians"])


def complain(election, culprit, proven=True):
    charter = election.charter
    election.void_attempt(charter, charter.offer, Verdict((culprit,), proven, "dealt badly"))


@pytest.mark.parametrize(
    ("options", "left"),
    [
        (("--without", "2"), "ACLE"),
        (("--without", "5"), "ABCL"),
        (("--without", "1, 3", "--quorum", 3), "BLE"),
        (("--without", "bo,4"), "ACE"),
        (("--without", "Lund, Di", "--without", "Ann"), "BCE"),
        ((), "ABCLE"),
    ],
)
def test_a_repeated_restart_changes_nothing(election, options, left):
    assert restart(election, *options) == (2, left)
    path = election.folder / "charter.json"
    handed_out = path.read_bytes()
    path.unlink()
    assert restart(election, *options) == (2, left)
    assert path.read_bytes() == handed_out


def test_a_repeat_says_how_to_leave_out_the_new_bearer_of_the_number(election):
    restart(election, "--without", 2)
    said = command("restart", election.folder, "--without", 2).err
    assert "attempt 2 had already begun, without Bo" in said
    assert "Guardian 2 is now 'Cy'" in said
    assert restart(election, "--without", "Cy") == (3, "ALE")
    assert restart(election, "--without", "Bo,Cy") == (3, "ALE")
    assert restart(election, "--without", 3) == (4, "AL")


def test_a_repeat_with_another_quorum_changes_only_that(election):
    restart(election, "--without", 2)
    for _ in range(2):
        assert restart(election, "--without", 2, "--quorum", 3) == (3, "ACLE")
    assert election.charter.terms.quorum == 3


def test_a_cheat_that_was_left_out_by_default_is_not_left_out_twice(election):
    complain(election, 2)
    for options in ((), (), ("--without", 2)):
        assert restart(election, *options) == (2, "ACLE")


def test_a_number_that_a_new_complaint_names_is_meant(election):
    restart(election, "--without", 2)
    complain(election, 2, proven=False)
    assert restart(election, "--without", 2) == (3, "ALE")


def test_numbers_that_may_be_either_charters_are_refused(election):
    restart(election, "--without", 2)
    assert "2 is now 'Cy'" in command("restart", election.folder, "--without", "2,3", status=2).err
    complain(election, 4)
    assert "2 is now 'Cy'" in command("restart", election.folder, "--without", 2, status=2).err
    assert election.charter.attempt == 2


@pytest.mark.parametrize(
    ("without", "cause"), [("6", "no guardian 6"), ("0", "no guardian 0"), ("Anne", "mean 'Ann'")]
)
def test_a_guardian_who_is_not_in_the_charter_is_refused(election, without, cause):
    assert cause in command("restart", election.folder, "--without", without, status=2).err


def stall_on(election, *guardians):
    views = [GuardianView(number, "", "", "does not answer.") for number in guardians]
    stalled = StalledError("the ceremony has stalled", election.charter, views)
    with (
        mock.patch("ballotmesh.roles.officer.key.restarting.run_ceremony", side_effect=stalled),
        pytest.raises(StalledError),
    ):
        try_ceremony(election, None, WaitOptions())


def test_a_number_is_meant_once_the_ceremony_has_stalled_on_that_guardian_alone(election):
    restart(election, "--without", 2)
    stall_on(election, 1, 2, 3, 4)
    assert restart(election, "--without", 2) == (2, "ACLE")
    stall_on(election, 2)
    for _ in range(2):
        assert restart(election, "--without", 2) == (3, "ALE")


def test_an_attempt_that_has_been_tried_can_be_restarted_as_it_is(tmp_path):
    with Trial(tmp_path, 1, 1) as trial:
        election = trial.election
        propose(election, trial.terms)
        assert restart(election) == (2, "B")
        port = "--port", trial.boards.port(0)
        command("ceremony", election.folder, *port, "--patience", 1, status=1)
        assert restart(election) == (3, "B")


@pytest.mark.parametrize("seed", range(10))
def test_whatever_came_before_the_same_words_twice_do_no_more_than_once(election, seed):
    rng = random.Random(seed)
    for _ in range(8):
        someone = rng.choice(election.charter.guardians)
        if election.verdict is None and rng.random() < 0.5:
            rng.choice((complain, stall_on))(election, someone)
        words = rng.sample([*NAMES, *"1122334"], rng.randrange(3)) or None
        quorum, charters = rng.choice((None, 1, 2)), []
        for _ in range(2):
            with suppress(InputError):
                restart_once(election, words, quorum)
            charters.append(election.charter.digest)
        assert charters[0] == charters[1]
