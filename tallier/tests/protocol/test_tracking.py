import hashlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ballotmesh.protocol.tracking import (
    parse_tracking_code,
    tracking_digits,
    tracking_words,
    word_list,
)
from ballotmesh.support.errors import InputError

CODE = bytes(range(200, 232))
WORDS = tracking_words(CODE)


def test_codes_that_voters_hold_keep_their_words():
    listed = "".join(f"{word}\n" for word in word_list()).encode()
    assert hashlib.sha256(listed).hexdigest().startswith("2f5eed53a4727b4bf8880d8f3f199efc")
    assert tracking_words(b"\x00\x3f\xfc" + bytes(29))[:3] == ["ability", "zoo", "abandon"]


@given(st.binary(min_size=32, max_size=32))
def test_words_carry_176_bits(code):
    assert parse_tracking_code(" ".join(tracking_words(code))) == code[:22]


@pytest.mark.parametrize(
    "typed",
    [
        ",".join(WORDS).upper(),
        "\n".join(f"{number}. {word}" for number, word in enumerate(WORDS, 1)),
        "-".join(word[:4] for word in WORDS),
        f" {tracking_digits(CODE)}\n",
        CODE.hex(" "),
    ],
)
def test_a_code_is_read_however_it_is_typed(typed):
    assert parse_tracking_code(typed) == CODE[:22]


def test_a_slip_is_placed():
    with pytest.raises(InputError, match=r"word 2: 'abbility' .* did you mean 'ability'"):
        parse_tracking_code(" ".join([WORDS[0], "abbility", *WORDS[2:]]))
    with pytest.raises(InputError, match="this has 15"):
        parse_tracking_code(" ".join(WORDS[1:]))
