"""A ballot's code as its voter keeps it: sixteen words, or their digits."""

from collections.abc import Sequence
from functools import cache

from mnemonic import Mnemonic

# A booth makes its own ballots, so it could search for two with one code, show the honest one when
# challenged and cast the other. With 176 bits that search takes 2^88 tries. No wallet's recovery
# phrase has sixteen words, so neither can be taken for the other.
WORDS = 16
WORD_BITS = 11
TRACKED_BYTES = WORDS * WORD_BITS // 8
# No two words of the list begin with the same four letters.
TELLING_LETTERS = 4


@cache
def word_list() -> Sequence[str]:
    """The 2,048 English words of BIP 39, a list that is frozen."""
    return tuple(Mnemonic("english").wordlist)


def tracking_digits(code: bytes) -> str:
    return code[:TRACKED_BYTES].hex().upper()


def words_of(digest: bytes, count: int) -> list[str]:
    """The first bits of a digest, eleven to a word."""
    number, bits = int.from_bytes(digest), 8 * len(digest)
    shifts = (bits - WORD_BITS * place for place in range(1, count + 1))
    return [word_list()[(number >> shift) % len(word_list())] for shift in shifts]


def tracking_words(code: bytes) -> list[str]:
    return words_of(code, WORDS)
