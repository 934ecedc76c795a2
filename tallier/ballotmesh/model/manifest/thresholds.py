"""Reads the share of the votes that a motion or a winner needs, and the least turnout."""

import re
import unicodedata
from fractions import Fraction

from ballotmesh.model.manifest.model import LeastTurnout, Threshold
from ballotmesh.support import limits
from ballotmesh.support.errors import InputError
from ballotmesh.support.spelling import quote

THRESHOLD_ADVICE = 'write it like "2/3" or "75%"'
TURNOUT_ADVICE = 'write a share of the roll like "25%" or "1/3", or a number of ballots like 40'
_BALLOTS = re.compile(r"([0-9]{1,9})(?: ?ballots?)?", re.IGNORECASE)
_FRACTION = re.compile(r"([0-9]{1,6}) ?[/\u2044] ?([1-9][0-9]{0,5})")
_PERCENT = re.compile(r"([0-9]{1,3}(?:[.,][0-9]{1,6})?) ?%")


def read_threshold(text: str, place: str, advice: str = THRESHOLD_ADVICE) -> Threshold:
    spelled = unicodedata.normalize("NFKC", text).strip()
    if parts := _FRACTION.fullmatch(spelled):
        threshold = Threshold(Fraction(int(parts[1]), int(parts[2])), f"{parts[1]}/{parts[2]}")
    elif parts := _PERCENT.fullmatch(spelled):
        percent = parts[1].replace(",", ".")
        threshold = Threshold(Fraction(percent) / 100, f"{percent}%")
    else:
        raise InputError(f"{quote(text)} is not a share; {advice}", place=place)
    if not 0 < threshold.share <= 1:
        raise InputError(f"{quote(text)} must be above 0% and at most 100%", place=place)
    return threshold


def read_turnout(text: str, place: str) -> LeastTurnout:
    if not (parts := _BALLOTS.fullmatch(unicodedata.normalize("NFKC", text).strip())):
        share = read_threshold(text, place, TURNOUT_ADVICE)
        return LeastTurnout(share.share, 0, share.text)
    ballots = int(parts[1])
    if not 1 <= ballots <= limits.MAX_MEMBERS:
        cause = f"must be from 1 to {limits.MAX_MEMBERS:,} ballots; leave it out if any will do"
        raise InputError(cause, place=place)
    return LeastTurnout(None, ballots, str(ballots))
