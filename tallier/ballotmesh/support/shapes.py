"""Checks parsed JSON or TOML against a description of it, and names the place that differs.

A shape is `str`, `int` or `bool`; `bytes`, for base64 text; a tuple of the allowed strings; a list
of the one shape that its items have; a dictionary of an object's members; or `Default` around one.
"""

import base64
import re
from dataclasses import dataclass
from typing import Any, TypeAlias

from ballotmesh.support import limits
from ballotmesh.support.errors import InputError
from ballotmesh.support.spelling import nearest, quote, suggestion


@dataclass(frozen=True)
class Default:
    """A member that may be absent or null, and then has this value."""

    shape: "Shape"
    value: Any = None


Shape: TypeAlias = type | tuple[str, ...] | list["Shape"] | dict[str, "Shape"] | Default

_WHOLE_NUMBER = re.compile(r" *([0-9]{1,15})(?:\.0+)? *")
_KINDS = {
    str: "text",
    int: "a whole number",
    bool: "true or false",
    list: "a list",
    dict: "an object",
}


def conform(value: Any, shape: Shape, place: str = "", *, typed_by_hand: bool = False) -> Any:
    """A copy of `value` with every member of the shape and no other.

    If it was typed by hand, an unknown key that resembles an absent one is taken for a mistake,
    and 2.0 and "2" are both the number 2.
    """
    if isinstance(shape, Default):
        if value is None and shape.value is None:
            return None
        value = shape.value if value is None else value
        return conform(value, shape.shape, place, typed_by_hand=typed_by_hand)
    if isinstance(shape, dict):
        _require_kind(value, dict, place)
        _require_members(value, shape, place, typed_by_hand)
        return {
            key: conform(value.get(key), member, _join(place, key), typed_by_hand=typed_by_hand)
            for key, member in shape.items()
        }
    if isinstance(shape, list):
        _require_kind(value, list, place)
        return [
            conform(item, shape[0], f"{place}[{index}]", typed_by_hand=typed_by_hand)
            for index, item in enumerate(value)
        ]
    if shape is bytes:
        return _from_base64(value, place)
    if typed_by_hand and shape is int and (number := _WHOLE_NUMBER.fullmatch(_spelling(value))):
        return int(number[1])
    _require_kind(value, str if isinstance(shape, tuple) else shape, place)
    if isinstance(shape, tuple) and value not in shape:
        raise InputError(f"{quote(value)} is not known{suggestion(value, shape)}", place=place)
    if isinstance(value, str) and len(value) > limits.MAX_TEXT_CHARACTERS:
        cause = f"is longer than the limit of {limits.MAX_TEXT_CHARACTERS:,} characters"
        raise InputError(cause, place=place)
    return value


def _from_base64(value: Any, place: str) -> bytes:
    _require_kind(value, str, place)
    try:
        return base64.b64decode(value, validate=True)
    except ValueError:
        raise InputError("is not base64", place=place) from None


def _spelling(value: Any) -> str:
    return str(value) if isinstance(value, str | float) else ""


def _join(place: str, key: str) -> str:
    return f"{place}.{key}" if place else key


def _require_kind(value: Any, kind: type, place: str) -> None:
    if type(value) is not kind:
        if isinstance(value, str):
            found = f"the text {quote(value)}"
        elif isinstance(value, float):
            found = repr(value)
        else:
            found = "null" if value is None else _KINDS.get(type(value), "a date or time")
        raise InputError(f"expected {_KINDS[kind]}, but found {found}", place=place)


def _require_members(
    value: dict[str, Any], shape: dict[str, Shape], place: str, typed_by_hand: bool
) -> None:
    absent = [key for key in shape if key not in value]
    if typed_by_hand and absent:
        # Looking for likenesses is slow, and no real object has more unknown keys than this.
        for key in [key for key in value if key not in shape][:8]:
            if (meant := nearest(key, absent, likeness=0.85)) is not None:
                raise InputError(f"unknown key {quote(key)}; did you mean {meant!r}?", place=place)
    for key in absent:
        if not isinstance(shape[key], Default):
            raise InputError(f"{key!r} is missing", place=place)
