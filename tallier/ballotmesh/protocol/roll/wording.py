"""A roll's figures, as the officer, the holders and every verifier are told them."""

from collections.abc import Iterator, Sequence

from ballotmesh.counting import weight_text
from ballotmesh.model.manifest import Manifest
from ballotmesh.protocol.roll.facts import RollFacts
from ballotmesh.protocol.spoken import Compared, spoken
from ballotmesh.support.fingerprints import fingerprint_text
from ballotmesh.support.hashing import tagged_hash
from ballotmesh.support.language import N_, _, number
from ballotmesh.support.spelling import quote

_SEALED = N_("The registrar has sealed the roll.")
_OF_THE_ROLL = (
    *("members", "additions", "revocations", "reissues", "proxies", "most_proxies"),
    *("weight", "weight_decimals"),
)
_OF_A_POLL = (
    *("check_ins", "missing_booth_ballots", "remote", "in_booth", "superseded"),
    *("paper_check_ins", "on_paper", "by_proxy", "by_former_proxy", "weight_cast"),
)


def registrar_fingerprint(registrar_key: bytes) -> str:
    return fingerprint_text(tagged_hash("registrar", registrar_key))


def registrar_words(registrar_key: bytes) -> str:
    return spoken(Compared.REGISTRAR, tagged_hash("registrar", registrar_key))


def turnout_line(roll: RollFacts) -> str:
    paper = f", {roll.on_paper:,} on paper" if roll.paper_check_ins else ""
    line = (
        f"{roll.voted:,} of {roll.members:,} members voted: {roll.remote:,} remotely, "
        f"{roll.in_booth:,} in a booth{paper}. Superseded ballots: {roll.superseded:,}."
    )
    if not roll.is_weighted:
        return line
    cast, whole = (weight_text(n, roll.weight_decimals) for n in (roll.weight_cast, roll.weight))
    return f"{line} Weight cast: {cast} of {whole}."


def roll_lines(roll: RollFacts, *, is_lone: bool = True) -> list[str]:
    """A poll's closing point proves its roll to be the last, so nobody need compare that."""
    shown = fingerprint_text(roll.digest)
    return [
        turnout_line(roll),
        f"The registrar signed additions: {roll.additions:,}; revocations: {roll.revocations:,}; "
        f"reissues: {roll.reissues:,}; check-ins: {roll.check_ins:,}.",
        *([f"Roll fingerprint, which must be the registrar's own: {shown}"] if is_lone else ()),
        *roll_particulars(roll),
    ]


def roll_particulars(roll: RollFacts) -> Iterator[str]:
    if roll.most_proxies:
        yield _(
            "Votes held by a proxy: %(held)s, at most %(most)s to a member. Counted ballots that a "
            "proxy cast: %(cast)s.",
            held=number(roll.proxies),
            most=number(roll.most_proxies),
            cast=number(roll.by_proxy),
        )
    if roll.by_former_proxy:
        yield _(
            "Of those, cast by a proxy who no longer holds the vote: %(num)s. That is right only "
            "if it was moved while this poll was open.",
            num=number(roll.by_former_proxy),
        )
    if roll.paper_check_ins:
        yield _(
            "Paper ballots: %(num)s, for %(issued)s that the registrar handed out. The officer "
            "entered them, so only the paper shows that they are right.",
            num=number(roll.on_paper),
            issued=number(roll.paper_check_ins),
        )
    if roll.missing_booth_ballots:
        yield _(
            "Check-ins whose ballots are not in the box: %(num)s. A booth's file may be missing.",
            num=number(roll.missing_booth_ballots),
        )
    if roll.is_sealed:
        yield _(_SEALED)


def exposure_lines(roll: RollFacts, manifest: Manifest) -> list[str]:
    apart = ", apart from the paper ones that the officer has seen" if roll.on_paper else ""
    apart += ", if all that one proxy cast count as one" if roll.by_proxy else ""
    why = "whose weight too few others share" if roll.is_weighted else "that are among too few"
    return [
        f"Ballots in {quote(contest.name)} {why}{apart}: {count:,}. The totals may show how they "
        "were cast."
        for contest in manifest.contests
        if (count := roll.exposed.get(contest.id))
    ]


def whole_roll_lines(roll: RollFacts, closed_polls: Sequence[int]) -> list[str]:
    """A meeting's, apart from any poll."""
    weight = weight_text(roll.weight, roll.weight_decimals)
    lines = [f"Members: {roll.members:,}{f', weighing {weight}' if roll.is_weighted else ''}."]
    if roll.most_proxies:
        lines[0] += f" Votes held by a proxy: {roll.proxies:,}."
    if closed_polls:
        lines.append(f"Closed by the registrar: poll {', '.join(map(str, closed_polls))}.")
    if roll.is_sealed:
        lines.append(_SEALED)
    return [*lines, f"Roll fingerprint: {fingerprint_text(roll.digest)}"]


def roll_as_json(roll: RollFacts) -> dict[str, object]:
    return _as_json(roll, (*_OF_THE_ROLL, *_OF_A_POLL))


def whole_roll_as_json(roll: RollFacts, closed_polls: Sequence[int]) -> dict[str, object]:
    return _as_json(roll, _OF_THE_ROLL) | {"closed_polls": closed_polls, "sealed": roll.is_sealed}


def _as_json(roll: RollFacts, names: Sequence[str]) -> dict[str, object]:
    fields = {name: getattr(roll, name) for name in names}
    return {"fingerprint": fingerprint_text(roll.digest), **fields}
