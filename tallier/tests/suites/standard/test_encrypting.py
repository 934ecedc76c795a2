import hashlib

import pytest
from helpers.known_records import KnownElection, motion_election, motion_votes, town_election
from helpers.manifest_documents import contest, load_document, town_document

from ballotmesh.model.imports import plain_totals
from ballotmesh.model.manifest import PlainBallot
from ballotmesh.suites import (
    BallotError,
    EncryptedTally,
    box_fingerprint,
    encrypt_all,
    targets_to_decrypt,
)

NONCE = (77).to_bytes(32)
VOTES = [
    PlainBallot("full", "coast", {"mayor": {"zoe"}, "council": {"ada", "cy"}, "pier": {"no"}}),
    PlainBallot("over", "inland", {"mayor": {"zoe", "sean"}, "council": {"ada"}}),
    PlainBallot("blank", "inland", {}),
]


def encrypt(election, plain, nonce=NONCE):
    return election.scheme.encrypt(plain, nonce, election.first_seed, 1)


def test_a_nonce_opens_its_ballot_and_an_over_vote_counts_for_no_one():
    scheme = town_election().scheme
    full, over, _ = (encrypt(town_election(), plain) for plain in VOTES)
    assert scheme.open(full, NONCE) == VOTES[0]
    assert scheme.open(over, NONCE).marks == {"mayor": set(), "council": {"ada"}}
    for nonce in ((78).to_bytes(32), bytes(32), NONCE[1:], b"\xff" * 32):
        with pytest.raises(BallotError) as refusal:
            scheme.open(full, nonce)
        assert refusal.value.check == "ballot-nonce"


@pytest.mark.parametrize(
    ("plain", "message"),
    [
        (PlainBallot("b", "moon", {}), "no ballot style 'moon'"),
        (PlainBallot("b", "inland", {"pier": {"no"}}), "contest 'pier': it is not on ballots"),
        (PlainBallot("b", "inland", {"mayor": {"ada"}}), "selection 'ada': there is no such"),
        (PlainBallot("", "inland", {}), "printable characters"),
        (PlainBallot("b\x1b", "inland", {}), "printable characters"),
    ],
)
def test_marks_that_fit_no_ballot_are_refused_not_dropped(plain, message):
    with pytest.raises(BallotError, match=message):
        encrypt(town_election(), plain)


def test_an_over_vote_too_long_for_its_note_is_still_encrypted(tmp_path):
    choices = ["é" * 60 + ending for ending in "ab"]
    document = town_document() | {"contests": [contest("long", 0, choices)]}
    election = KnownElection(load_document(tmp_path, document))
    ballot = encrypt(election, PlainBallot("b", "inland", {"long": set(choices)}))
    assert election.scheme.check([ballot.data]) == [ballot]


@pytest.mark.parametrize("jobs", [1, 3])
def test_many_ballots_come_in_order_chained_and_with_nonces_of_their_own(jobs):
    election, votes = motion_election(), motion_votes(20)
    made = list(encrypt_all(election.scheme, iter(votes), election.first_seed, jobs=jobs))
    ballots, nonces = zip(*made, strict=True)
    assert [election.scheme.open(*pair) for pair in made] == votes
    assert [b.code_seed for b in ballots] == [election.first_seed] + [b.code for b in ballots[:-1]]
    assert len(set(nonces)) == len(votes)
    assert not any(nonce.hex().upper() in ballot.data.decode() for ballot, nonce in made)
    assert [election.scheme.read(ballot.data) for ballot in ballots] == list(ballots)


def test_the_tally_of_several_batches_decrypts_to_the_plain_totals():
    election = town_election()
    manifest, suite = election.manifest, election.keys.context.suite
    ballots = election.encrypt(VOTES)
    tally = EncryptedTally(manifest, suite)
    for ballot in ballots:
        tally.add([ballot])

    assert (tally.cast, tally.ballots_in_contest) == (3, {"mayor": 3, "council": 3, "pier": 1})
    assert [election.keys.decrypt(at, (1, 2, 3)).count for at in targets_to_decrypt(tally, [])] == [
        count for counts in plain_totals(manifest, VOTES).values() for count in counts.values()
    ]


def test_the_search_for_a_count_has_a_bound_apart_from_the_number_of_ballots():
    election = motion_election()
    [ballot], suite = election.encrypt(motion_votes(1)), election.keys.context.suite
    weighted, tally = (EncryptedTally(election.manifest, suite) for _ in range(2))
    weighted.add([ballot] * 5)
    weighted.cast = weighted.ballots_in_contest["motion"] = 1
    tally.merge(weighted)
    yes, _ = targets_to_decrypt(tally, [])
    assert (tally.ballots_in_contest, yes.most) == ({"motion": 1}, 5)
    assert election.keys.decrypt(yes, (1, 2, 3)).count == 5


def test_the_targets_do_not_depend_on_the_order_of_the_challenged_ballots():
    election = motion_election()
    ballots = sorted(election.encrypt(motion_votes(2)), key=lambda ballot: ballot.code)
    tally = EncryptedTally(election.manifest, election.keys.context.suite)
    targets = targets_to_decrypt(tally, reversed(ballots))
    assert [(target.ballot_id, target.selection_id, target.most) for target in targets] == [
        (owner, choice, most)
        for owner, most in ((None, 0), (ballots[0].id, 1), (ballots[1].id, 1))
        for choice in ("yes", "no")
    ]


def test_the_fingerprint_is_a_hash_of_sorted_codes_and_states():
    low, high = bytes(32), b"\x01" * 32
    expected = hashlib.sha256(low + b"\x02" + high + b"\x01").digest()
    assert box_fingerprint([(low, 2), (high, 1)]) == expected
    with pytest.raises(ValueError, match="order"):
        box_fingerprint([(high, 1), (low, 2)])
