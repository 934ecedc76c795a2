"""The site's index of tracking codes, in shards, so that a look-up loads one small file.

They are scripts rather than JSON because a page opened from a folder may not fetch.
"""

import json
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

from ballotmesh.protocol import tracking

_FOLDER_NAME = "codes"
# A shard this large also keeps the web host from learning whose ballot was looked up.
_CODES_IN_SHARD = 500
# A code whose first word is wrong is found by its last digits. Everyone loads the same list of
# them, since a second set of shards would tell the web host enough to single out a ballot.
_ENDING_DIGITS = 8


def write_lookup(site: Path, entries: Iterable[tuple[bytes, str]], count: int) -> None:
    """`entries` are about `count` codes in rising order, each with what became of its ballot."""
    shard_bits = min((count // _CODES_IN_SHARD).bit_length(), tracking.WORD_BITS)
    folder = site / _FOLDER_NAME
    folder.mkdir()
    settings = {
        "words": tracking.WORDS,
        "wordBits": tracking.WORD_BITS,
        "tellingLetters": tracking.TELLING_LETTERS,
        "shardBits": shard_bits,
        "endingDigits": _ENDING_DIGITS,
        "wordList": tracking.word_list(),
    }
    (folder / "settings.js").write_text(f"const tracking = {json.dumps(settings)};\n")

    endings = [""] * 2**shard_bits

    def write_shard(number: int, members: Iterable[tuple[bytes, str]]) -> None:
        fates = {tracking.tracking_digits(code): fate for code, fate in members}
        endings[number] = "".join(digits[-_ENDING_DIGITS:] for digits in fates)
        (folder / f"{number}.js").write_text(f"shards.set({number}, {json.dumps(fates)});\n")

    def shard_of(entry: tuple[bytes, str]) -> int:
        return int.from_bytes(entry[0][:2]) >> (16 - shard_bits)

    # Empty shards are written too, so that a missing file never reads as a missing ballot.
    empty = set(range(2**shard_bits))
    for number, members in groupby(entries, shard_of):
        empty.remove(number)
        write_shard(number, members)
    for number in empty:
        write_shard(number, ())
    if shard_bits:
        (folder / "endings.js").write_text(f"const endings = {json.dumps(endings)};\n")
