"""A roll's figures in one poll: who may vote, and who has."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import chain
from typing import NamedTuple

from ballotmesh.model.manifest import Manifest, Style
from ballotmesh.model.manifest.electorate import by_contest
from ballotmesh.protocol.roll.weights import count_exposed


class Way(Enum):
    REMOTE = auto()
    BOOTH = auto()
    PAPER = auto()


class Counted(NamedTuple):
    """Ballots that count, and are alike."""

    way: Way
    style: Style
    weight: int
    ballots: int
    # The member who cast them all, if they have ever been a proxy.
    proxy: bytes | None = None


@dataclass(frozen=True)
class RollFacts:
    # Of the last amendment, and so of the whole roll.
    digest: bytes
    members_in_group: Mapping[str, int]
    weight_in_group: Mapping[str, int]
    # Those who may vote, and their weight, which is their number on a roll without weights.
    members: int
    weight: int
    is_weighted: bool
    weight_decimals: int
    additions: int
    revocations: int
    reissues: int
    # The votes that are held by a proxy, and how many one member may hold.
    proxies: int
    most_proxies: int
    is_sealed: bool
    # Its digests at each closing and at the seal, so that of every poll that closed on its way.
    closing_points: frozenset[bytes]

    # The rest are of one poll.
    check_ins: int = 0
    paper_check_ins: int = 0
    # Check-ins whose ballots are not in the box.
    missing_booth_ballots: int = 0
    # Ballots that count.
    remote: int = 0
    in_booth: int = 0
    on_paper: int = 0
    weight_cast: int = 0
    # Those of them that a proxy signed or was checked in for, and by one who no longer is that.
    by_proxy: int = 0
    by_former_proxy: int = 0
    # Ballots that were cast, and then replaced or cancelled.
    superseded: int = 0
    # Each by contest.
    members_in_contest: Mapping[str, int] = field(default_factory=dict)
    weight_in_contest: Mapping[str, int] = field(default_factory=dict)
    cast_in_contest: Mapping[str, int] = field(default_factory=dict)
    weight_cast_in_contest: Mapping[str, int] = field(default_factory=dict)
    # Counted ballots that hide among too few others. Only the contests that have any.
    exposed: Mapping[str, int] = field(default_factory=dict)

    @property
    def voted(self) -> int:
        return self.remote + self.in_booth + self.on_paper


def with_turnout(
    roll: RollFacts, manifest: Manifest, counted: Iterable[Counted], fewest: int
) -> RollFacts:
    by_way, weight_cast = Counter[Way](), 0
    weights: dict[str, Counter[int]] = defaultdict(Counter)
    unseen: dict[str, list[Counted]] = defaultdict(list)
    for alike in counted:
        way, style, weight, ballots, _ = alike
        by_way[way] += ballots
        weight_cast += weight * ballots
        for contest in style.contests:
            weights[contest.id][weight] += ballots
            if way is not Way.PAPER:
                unseen[contest.id].append(alike)
    entitled = list(filter(manifest.style_for_group, roll.members_in_group))
    ids = [contest.id for contest in manifest.contests]
    return replace(
        roll,
        members=sum(roll.members_in_group[group] for group in entitled),
        weight=sum(roll.weight_in_group[group] for group in entitled),
        remote=by_way[Way.REMOTE],
        in_booth=by_way[Way.BOOTH],
        on_paper=by_way[Way.PAPER],
        weight_cast=weight_cast,
        members_in_contest=by_contest(manifest, roll.members_in_group),
        weight_in_contest=by_contest(manifest, roll.weight_in_group),
        cast_in_contest={one: weights[one].total() for one in ids},
        weight_cast_in_contest={one: sum(w * n for w, n in weights[one].items()) for one in ids},
        exposed={one: n for one in ids if (n := _exposed(weights[one], unseen[one], fewest))},
    )


def _exposed(weights: Counter[int], unseen: Sequence[Counted], fewest: int) -> int:
    """The officer can take the paper ballots off the totals, and a proxy all that they cast."""
    by_weight: dict[int, list[Counted]] = defaultdict(list)
    for alike in unseen:
        by_weight[alike.weight].append(alike)
    if _voters(unseen) < min(fewest, weights.total()):
        thin = [unseen]
    else:
        thin = [one for one in by_weight.values() if len(by_weight) > 1 and _voters(one) < fewest]
    return max(count_exposed(weights, fewest), sum(one.ballots for one in chain(*thin)))


def _voters(counted: Sequence[Counted]) -> int:
    proxies = {alike.proxy for alike in counted if alike.proxy}
    return len(proxies) + sum(alike.ballots for alike in counted if not alike.proxy)
