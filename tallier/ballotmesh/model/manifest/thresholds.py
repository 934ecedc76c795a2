"""Reads the share of the votes that a motion or a winner needs."""

import re
import unicodedata
from fractions import Fraction

from ballotmesh.model.manifest.model import Threshold
from ballotmesh.support.errors import InputError
from ballotmesh.support.spelling import quote

THRESHOLD_ADVICE = 'write it like "2/3" or "75%"'
_FRACTION = re.compile(r"([0-9]{1,6}) ?[/\u2044] ?([1-9][0-9]{0,5})")
_PERCENT = re.compile(r"([0-9]{1,3}(?:[.,][0-9]{1,6})?) ?%")


def read_threshold(text: str, place: str) -> Threshold:
    spelled = unicodedata.normalize("NFKC", text).strip()
    if parts := _FRACTION.fullmatch(spelled):
        threshold = Threshold(Fraction(int(parts[1]), int(parts[2])), f"{parts[1]}/{parts[2]}")
    elif parts := _PERCENT.fullmatch(spelled):
        percent = parts[1].replace(",", ".")
        threshold = Threshold(Fraction(percent) / 100, f"{percent}%")
    else:
        raise InputError(f"{quote(text)} is not a share; {THRESHOLD_ADVICE}", place=place)
    if not 0 < threshold.share <= 1:
        raise InputError(f"{quote(text)} must be above 0% and at most 100%", place=place)
    return threshold
