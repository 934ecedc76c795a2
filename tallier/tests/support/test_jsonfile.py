import pytest

from ballotmesh.support import limits
from ballotmesh.support.errors import InputError
from ballotmesh.support.jsonfile import parse_json, read_json

REFUSED = {
    "is empty": b" ",
    "line 2, column 1: not valid JSON: expecting value": b"[1,\n?]",
    "line 1, column 4: not valid JSON: more text after the end": b"{} {}",
    "line 2: is not UTF-8 text": b'\n"\xe9"',
    "a[0]: the key 'b' appears twice": b'{"a": [{"b": 1, "b": 2}]}',
    "a: the text holds half of a Unicode surrogate pair": b'{"a": "\\ud800"}',
    "not valid JSON: NaN is not a JSON number": b"[NaN]",
    "not valid JSON: a number is too long": b"9" * 5_000,
    "nested more than 32 levels deep": b"[" * 33 + b"]" * 33,
    "nested more than 32": b"[" * 100_000,
    "has more than the limit of 4,000,000 values": b"[" + b"0," * limits.MAX_JSON_VALUES + b"0]",
}


@pytest.mark.parametrize("expected", REFUSED)
def test_json_with_no_single_safe_reading_is_refused(expected):
    with pytest.raises(InputError) as refusal:
        parse_json(REFUSED[expected], "file")
    assert str(refusal.value).startswith(f"file: {expected}")


def test_json_at_the_limits_is_read(tmp_path):
    path = tmp_path / "deep.json"
    path.write_text("[" * 32 + '"\\ud83d\\ude00"' + "]" * 32)
    assert "😀" in str(read_json(path, max_bytes=78))
    with pytest.raises(InputError, match="larger than the limit of 77 bytes"):
        read_json(path, max_bytes=77)
