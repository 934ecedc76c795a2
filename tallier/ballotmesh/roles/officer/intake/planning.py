"""Compares sound ballots with each other and the box, and orders them along their chains.

The plan depends on which ballots were offered, and never on the order in which they came.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from ballotmesh.roles.officer.election import Election
from ballotmesh.roles.officer.intake.offers import Fault
from ballotmesh.roles.officer.intake.staging import Candidate, StagedBallots
from ballotmesh.roles.officer.polling.box import BallotBox
from ballotmesh.store.election.box import BoxTables
from ballotmesh.suites import BallotError, BallotState


@dataclass
class Plan:
    # Each comes after the ballot that its code follows.
    fresh: list[Candidate] = field(default_factory=list)
    repeated: int = 0
    refused: list[Fault] = field(default_factory=list)
    # By code seed. The ballots that follow a break are sound, and among the fresh ones.
    breaks: dict[bytes, Fault] = field(default_factory=dict)


def make_plan(
    election: Election,
    stage: StagedBallots,
    candidates: Sequence[Candidate],
    device_seeds: Collection[bytes],
) -> Plan:
    plan = Plan()
    distinct = _one_of_each(candidates, plan)
    admitted = list(_admissible(BallotBox(election), stage, distinct, plan))
    _follow_chains(election.store.box, admitted, device_seeds, plan)
    return plan


def _one_of_each(candidates: Iterable[Candidate], plan: Plan) -> Iterator[Candidate]:
    """The earliest first, since an original is older than its copy."""
    ordered = sorted(candidates, key=lambda c: (c.summary.timestamp, c.summary.code, not c.nonce))
    for _, group in groupby(ordered, lambda candidate: candidate.summary.code):
        first, *repeats = group
        is_cast = first.state is BallotState.CAST
        rival = next((c for c in repeats if (c.state is BallotState.CAST) != is_cast), None)
        if rival is None:
            plan.repeated += len(repeats)
            yield first
        else:
            cause = f"it cannot be both cast and spoiled, and {rival.origin} disagrees with it"
            plan.refused.append(Fault(first.origin, cause))


def _admissible(
    box: BallotBox, stage: StagedBallots, candidates: Iterable[Candidate], plan: Plan
) -> Iterator[Candidate]:
    origin_of_id: dict[str, str] = {}
    for candidate in candidates:
        try:
            if box.holds(stage.with_copy_keys(candidate), candidate.state):
                plan.repeated += 1
                continue
            box.require_voter(candidate.summary, candidate.state)
        except BallotError as error:
            plan.refused.append(Fault(candidate.origin, str(error)))
            continue
        if other := origin_of_id.get(candidate.summary.id):
            plan.refused.append(Fault(candidate.origin, f"another ballot has its id: {other}"))
        elif other := stage.claim_copy_keys(candidate):
            cause = f"it is a copy, in whole or in part, of {other}"
            plan.refused.append(Fault(candidate.origin, cause))
        else:
            origin_of_id[candidate.summary.id] = candidate.origin
            yield candidate


def _follow_chains(
    box: BoxTables, admitted: Sequence[Candidate], device_seeds: Collection[bytes], plan: Plan
) -> None:
    codes = {candidate.summary.code for candidate in admitted}
    followers: dict[bytes, list[Candidate]] = defaultdict(list)
    for candidate in admitted:
        followers[candidate.summary.code_seed].append(candidate)

    for seed, (first, *others) in followers.items():
        if seed in device_seeds or box.starts_chains(seed):
            continue
        if seed not in codes and not box.has_code(seed):
            cause = "the ballot or device file that its code follows is missing or refused"
            plan.breaks[seed] = Fault(first.origin, cause)
        elif others or box.has_follower(seed):
            cause = "its chain of codes forks: another ballot follows the same one as it does"
            plan.breaks[seed] = Fault(first.origin, cause)

    # A code is a hash of its seed, so no chain is a loop, and this reaches every ballot.
    seeds = [seed for seed in followers if seed not in codes]
    while seeds:
        following = followers.get(seeds.pop(), [])
        plan.fresh += following
        seeds += (candidate.summary.code for candidate in following)
