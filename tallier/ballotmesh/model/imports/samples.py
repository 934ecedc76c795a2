"""An election and its voters for demonstrations. Nothing here is secret or fit for keys."""

import random
from collections.abc import Sequence
from pathlib import Path

from ballotmesh.model.manifest import Contest, Manifest, PlainBallot, load_manifest

_BLANK_CHANCE = 0.06
_UNDER_VOTE_CHANCE = 0.2


def demo_manifest() -> Manifest:
    """A made-up club's election, with one seat, two seats and a question."""
    return load_manifest(Path(__file__).with_name("demo.toml"))


def random_ballots(manifest: Manifest, count: int, seed: int | None = None) -> list[PlainBallot]:
    """Ballots of each style in turn, with some blanks and under-votes and no over-votes."""
    chance = random.Random(seed)
    styles = list(manifest.styles.values())
    # Some candidates are more popular than others, so that the result is not a row of near ties.
    appeal = {
        contest.id: [chance.uniform(1, 4) for _ in contest.selections]
        for contest in manifest.contests
    }
    ballots = []
    for index in range(count):
        style = styles[index % len(styles)]
        marks = {
            contest.id: marked
            for contest in style.contests
            if (marked := _random_marks(contest, appeal[contest.id], chance))
        }
        ballots.append(PlainBallot(f"ballot-{chance.getrandbits(96):024x}", style.id, marks))
    return ballots


def _random_marks(
    contest: Contest, appeal: Sequence[float], chance: random.Random
) -> frozenset[str]:
    if chance.random() < _BLANK_CHANCE:
        return frozenset()
    count = contest.limit
    if count > 1 and (chance.random() < _UNDER_VOTE_CHANCE or count == len(contest.selections)):
        count = chance.randint(1, count - 1)
    ranking = sorted(
        (chance.expovariate(weight), selection.id)
        for weight, selection in zip(appeal, contest.selections, strict=True)
    )
    return frozenset(selection_id for _, selection_id in ranking[:count])
