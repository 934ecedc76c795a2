"""Validates parsed JSON or TOML with msgspec, and words its errors for people."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Annotated, Any, NamedTuple, TypeVar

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
_WHOLE_NUMBER = re.compile(r" *([0-9]{1,15})(?:\.0+)? *")
# Looking for likenesses is slow, and no real object has more unknown keys than this.
_MAX_UNKNOWN_KEYS = 8
# msgspec's paths do not name the keys of a dictionary.
_ANY_KEY = "[...]"
_STEP = re.compile(r"\[[^\]]*\]|\.[^.\[]+")


class _Part(NamedTuple):
    """A value within a document."""

    # The last step of msgspec's path to it.
    step: str
    place: str
    value: Any
    info: Any

    @property
    def expected(self) -> Any:
        return self.info.types[0] if isinstance(self.info, inspect.UnionType) else self.info


def validate(value: Any, kind: type[_T], place: str = "", *, typed_by_hand: bool = False) -> _T:
    """`value` as a `kind`, without its unknown keys. Raises InputError with the place.

    If it was typed by hand, an unknown key that resembles an absent one is taken for a mistake,
    and 2.0 and "2" are both the number 2.
    """
    if typed_by_hand:
        whole = _Part("", place, value, _type_info(kind))
        _refuse_misspelt_keys(whole)
        value = _with_numbers(whole)
    try:
        return msgspec.convert(value, kind, strict=not typed_by_hand, dec_hook=_parse)
    except msgspec.ValidationError as error:
        message, _, path = str(error).partition(" - at `$")
        failed = _Part("", place, value, _type_info(kind))
        for step in _STEP.findall(path.removesuffix("`")):
            unknown = _Part(step, (failed.place + step).removeprefix("."), None, None)
            failed = next((part for part in _children(failed) if _is_at(part, step)), unknown)
        cause = _cause(message, failed.value, failed.expected)
        raise InputError(cause, place=failed.place) from None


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


def _children(part: _Part) -> Iterator[_Part]:
    place, value, info = part.place, part.value, part.expected
    prefix = f"{place}." if place else ""
    if isinstance(info, _Object) and isinstance(value, dict):
        for field in info.fields:
            if (key := field.encode_name) in value:
                yield _Part(f".{key}", prefix + key, value[key], field.type)
    elif isinstance(info, inspect.DictType) and isinstance(value, dict):
        for key, item in value.items():
            yield _Part(_ANY_KEY, prefix + printable(key[:80]), item, info.value_type)
    elif isinstance(info, inspect.CollectionType) and isinstance(value, list):
        for index, item in enumerate(value):
            yield _Part(f"[{index}]", f"{place}[{index}]", item, info.item_type)


def _is_at(part: _Part, step: str) -> bool:
    """Of a dictionary's values, the path means the first that is not valid."""
    if step != _ANY_KEY:
        return part.step == step
    try:
        msgspec.convert(part.value, getattr(part.info, "cls", Any), dec_hook=_parse)
    except msgspec.ValidationError:
        return True
    return False


def _refuse_misspelt_keys(part: _Part) -> None:
    if isinstance(part.expected, _Object) and isinstance(part.value, dict):
        known = [field.encode_name for field in part.expected.fields]
        absent = [key for key in known if key not in part.value]
        for key in [key for key in part.value if key not in known][:_MAX_UNKNOWN_KEYS]:
            if (meant := nearest(key, absent, likeness=0.85)) is not None:
                cause = f"unknown key {quote(key)}; did you mean {meant!r}?"
                raise InputError(cause, place=part.place)
    for child in _children(part):
        _refuse_misspelt_keys(child)


def _with_numbers(part: _Part) -> Any:
    """msgspec would refuse " 2" and "02"."""
    value = part.value
    if isinstance(part.expected, inspect.IntType) and isinstance(value, str):
        return int(number[1]) if (number := _WHOLE_NUMBER.fullmatch(value)) else value
    if isinstance(part.expected, _Object) and isinstance(value, dict):
        return value | {child.step[1:]: _with_numbers(child) for child in _children(part)}
    if isinstance(part.expected, inspect.CollectionType) and isinstance(value, list):
        return list(map(_with_numbers, _children(part)))
    return value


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
