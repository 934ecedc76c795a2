import base64
from unittest import mock

import pytest
from helpers.booths import CLERK_CODE, admit, booth_on, closed_and_verified, encrypt, vote

from ballotmesh.roles.booth import Admission, FolderStore, open_store
from ballotmesh.roles.booth.booth import Step
from ballotmesh.roles.booth.lock import ClerkLock
from ballotmesh.roles.booth.paper import BallotPaper
from ballotmesh.roles.officer.exports import write_public_file
from ballotmesh.roles.officer.polling.box import BallotBox
from ballotmesh.roles.officer.polling.closing import close_box
from ballotmesh.support.errors import BallotmeshError, InputError


@pytest.fixture
def booth(town):
    return booth_on(FolderStore(town, "hall"))


def test_marks_are_never_too_many(town):
    paper = BallotPaper(town.manifest.styles["inland"])
    mayor, council = paper.style.contests
    assert [paper.toggle(council, one) for one in council.selections] == [True, True, False]
    assert [paper.toggle(mayor, one) for one in mayor.selections] == [True, True]
    assert paper.as_ballot("b").marks == {"mayor": {"sean"}, "council": {"ada", "bo"}}


def test_one_release_is_one_vote(booth, town):
    vote(booth)
    for step in (booth.cast, booth.encrypt, booth.challenge, lambda: booth.paper):
        with pytest.raises(BallotmeshError, match="while it is locked"):
            step()
    with pytest.raises(BallotmeshError, match="while it is locked"):
        booth.release(Admission("inland"))
    with pytest.raises(BallotmeshError, match="not the clerk's code"):
        booth.unlock("000000")
    assert BallotBox(town).turnout().cast == 1


def test_guessing_the_clerks_code_is_slow():
    clock = mock.Mock(return_value=0)
    lock = ClerkLock(CLERK_CODE, clock)
    for guess in ("1", "2", "é"):
        with pytest.raises(BallotmeshError, match="not the clerk's code"):
            lock.require(guess)
    with pytest.raises(BallotmeshError, match="Wait 30 seconds"):
        lock.require(CLERK_CODE)
    clock.return_value = 30
    lock.require(CLERK_CODE)
    with pytest.raises(InputError, match="at least 6"):
        ClerkLock("1234")


def test_an_abandoned_ballot_is_not_counted_and_breaks_no_chain(booth, town):
    first = vote(booth)
    admit(booth)
    abandoned = encrypt(booth)
    booth.lock()
    admit(booth)
    challenged = encrypt(booth, 1)
    assert booth.challenge().marks["mayor"] == {"sean"}
    assert booth.paper.as_ballot("").marks["mayor"] == set()
    last = encrypt(booth)
    booth.cast()

    seeds = dict(town.store.database.rows("SELECT code, code_seed FROM ballots"))
    assert abandoned not in seeds
    assert (seeds[challenged], seeds[last]) == (first, challenged)
    facts = closed_and_verified(town).facts
    assert (facts.cast, facts.challenged, facts.withheld) == (2, 1, 0)


@pytest.mark.parametrize("was_stored", [False, True])
@pytest.mark.parametrize("tries_again", [False, True])
def test_a_failure_to_store_is_never_taken_for_a_cast(booth, town, was_stored, tries_again):
    def fail(*arguments):
        if was_stored:
            FolderStore.keep(booth.store, *arguments)
        raise BallotmeshError("the disk is full")

    vote(booth)
    admit(booth)
    encrypt(booth)
    with mock.patch.object(booth.store, "keep", fail), pytest.raises(BallotmeshError, match="full"):
        booth.cast()
    assert booth.step is Step.CASTING
    with pytest.raises(BallotmeshError, match="while it is casting"):
        booth.challenge()
    booth.cast() if tries_again else booth.lock()
    vote(booth)
    assert closed_and_verified(town).facts.cast == 2 + (was_stored or tries_again)


def test_a_closed_poll_takes_no_ballot_and_no_voter(booth, town):
    admit(booth)
    encrypt(booth)
    close_box(town)
    with pytest.raises(BallotmeshError, match="voting has closed"):
        booth.cast()
    booth.lock()
    with pytest.raises(BallotmeshError, match="voting has closed"):
        admit(booth)
    assert BallotBox(town).turnout().cast == 0


@pytest.mark.parametrize("elsewhere", [False, True])
def test_only_a_challenged_ballots_nonce_reaches_the_disk(town, elsewhere):
    challenged, cast = bytes(range(1, 33)), bytes(range(33, 65))
    with open_store(write_public_file(town) if elsewhere else town.folder, "hall") as store:
        booth = booth_on(store)
        with mock.patch.object(store.scheme, "new_nonce", side_effect=[challenged, cast]):
            admit(booth)
            encrypt(booth)
            booth.challenge()
            encrypt(booth)
            booth.cast()
        stored = b"".join(path.read_bytes() for path in town.folder.iterdir())
        assert (store.contents().cast, store.contents().challenged) == (1, 1)

    def is_stored(nonce):
        forms = nonce, base64.b64encode(nonce), nonce.hex().encode(), nonce.hex().upper().encode()
        return any(form in stored for form in forms)

    assert is_stored(challenged)
    assert not is_stored(cast)
