"""Holds the batch against the plain check and the library's, on forgeries made to slip by it."""

import json

import pytest
from helpers.forged_ballots import MEMBER, MEMBER_INVERSE, MINUS_ONE, OUTSIDER, Forger
from helpers.known_records import motion_election, motion_votes, town_election
from helpers.mutations import damaged, places, seeded, spliced, value_at, with_value
from hypothesis import given
from hypothesis import strategies as st

from ballotmesh.groups.elements import Ciphertext
from ballotmesh.groups.modp.group import power
from ballotmesh.model.manifest import PlainBallot
from ballotmesh.suites import BallotError, BallotState, Proof
from ballotmesh.suites.standard.ballots.model import CountProof, challenge_for
from ballotmesh.suites.standard.ballots.proofs import first_fault
from ballotmesh.suites.standard.ballots.writing import write_ballot
from ballotmesh.suites.standard.reference import electionguard as eg
from ballotmesh.support.workers import map_in_processes

FORGERIES = {
    "two votes and a negative one": ("selection-proof", {"votes": (2, -1, 0)}),
    "an over-vote": ("limit-proof", {"votes": (1, 1, 0)}),
    "an over-vote with a true proof of it": ("limit-proof", {"votes": (1, 1, 1), "limit": 3}),
    "a negated commitment": ("selection-proof", {"factors": {"0a0": MINUS_ONE}}),
    "two negated commitments": ("limit-proof", {"factors": {"a": MINUS_ONE, "b": MINUS_ONE}}),
    "a negated pad": ("group-membership", {"factors": {"1pad": MINUS_ONE}}),
    "negations that cancel in the total": (
        "group-membership",
        {"factors": {"0data": MINUS_ONE, "2data": MINUS_ONE}},
    ),
    "a commitment outside the group": ("selection-proof", {"factors": {"2b1": OUTSIDER}}),
    "outsiders that cancel in the total": (
        "group-membership",
        {"factors": {"0pad": OUTSIDER, "1pad": power(OUTSIDER, -1)}},
    ),
    "errors that cancel within a branch": (
        "selection-proof",
        {"factors": {"0a0": MEMBER, "0b0": MEMBER_INVERSE}},
    ),
    "errors that cancel between branches": ("selection-proof", {"shifts": {"0v0": 1, "0v1": -1}}),
    "errors that cancel between selections": ("selection-proof", {"shifts": {"0v0": 1, "1v0": -1}}),
    "errors that cancel with the limit": ("selection-proof", {"shifts": {"2v1": 1, "v": -1}}),
    "a zero nonce": ("ballot-nonce", {"nonces": {0: 0}}),
    "one nonce twice": ("copied-ballot", {"nonces": {0: 5, 1: 5}}),
}
# In these the proofs are true, and the library sees nothing wrong.
TRULY_PROVEN = {"an over-vote with a true proof of it", "a zero nonce", "one nonce twice"}


@pytest.fixture(scope="module")
def scheme():
    return motion_election().scheme


@pytest.fixture(scope="module")
def honest():
    return motion_election().encrypt(motion_votes(50))


@pytest.fixture
def forger():
    return Forger(motion_election())


def library_accepts(data, context):
    ballot = eg.serialize.from_raw(eg.ballot.CiphertextBallot, data)
    return ballot.is_valid_encryption(
        eg.group.ElementModQ(int.from_bytes(context.manifest_hash)),
        eg.group.ElementModP(int.from_bytes(context.joint_key)),
        eg.group.ElementModQ(int.from_bytes(context.extended_hash)),
    )


def checks(verdicts):
    return [verdict.check if isinstance(verdict, BallotError) else None for verdict in verdicts]


@pytest.mark.parametrize("votes", [(1, 0, 0), (0, 1, 0), (0, 0, 1)])
def test_the_forger_can_also_vote_honestly(scheme, forger, votes):
    ballot = forger.ballot("honest", votes)
    assert checks(scheme.check([write_ballot(ballot)])) == [None]
    assert first_fault(scheme.context.joint_key, ballot) is None
    assert library_accepts(write_ballot(ballot), scheme.context)


@pytest.mark.parametrize("name", FORGERIES)
def test_a_forgery_alone(scheme, forger, name):
    check, changes = FORGERIES[name]
    ballot = forger.ballot("cheat", **changes)
    [verdict] = scheme.check([write_ballot(ballot)])
    assert (verdict.check, verdict.ballot_id) == (check, "cheat")
    assert (first_fault(scheme.context.joint_key, ballot) is None) == (name in TRULY_PROVEN)
    assert library_accepts(write_ballot(ballot), scheme.context) == (name in TRULY_PROVEN)


def test_every_forgery_is_picked_out_of_one_batch(kernel, scheme, forger, honest):
    batch, expected = [ballot.data for ballot in honest], [None] * len(honest)
    for index, (name, (check, changes)) in enumerate(FORGERIES.items()):
        batch.insert(4 * index, forger.data(name, **changes))
        expected.insert(4 * index, check)
    assert checks(scheme.check(batch)) == expected


def test_proofs_whose_equations_hold_because_their_challenges_were_chosen(kernel, scheme, forger):
    ballot = forger.ballot("cheat", (2, -1, 0))
    [contest] = ballot.contests
    # With a challenge of 0 and a response of 1, these commitments suit any ciphertext.
    free = CountProof(Ciphertext(MEMBER, scheme.context.joint_key), Proof(0, 1))
    selections = [selection._replace(branches=(free, free)) for selection in contest.selections]
    ballot = ballot._replace(contests=[contest._replace(selections=selections)])
    assert first_fault(scheme.context.joint_key, ballot) is None

    document = json.loads(write_ballot(ballot))
    for stated, own in zip(document["contests"][0]["ballot_selections"], selections, strict=True):
        hashed = challenge_for(
            scheme.context.extended_hash, own.ciphertext, *[free.commitments] * 2
        )
        stated["proof"]["challenge"] = f"{hashed:064X}"
    [contest] = (over_vote := forger.ballot("cheat", (1, 1, 0))).contests
    over_vote = over_vote._replace(contests=[contest._replace(limit_proof=free)])

    batch = [write_ballot(ballot), json.dumps(document).encode(), write_ballot(over_vote)]
    assert checks(scheme.check(batch)) == ["selection-proof", "selection-proof", "limit-proof"]


def test_errors_that_cancel_between_ballots(kernel, scheme, forger):
    pair = [forger.data(f"cheat {shift}", shifts={"v": shift}) for shift in (1, -1)]
    assert checks(scheme.check(pair)) == ["limit-proof"] * 2


def test_worker_processes_give_the_same_verdicts(scheme, forger, honest):
    batch = [ballot.data for ballot in honest[:12]]
    batch[9] = forger.data("cheat", shifts={"v": 1})
    first, second = map_in_processes(scheme.check, [batch[:6], batch[6:]], jobs=2)
    verdicts = first + second
    assert str(verdicts.pop(9)).startswith("ballot 'cheat': contest 'motion': the proof that")
    assert verdicts == honest[:9] + honest[10:12]


@pytest.mark.parametrize(
    ("change", "check"),
    [
        (lambda contests: contests.append(contests[0]), "ballot-contests"),
        (lambda contests: contests.pop(), "ballot-contests"),
        (lambda contests: contests[0]["ballot_selections"].pop(), "ballot-selections"),
        (
            lambda contests: (found := contests[0]["ballot_selections"]).append(found[0]),
            "ballot-selections",
        ),
        (
            lambda contests: contests[0]["ballot_selections"][2].update(
                is_placeholder_selection=False
            ),
            "ballot-selections",
        ),
        (lambda contests: contests[0]["ballot_selections"][0].update(nonce="05"), "ballot-nonce"),
        (lambda contests: contests.reverse(), None),
        (lambda contests: contests[0]["ballot_selections"].reverse(), None),
    ],
    ids=[
        *("repeated contest", "missing contest", "missing placeholder", "repeated selection"),
        *("placeholder as a choice", "nonce left in", "contests reversed", "selections reversed"),
    ],
)
def test_a_ballot_holds_just_what_its_style_does(change, check):
    document = json.loads(Forger(town_election()).data("b"))
    change(document["contests"])
    assert checks(town_election().scheme.check([json.dumps(document).encode()])) == [check]


def test_a_contest_from_another_style_is_refused():
    [ballot] = town_election().encrypt([PlainBallot("b", "coast", {})])
    [verdict] = town_election().scheme.check([ballot.data.replace(b'"coast"', b'"inland"')])
    assert str(verdict) == "ballot 'b': 'pier' does not belong here"


def test_a_copy_of_one_selection_shares_a_key_and_honest_ballots_share_none(scheme, forger, honest):
    assert len({key for ballot in honest for key in ballot.copy_keys}) == 3 * len(honest)
    one, other = (scheme.read(forger.data(name, nonces={2: 5})) for name in ("one", "other"))
    assert len(set(one.copy_keys) & set(other.copy_keys)) == 1


def test_every_number_that_bears_on_the_count_is_checked(scheme, honest):
    document = json.loads(honest[0].data)
    numbers = [
        place
        for place in places(document)
        if isinstance(text := value_at(document, place), str)
        and len(text) > 50
        and "extended_data" not in place
    ]
    assert len(numbers) == 4 + 8 + 3 * 13
    for place in numbers:
        text = value_at(document, place)
        bent = with_value(document, place, text[:-1] + "10"[text[-1] == "1"])
        assert checks(scheme.check([json.dumps(bent).encode()])) != [None], place


def test_other_spellings_of_a_number_are_published_in_the_library_s(scheme, honest):
    document = json.loads(honest[0].data)
    document |= {"code": "000" + document["code"].lower(), "unknown": 1}
    published = scheme.publish(json.dumps(document, indent=2).encode(), BallotState.CAST)
    assert published.data == honest[0].data[:-1] + b', "state": 1}'


def test_a_ballot_is_spelt_as_python_s_json_spells_it_for_the_library(scheme):
    plain = PlainBallot('Zoë "\\, {": 🗳', motion_votes(1)[0].style_id, {})
    data = scheme.encrypt(plain, (1).to_bytes(32), bytes(32), 1).data
    assert json.loads(data)["object_id"] == plain.id
    assert data == json.dumps(json.loads(data)).encode()


def test_an_oversized_ballot_is_refused(scheme, honest):
    [verdict] = scheme.check([honest[0].data + b" " * scheme.max_ballot_bytes])
    assert "larger than the limit" in str(verdict)


@seeded(300)
@given(st.data())
def test_a_damaged_ballot_is_refused_or_means_the_same(scheme, data):
    original = scheme.encrypt(motion_votes(1)[0], (1).to_bytes(32), bytes(32), 1)
    as_json = damaged(json.loads(original.data)).map(lambda value: json.dumps(value).encode())
    [verdict] = scheme.check([data.draw(as_json | spliced(original.data))])
    if not isinstance(verdict, BallotError):
        assert (verdict.code, verdict.selections) == (original.code, original.selections)
