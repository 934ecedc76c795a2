"""A vote that is moved is cast once, whoever holds it."""

import random

import pytest
from helpers.associations import AGAINST, FOR, marks

from ballotmesh.roles.officer.polling.remote import Reason, RefusedError, RemoteBox, Superseded
from ballotmesh.support.errors import BallotmeshError

WEIGHTS = {"Ada": 1, "Bo": 2, "Cy": 4, "Di": 8, "Ed": 16}


def test_a_proxy_casts_each_ballot_with_its_own_members_weight_and_group(club):
    assert club.amend("give_proxy", "Cy", "Di") == 1
    everyone, owners = club.open(), club.open(groups=["Owners"])
    own, held = club.entitlements(owners, "Di")
    assert (own.refusal.reason, held.refusal, held.weight) == (Reason.NO_BALLOT, None, "4")
    assert club.entitlements(owners, "Cy")[0].refusal.reason is Reason.GIVEN_TO_PROXY
    club.vote(owners, "Di", proxy=1)
    club.vote(everyone, "Di", AGAINST)
    club.vote(everyone, "Di", proxy=1)
    assert club.count(owners)[:2] == (4, 0)
    *votes, roll = club.count(everyone)
    assert (votes, roll.voted, roll.by_proxy, roll.proxies) == ([4, 8], 2, 1, 1)


def test_a_ballot_stands_through_a_move_until_the_new_holder_replaces_it(club):
    moved, replaced, returned, recast = polls = [club.open() for _ in range(4)]
    own = [club.vote(poll, "Ada") for poll in polls]
    club.amend("give_proxy", "Ada", "Bo")
    assert club.entitlements(moved, "Bo")[1].replaces
    for poll in (replaced, returned, recast):
        club.vote(poll, "Bo", AGAINST, proxy=1)
    assert RemoteBox(replaced).why_superseded(own[1].submission.claim) is Superseded.REPLACED
    assert [club.count(poll)[:2] for poll in (moved, replaced)] == [(1, 0), (0, 1)]
    club.amend("return_proxy", "Ada")
    club.vote(recast, "Ada")
    *votes, roll = club.count(returned)
    assert (votes, roll.by_former_proxy) == ([0, 1], 1)
    assert club.count(recast)[:2] == (1, 0)


def test_a_ballot_that_was_marked_before_the_move_is_refused_after_it(club):
    poll = club.open()
    style = next(iter(poll.manifest.styles))
    club.amend("give_proxy", "Ada", "Bo")
    grant = club.entitlements(poll, "Bo")[1].grant
    late = [
        club.phone(poll, n).seal(style, marks(poll), 1, g) for n, g in (("Ada", 0), ("Bo", grant))
    ]
    club.amend("return_proxy", "Ada")
    answers = RemoteBox(poll).take([sealed.submission for sealed in late])
    assert [answer.reason for answer in answers] == [Reason.GIVEN_TO_PROXY] * 2


@pytest.mark.parametrize(
    ("step", "name", "votes", "proxies"),
    [
        # Ada voted for; Bo, as her proxy and for himself, against.
        ("reissue", "Ada", (0, 3), 1),
        ("reissue", "Bo", (1, 0), 1),
        ("revoke", "Ada", (0, 2), 0),
        ("revoke", "Bo", (1, 0), 0),
    ],
)
def test_reissue_and_revocation_of_either(club, step, name, votes, proxies):
    poll = club.open()
    club.vote(poll, "Ada")
    club.amend("give_proxy", "Ada", "Bo")
    for proxy in (0, 1):
        club.vote(poll, "Bo", AGAINST, proxy)
    club.amend(step, name)
    *found, roll = club.count(poll)
    assert (tuple(found), roll.proxies) == (votes, proxies)


def test_a_proxys_new_code_holds_the_same_slip(club):
    club.amend("give_proxy", "Ada", "Bo")
    poll = club.open()
    club.vote(poll, "Bo", proxy=1)
    club.amend("reissue", "Bo")
    club.vote(poll, "Bo", AGAINST, proxy=1)
    assert club.count(poll)[:2] == (0, 1)


@pytest.mark.parametrize(
    ("giver", "holder", "cause"),
    [
        ("Cy", "Bo", "the cap"),
        ("Cy", "Ada", "given their own vote away"),
        ("Bo", "Cy", "holds proxies cannot give one"),
        ("Cy", "Cy", "their own proxy"),
    ],
)
def test_no_proxy_past_the_cap_and_no_chain(club, giver, holder, cause):
    club.amend("give_proxy", "Ada", "Bo")
    before = club.registrar.roll.digest
    with pytest.raises(BallotmeshError, match=cause):
        club.registrar.give_proxy(giver, holder)
    assert club.registrar.give_proxy("Ada", "Bo") == 1
    assert club.registrar.roll.digest == before


def test_the_cap_is_signed_once_and_before_any_proxy(unrolled):
    unrolled.issue()
    with pytest.raises(BallotmeshError, match="--most-proxies"):
        unrolled.registrar.give_proxy("Ada", "Bo")
    unrolled.registrar.give_proxy("Ada", "Bo", 1)
    with pytest.raises(BallotmeshError, match="cannot change"):
        unrolled.registrar.give_proxy("Cy", "Bo", 2)


def test_moves_within_a_poll_do_not_take_a_proxy_past_the_cap(club):
    poll = club.open()
    club.amend("give_proxy", "Ada", "Bo")
    club.vote(poll, "Bo", proxy=1)
    club.amend("return_proxy", "Ada")
    assert club.amend("give_proxy", "Cy", "Bo") == 2
    with pytest.raises(RefusedError, match="as many other members as a proxy may"):
        club.vote(poll, "Bo", proxy=2)
    club.vote(club.open(), "Bo", proxy=2)


@pytest.mark.parametrize("seed", range(3))
def test_any_run_of_moves_counts_each_members_last_ballot_that_was_not_cancelled(unrolled, seed):
    club, chance = unrolled, random.Random(seed)
    club.issue(most_proxies=4)
    poll, holders, slips = club.open(), {name: name for name in WEIGHTS}, {}
    # For each member's vote: who cast each ballot, and how.
    cast = {name: [] for name in WEIGHTS}
    for _ in range(40):
        name, other = chance.sample(list(WEIGHTS), 2)
        step = chance.choices(["vote", "give", "return", "reissue"], [6, 4, 2, 1])[0]
        if step == "vote":
            holder, role = holders[name], chance.choice([FOR, AGAINST])
            club.vote(poll, holder, role, slips[name] if holder != name else 0)
            cast[name].append((holder, role))
        elif step == "reissue":
            club.amend("reissue", name)
            cast = {vote: [b for b in ballots if b[0] != name] for vote, ballots in cast.items()}
        elif step == "return" and holders[name] != name:
            club.amend("return_proxy", name)
            holders[name] = name
        elif holders[other] == other and all(holders[n] != name for n in WEIGHTS if n != name):
            slips[name], holders[name] = club.amend("give_proxy", name, other), other
    last = {name: ballots[-1][1] for name, ballots in cast.items() if ballots}
    expected = tuple(sum(WEIGHTS[n] for n in last if last[n] is role) for role in (FOR, AGAINST))
    assert club.count(poll)[:2] == expected
