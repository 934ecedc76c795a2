"""JSON from strangers: bounded in size and depth, and with only one possible reading."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ballotmesh.support import limits
from ballotmesh.support.errors import InputError
from ballotmesh.support.files import read_bytes, require_size

_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_TOO_DEEP = f"nested more than {limits.MAX_JSON_DEPTH} levels deep"
_CONTAINERS = (dict, list)


class _RepeatedKeyError(Exception):
    pass


class _ObjectWithRepeat(dict[str, Any]):
    repeated_key: str


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) != len(pairs):
        raise _RepeatedKeyError
    return members


def _object_marking_repeat(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) == len(pairs):
        return members
    marked = _ObjectWithRepeat(members)
    marked.repeated_key = Counter(key for key, _ in pairs).most_common(1)[0][0]
    return marked


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not a JSON number")


_DECODER = json.JSONDecoder(object_pairs_hook=_object, parse_constant=_refuse_constant)


def read_json(path: Path, max_bytes: int = limits.MAX_JSON_BYTES) -> Any:
    return parse_json(read_bytes(path, max_bytes), path, max_bytes)


def parse_json(
    data: bytes,
    source: Path | str,
    max_bytes: int = limits.MAX_JSON_BYTES,
    max_values: int = limits.MAX_JSON_VALUES,
) -> Any:
    """The value of a UTF-8 JSON document, or an InputError with the place and the cause."""
    require_size(len(data), max_bytes, source)
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError("is not UTF-8 text", source, f"line {line}") from None
    return parse_json_text(text, source, max_values)


def parse_json_text(text: str, source: Path | str, max_values: int = limits.MAX_JSON_VALUES) -> Any:
    if not text or text.isspace():
        raise InputError("is empty", source)
    # A value takes two characters here and up to a hundred bytes once parsed.
    if len(text) > max_values and sum(map(text.count, ",[{")) > max_values:
        raise InputError(f"has more than the limit of {max_values:,} values", source)
    try:
        value, end = parse_json_at(text, len(text) - len(text.lstrip(" \t\r\n")), source)
        if rest := text[end:].lstrip(" \t\r\n"):
            raise json.JSONDecodeError("More text after the end", text, len(text) - len(rest))
    except json.JSONDecodeError as error:
        raise syntax_error(error.msg, source, error.lineno, error.colno) from None
    return value


def syntax_error(message: str, source: Path | str, line: int, column: int) -> InputError:
    cause = message[0].lower() + message[1:].removesuffix(" at").removesuffix(" starting")
    return InputError(f"not valid JSON: {cause}", source, f"line {line}, column {column}")


def parse_json_at(text: str, start: int, source: Path | str, place: str = "") -> tuple[Any, int]:
    """The value that begins at `start`, and where it ends. Bad syntax is a JSONDecodeError."""
    try:
        try:
            value, end = _DECODER.raw_decode(text, start)
            suspect = _SURROGATE_ESCAPE.search(text, start, end) is not None
        except _RepeatedKeyError:
            marking = json.JSONDecoder(object_pairs_hook=_object_marking_repeat)
            value, end = marking.raw_decode(text, start)
            suspect = True
    except json.JSONDecodeError:
        raise
    except RecursionError:
        raise InputError(_TOO_DEEP, source, place) from None
    except ValueError as error:
        cause = "a number is too long" if "digits" in str(error) else str(error)
        raise InputError(f"not valid JSON: {cause}", source, place) from None
    if _is_too_deep(value):
        raise InputError(_TOO_DEEP, source, place)
    if suspect:
        for where, cause in _flaws(value, place):
            raise InputError(cause, source, where)
    return value, end


def _is_too_deep(value: Any) -> bool:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(limits.MAX_JSON_DEPTH):
        if not level:
            return False
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, _CONTAINERS)
        ]
    return bool(level)


def _flaws(value: Any, place: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, _ObjectWithRepeat):
        yield place, f"the key {value.repeated_key[:80]!r} appears twice"
    elif isinstance(value, dict):
        for key, child in value.items():
            yield from _flaws(key, place)
            yield from _flaws(child, f"{place}.{key[:80]}" if place else key[:80])
    elif isinstance(value, list):
        for index, child in enumerate(value):
            yield from _flaws(child, f"{place}[{index}]")
    elif isinstance(value, str) and _SURROGATE.search(value):
        yield place, "the text holds half of a Unicode surrogate pair"
