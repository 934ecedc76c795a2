"""Validates parsed JSON or TOML with msgspec, and words its errors for people."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import inspect

from ballotmesh.support import limits
from ballotmesh.support.errors import InputError
from ballotmesh.support.spelling import nearest, quote, suggestion
from ballotmesh.support.text import printable

Text = Annotated[str, msgspec.Meta(max_length=limits.MAX_TEXT_CHARACTERS)]

_T = TypeVar("_T")
_type_info: Callable[[Any], inspect.Type] = cache(inspect.type_info)
_Object = inspect.StructType | inspect.DataclassType
_KINDS = {
    "str": "text",
    "bytes": "base64 text",
    "int": "a whole number",
    "bool": "true or false",
    "array": "a list",
    "object": "an object",
    "null": "null",
}
_WORDINGS = {
    r"Object missing required field `(.*)`": "{!r} is missing",
    r"Expected `str` of length <= (\d+)": "is longer than the limit of {:,} characters",
    r"Expected `bytes` of length (\d+)": "must be {:,} bytes long",
    r"Expected `int` >= (\d+)": "must be at least {:,}",
    r"Expected `int` <= (\d+)": "must be at most {:,}",
    r"Invalid base64 encoded string()": "is not base64",
}
# Looking for likenesses is slow, and no real object has more unknown keys than this.
_MAX_UNKNOWN_KEYS = 8


def validate(value: Any, kind: type[_T], place: str = "", *, typed_by_hand: bool = False) -> _T:
    """`value` as a `kind`, without its unknown keys. Raises InputError with the place.

    If it was typed by hand, an unknown key that resembles an absent one is taken for a mistake,
    and 2.0 and "2" are both the number 2.
    """
    if typed_by_hand:
        for part in _parts(value, _type_info(kind), place):
            _refuse_misspelt_keys(*part)
    try:
        return msgspec.convert(value, kind, strict=not typed_by_hand, dec_hook=_parse)
    except msgspec.ValidationError as error:
        message, _, path = str(error).partition(" - at `$")
        where = (place + path.removesuffix("`")).removeprefix(".")
        parts = (part for part in _parts(value, _type_info(kind), place) if part[0] == where)
        _, found, expected = next(parts, (where, None, None))
        raise InputError(_cause(message, found, expected), place=where) from None


def check_id(text: str, place: str) -> None:
    if not text.strip():
        raise InputError("the id is empty", place=place)
    if len(text) > limits.MAX_ID_CHARACTERS:
        cause = f"the id is longer than the limit of {limits.MAX_ID_CHARACTERS} characters"
        raise InputError(cause, place=place)
    if printable(text) != text:
        raise InputError(f"the id {quote(text)} has a control character", place=place)


def _parse(kind: Any, value: Any) -> Any:
    """A type that msgspec does not know has a `parse`, which raises ValueError with the cause."""
    return kind.parse(value)


def _parts(value: Any, info: Any, place: str) -> Iterator[tuple[str, Any, Any]]:
    """The place, value and expected type of everything in `value`."""
    if isinstance(info, inspect.UnionType):
        info = info.types[0]
    yield place, value, info
    if isinstance(info, _Object) and isinstance(value, dict):
        for field in info.fields:
            if (key := field.encode_name) in value:
                yield from _parts(value[key], field.type, f"{place}.{key}" if place else key)
    elif isinstance(info, inspect.CollectionType) and isinstance(value, list):
        for index, item in enumerate(value):
            yield from _parts(item, info.item_type, f"{place}[{index}]")


def _refuse_misspelt_keys(place: str, value: Any, info: Any) -> None:
    if isinstance(info, _Object) and isinstance(value, dict):
        known = [field.encode_name for field in info.fields]
        absent = [key for key in known if key not in value]
        for key in [key for key in value if key not in known][:_MAX_UNKNOWN_KEYS]:
            if (meant := nearest(key, absent, likeness=0.85)) is not None:
                raise InputError(f"unknown key {quote(key)}; did you mean {meant!r}?", place=place)


def _cause(message: str, found: Any, expected: Any) -> str:
    if isinstance(expected, inspect.LiteralType | inspect.EnumType) and isinstance(found, str):
        known = expected.values if isinstance(expected, inspect.LiteralType) else expected.cls
        return f"{quote(found)} is not known{suggestion(found, list(map(str, known)))}"
    if kinds := re.fullmatch(r"Expected `(\w+)[^`]*`, got `(\w+)`", message):
        shown = _KINDS.get(kinds[2], "a date or time")
        if isinstance(found, str | float):
            shown = f"the text {quote(found)}" if isinstance(found, str) else repr(found)
        return f"expected {_KINDS[kinds[1]]}, but found {shown}"
    for pattern, wording in _WORDINGS.items():
        if match := re.fullmatch(pattern, message):
            return wording.format(int(match[1]) if match[1].isdecimal() else match[1])
    return message
