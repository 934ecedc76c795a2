import hashlib

from hypothesis import given
from hypothesis import strategies as st

from ballotmesh.protocol.tracking import (
    tracking_words,
    word_list,
)


def test_codes_that_voters_hold_keep_their_words():
    listed = "".join(f"{word}\n" for word in word_list()).encode()
    assert hashlib.sha256(listed).hexdigest().startswith("2f5eed53a4727b4bf8880d8f3f199efc")
    assert tracking_words(b"\x00\x3f\xfc" + bytes(29))[:3] == ["ability", "zoo", "abandon"]


@given(st.binary(min_size=32, max_size=32))
def test_words_carry_176_bits(code):
    bits = "".join(f"{word_list().index(word):011b}" for word in tracking_words(code))
    assert int(bits, 2).to_bytes(22) == code[:22]
