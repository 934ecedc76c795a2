"""Reads a column of weights as spreadsheets save them, and scales them to whole numbers."""

import re
from collections.abc import Mapping
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple

from ballotmesh.support import limits
from ballotmesh.support.errors import InputError
from ballotmesh.support.spelling import quote

_MOST_CHARACTERS = 40
# Spaces of every width, and apostrophes, only ever part thousands.
_GAP = r"\s'\u2019"
# For each decimal mark. Thousands are parted in threes, or in twos before the last three in India.
_NUMBER = {
    mark: re.compile(
        rf"(?P<whole>[0-9]*|[1-9][0-9]{{0,2}}([{other}{_GAP}][0-9]{{2,3}})*[{other}{_GAP}][0-9]{{3}})"
        rf"([{mark}](?P<part>[0-9]+))?"
    )
    for mark, other in ((".", ","), (",", "."))
}


class Scaled(NamedTuple):
    # For each cell's text.
    weights: dict[str, int]
    # They are the list's, multiplied by ten to this power.
    decimals: int


def read_shares(places: Mapping[str, str], mark: str = "") -> dict[str, Decimal]:
    """`places` has the first place of each text in a column. Without `mark`, the cells show it."""
    in_percent = all(text.endswith("%") for text in places if text)
    marks = [mark] if mark else list(_NUMBER)
    readings: dict[str, dict[str, Decimal]] = {one: {} for one in marks}
    for text, place in places.items():
        bare = text.removesuffix("%").rstrip() if in_percent else text
        found = {one: value for one in marks if (value := _number(bare, one)) is not None}
        if not found:
            raise InputError(_why_not(text, marks), place=place)
        marks = list(found)
        for one, value in found.items():
            if not value:
                cause = f"a weight of {quote(text)} is no vote; remove the row, or use --only"
                raise InputError(cause, place=place)
            readings[one][text] = value
    first, last = readings[marks[0]], readings[marks[-1]]
    for text, place in places.items():
        if first[text] != last[text]:
            less, more = sorted((first[text], last[text]))
            cause = (
                f"{quote(text)} could be {less} or {more}. Say which mark parts the decimals, with "
                "--decimal-mark point or --decimal-mark comma."
            )
            raise InputError(cause, place=place)
    return first


def rounded(value: Decimal, step: Decimal) -> Decimal:
    """To the nearest multiple, but never to nothing."""
    return max((value / step).to_integral_value(ROUND_HALF_UP), Decimal(1)) * step


def scale(shares: Mapping[str, Decimal], members: Mapping[str, int]) -> Scaled:
    """`members` counts those who have each text."""
    decimals = max(map(_decimals, shares.values()))
    weights = {text: int(value.scaleb(decimals)) for text, value in shares.items()}
    total = sum(weights[text] * count for text, count in members.items())
    if total > limits.MAX_WEIGHT or decimals > limits.MAX_WEIGHT_DECIMALS:
        remedy = "State them in larger units"
        if decimals:
            remedy = (
                f"They have up to {decimals} decimals: round them, as with --round-weights 0.01"
            )
        raise InputError(
            f"as whole numbers, the weights add up to {total:,}, and the limits are "
            f"{limits.MAX_WEIGHT:,} and {limits.MAX_WEIGHT_DECIMALS} decimals. {remedy}."
        )
    return Scaled(weights, decimals)


def typed_share(text: str, place: str) -> Decimal:
    """One that the registrar types, with a decimal point or comma and nothing between thousands."""
    value = _number(text.strip().replace(",", "."), ".")
    if not value or re.fullmatch(r"[1-9]\d{0,2},\d{3}", text.strip()):
        raise InputError(
            f"{quote(text)} is not a number above 0, such as 1500 or 12.5", place=place
        )
    return value


def whole_weight(share: Decimal, decimals: int, place: str) -> int:
    if _decimals(share) > decimals:
        raise InputError(f"this roll's weights have at most {decimals} decimals", place=place)
    if (weight := int(share.scaleb(decimals))) > limits.MAX_WEIGHT:
        raise InputError(f"a weight is at most {limits.MAX_WEIGHT:,}", place=place)
    return weight


def _decimals(value: Decimal) -> int:
    return len(f"{value:f}".partition(".")[2].rstrip("0"))


def _number(text: str, mark: str) -> Decimal | None:
    if not text or len(text) > _MOST_CHARACTERS or not (found := _NUMBER[mark].fullmatch(text)):
        return None
    return Decimal(f"0{re.sub('[^0-9]', '', found['whole'])}.{found['part'] or ''}")


def _why_not(text: str, marks: list[str]) -> str:
    if not text:
        return "the weight is missing; fill it in"
    if any(_number(text, mark) is not None for mark in _NUMBER):
        mark = "point" if marks == ["."] else "comma"
        return f"{quote(text)} does not have the decimal {mark} of the other weights; mend it"
    return f"{quote(text)} is no weight; write a number above 0, such as 3 or 12.5"
