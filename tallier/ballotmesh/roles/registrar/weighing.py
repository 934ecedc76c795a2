"""Gives each member of a list their weight, and stops where weights would give votes away."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from decimal import Decimal
from itertools import count

from ballotmesh.counting import weight_text
from ballotmesh.protocol.roll.weights import count_exposed
from ballotmesh.roles.registrar.eligibility import ListOptions
from ballotmesh.roles.registrar.public_file import PublicFile
from ballotmesh.roles.registrar.shares import (
    Scaled,
    read_shares,
    rounded,
    scale,
    typed_share,
    whole_weight,
)
from ballotmesh.support.errors import InputError
from ballotmesh.support.spelling import quote

# How many members have each group and weight.
Census = Mapping[tuple[str, int], int]
_ACCEPT = "If they accept that their votes may show, add --accept-rare-weights."
_SHOWN = 5


def weigh(
    cells: Mapping[tuple[str, str], int],
    places: Mapping[str, str],
    public: PublicFile,
    options: ListOptions,
    notify: Callable[[str], None],
) -> Scaled | None:
    """`cells` counts the members with each group and text. None if each has just one vote."""
    shares = read_shares(places, options.decimal_mark)
    if step := options.round_to:
        notify(f"The weights were rounded: {_rounding(shares.values(), step)}.")
        shares = {text: rounded(share, step) for text, share in shares.items()}
    if set(shares.values()) == {1}:
        return None
    members = Counter[str]()
    for (_, text), number in cells.items():
        members[text] += number
    scaled = scale(shares, members)
    census = Counter[tuple[str, int]]()
    for (group, text), number in cells.items():
        census[group, scaled.weights[text]] += number
    exposures = list(_exposure_lines(census, public))
    if exposures and not options.accept_rare_weights:
        offer = _offer(census, scaled.decimals, public)
        raise InputError("\n".join(["these weights can give votes away:", *exposures, offer]))
    total = sum(weight * number for (_, weight), number in census.items())
    notify(f"The members' weights add up to {weight_text(total, scaled.decimals)}.")
    for line in exposures:
        notify(f"Accepted: {line.strip()}")
    return scaled


def added_weight(
    text: str,
    group: str,
    census: Census,
    decimals: int | None,
    public: PublicFile,
    options: ListOptions,
) -> int:
    """Of a member who is added to a signed roll. 0 if that has no weights."""
    if decimals is None:
        if text:
            raise InputError("this roll gives each member one vote; leave out --weight")
        return 0
    if not text:
        raise InputError("every member of this roll has a weight; give theirs with --weight")
    weight = whole_weight(typed_share(text, "--weight"), decimals, "--weight")
    after = Counter(census) + Counter({(group, weight): 1})
    before = _exposed(census, public)
    is_worse = any(n > before.get(name, 0) for name, n in _exposed(after, public).items())
    if is_worse and not options.accept_rare_weights:
        cause = f"fewer than {public.fewest_ballots:,} members would share that weight."
        raise InputError(f"{cause} {_ACCEPT}")
    return weight


def _exposure_lines(census: Census, public: PublicFile) -> Iterator[str]:
    fewest, found = public.fewest_ballots, _exposed(census, public)
    for name, exposed in list(found.items())[:_SHOWN]:
        yield f"  {name}, members whose weight fewer than {fewest:,} share: {exposed:,}"
    if len(found) > _SHOWN:
        yield f"  and the like in {len(found) - _SHOWN:,} more"


def _exposed(census: Census, public: PublicFile) -> dict[str, int]:
    """For each set of members who may vote together."""
    by_group: dict[str, Counter[int]] = defaultdict(Counter)
    for (group, weight), number in census.items():
        by_group[group][weight] += number
    found = {}
    for groups, name in _electorates(list(by_group), public).items():
        together = Counter[int]()
        for group in groups:
            together.update(by_group[group])
        if exposed := count_exposed(together, public.fewest_ballots):
            found[name] = exposed
    return found


def _electorates(groups: list[str], public: PublicFile) -> dict[tuple[str, ...], str]:
    """A panel's contests are not known yet, so it has everyone, and each group on its agenda."""
    if public.manifest is None:
        own = {(one,): f"In the group {quote(one)}" for one in groups if one in public.groups}
        return own | {tuple(groups): "Among all"}
    voters: dict[str, list[str]] = defaultdict(list)
    for group in groups:
        style = public.manifest.style_for_group(group)
        for contest in style.contests if style else ():
            voters[contest.id].append(group)
    contests = reversed(public.manifest.contests)
    return {tuple(voters[contest.id]): f"In {quote(contest.name)}" for contest in contests}


def _offer(census: Census, decimals: int, public: PublicFile) -> str:
    """The finest rounding that exposes nobody, unless it would leave all weights equal."""
    for step in (digit * 10**power for power in count() for digit in (1, 2, 5)):
        coarse = Counter[tuple[str, int]]()
        for (group, weight), number in census.items():
            coarse[group, int(rounded(Decimal(weight), Decimal(step)))] += number
        if len({weight for _, weight in coarse}) == 1:
            return f"{_ACCEPT} No rounding would hide them, short of --ignore-weights."
        if not _exposed(coarse, public):
            break
    shares = [Decimal(weight).scaleb(-decimals) for _, weight in census]
    size = Decimal(step).scaleb(-decimals).normalize()
    return (
        f"{_ACCEPT} Or, if your rules allow it, --round-weights {size:f} would hide them: "
        f"{_rounding(shares, size)}."
    )


def _rounding(shares: Iterable[Decimal], step: Decimal) -> str:
    worst = max(shares, key=lambda share: abs(rounded(share, step) - share) / share)
    before, after = worst.normalize(), rounded(worst, step).normalize()
    return f"the greatest change is from {before:f} to {after:f}"
