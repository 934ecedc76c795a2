"""Decides a ranked contest by its rule."""

import gc
from collections import Counter
from dataclasses import replace

from msgspec import structs

from ballotmesh.counting.outcome import Outcome, Status, Transfers
from ballotmesh.counting.papers import Papers
from ballotmesh.counting.rules import irv, meek, schulze, scottish
from ballotmesh.counting.rules.stages import Lots, Rankings
from ballotmesh.model.manifest.model import Method, Role, Selection

MAX_RANKED_WRITTEN_NAMES = 100

_BY_TRANSFERS = {
    Method.SCOTTISH_STV: (scottish.count, scottish.PLACES),
    Method.MEEK_STV: (meek.count, meek.PLACES),
    Method.IRV: (irv.count, irv.PLACES),
}


def runners(count: Outcome) -> tuple[Selection, ...]:
    """The choices, and then a copy of "re-open nominations" for each further seat.

    It can so take as many seats as it has quotas, and no more. Schulze's method needs no copies.
    """
    contest = count.contest
    copies = (
        structs.replace(reopen, id=f"{reopen.id} ({seat})", party=str(seat))
        for reopen in contest.with_role(Role.REOPEN)
        for seat in range(2, contest.seats + 1)
    )
    return count.choices if contest.method is Method.SCHULZE else (*count.choices, *copies)


def standing(count: Outcome) -> list[int]:
    """The numbers of the runners who are in the count."""
    out, names = count.withdrawn | count.set_aside, runners(count)
    reopens = any(one.id not in out for one in count.contest.with_role(Role.REOPEN))
    return [
        n
        for n, one in enumerate(names)
        if one.id not in out and (reopens or one.role is not Role.REOPEN)
    ]


def rankings_of_runners(count: Outcome, papers: Papers) -> Rankings:
    """The copies of "re-open nominations" follow it wherever it is ranked."""
    contest, copies = count.contest, range(len(count.choices), len(runners(count)))
    reopen = contest.positions[contest.with_role(Role.REOPEN)[0].id] if copies else None
    for ranking, ballots in papers.rankings():
        if reopen is not None and reopen in ranking:
            after = ranking.index(reopen) + 1
            yield (*ranking[:after], *copies, *ranking[after:]), ballots
        else:
            yield ranking, ballots


def decide_ranked(count: Outcome, papers: Papers) -> Outcome:
    """`count` has the turnout, the withdrawals and the written names, and no votes yet."""
    contest, count = count.contest, replace(count, set_aside=_rarest_names(papers))
    candidates = standing(count)
    firsts, valid = _first_preferences(papers, set(candidates))
    count = replace(
        count,
        votes={choice.id: firsts[number] for number, choice in enumerate(count.choices)},
        valid=valid,
        blank=papers.blank,
        passed_over=papers.ballots - papers.blank - papers.spoiled - valid,
    )
    if count.is_turnout_met is None:
        return replace(count, unresolved=contest.seats)
    if not count.is_turnout_met or not valid:
        return replace(count, vacant=contest.seats)
    if contest.method is Method.SCHULZE:
        return _by_pairs(count, schulze.compare(candidates, papers.ranks()))
    return _by_transfers(count, papers, candidates)


def _rarest_names(papers: Papers) -> frozenset[str]:
    """Each name takes a stage of its own, so only those on the most ballots can stand."""
    written = range(len(papers.contest.selections), len(papers.keys))
    if len(written) <= MAX_RANKED_WRITTEN_NAMES:
        return frozenset()
    mentions = papers.mentions()
    too_few = sorted((mentions[name] for name in written), reverse=True)[MAX_RANKED_WRITTEN_NAMES]
    return frozenset(papers.keys[name] for name in written if mentions[name] <= too_few)


def _first_preferences(papers: Papers, candidates: set[int]) -> tuple[Counter[int], int]:
    """With equal ranks, each of those ranked first has one. Also gives the valid ballots."""
    firsts, valid = Counter[int](), 0
    for first, count in papers.first_ranks(candidates):
        valid += count if first else 0
        for candidate in first:
            firsts[candidate] += count
    return firsts, valid


def _by_transfers(count: Outcome, papers: Papers, candidates: list[int]) -> Outcome:
    contest, names = count.contest, runners(count)
    rule, places = _BY_TRANSFERS[contest.method]
    lots = Lots(papers.seed, {at for at in candidates if names[at].role is Role.REOPEN})
    # A rule holds three objects for each ranking until it ends. None is in a cycle, and the
    # collector's passes over a million of them took as long as the count itself.
    gc.disable()
    try:
        stages = rule(candidates, rankings_of_runners(count, papers), contest.seats, lots)
    finally:
        gc.enable()
    winners = [names[at] for stage in stages for at in (*stage.elected, *stage.remaining)]
    statuses = {winner.id: Status.WINS for winner in winners if winner.role is not Role.REOPEN}
    vacant = contest.seats - len(statuses)
    if len(statuses) < len(winners):
        statuses |= {reopen.id: Status.REOPENS for reopen in contest.with_role(Role.REOPEN)}
    return replace(
        count,
        statuses=statuses,
        order=tuple(statuses),
        vacant=vacant,
        transfers=Transfers(names, places, tuple(stages)),
    )


def _by_pairs(count: Outcome, pairs: schulze.Pairs) -> Outcome:
    """The seats go down the order. Nobody who comes below "re-open nominations" gets one."""
    seats, names = count.contest.seats, count.choices
    room = {at: seats if names[at].role is Role.REOPEN else 1 for at in pairs.strength}
    above = {at: sum(room[other] for other in room if pairs.beats(other, at)) for at in room}
    order = sorted(room, key=above.__getitem__)
    statuses = {}
    for at in order:
        if above[at] >= seats:
            continue
        level = [o for o in room if o != at and not pairs.beats(o, at) and not pairs.beats(at, o)]
        if names[at].role is Role.REOPEN:
            is_tied = any(above[other] < seats for other in level)
            statuses[names[at].id] = Status.TIED if is_tied else Status.REOPENS
        else:
            is_sure = above[at] + sum(room[other] for other in level) < seats
            statuses[names[at].id] = Status.WINS if is_sure else Status.TIED
    possible = sum(one.id in statuses for one in names if one.role is Role.CANDIDATE)
    return replace(
        count,
        statuses=statuses,
        order=tuple(names[at].id for at in order),
        vacant=max(seats - possible, 0),
        pairs=pairs,
    )
