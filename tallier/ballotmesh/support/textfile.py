"""Text files as people save them: UTF-8, UTF-16, UTF-32 or Windows-1252, with any line ends.

Not chardet or charset-normalizer: they garble a file that mixes encodings, and must hold all of a
file to see an accent near its end.
"""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from ballotmesh.support import limits
from ballotmesh.support.errors import InputError
from ballotmesh.support.files import open_binary

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "UTF-32"),
    (codecs.BOM_UTF32_BE, "UTF-32"),
    (codecs.BOM_UTF16_LE, "UTF-16"),
    (codecs.BOM_UTF16_BE, "UTF-16"),
    (codecs.BOM_UTF8, "UTF-8-sig"),
)
_SNIFFED_BYTES = 4096
# Nearly any bytes are valid Windows-1252. This is how other encodings look when read as that.
_NOT_WESTERN = re.compile(
    # UTF-8's accented letters.
    "[\xc3-\xc5][\xa1-\xbfŒœŠšŸ\u2013‰]"
    # Greek, Cyrillic, Hebrew, Arabic and East Asian words.
    "|[\xc0-\xff]{5}|[à-ÿ][À-Þ]|[ƒ\u02c6‰][\xa1-\xff]"
    # The accented letters of the Mac, DOS and Central Europe, as signs or capitals inside a word.
    "|[a-zA-ZÀ-ÿ][\u201a„ƒ‡\u02c6‰¢¤¥¨¯\xb8¹³¾][a-zà-ÿ]|[a-z][\u201a‡\u02c6‰ŒŠŽ]|[Ÿ£¯][a-zà-ÿ]{3}|[aei]³"
)
# In Windows-1252, a capital É and a curly apostrophe are also a phonetic letter in UTF-8.
_NOT_UTF8 = re.compile("[A-Z]{2}\u0252")


def read_text(path: Path, max_bytes: int) -> str:
    with open_binary(path, max_bytes) as file, as_text(file) as text:
        return text.read()


@contextmanager
def as_text(file: BinaryIO) -> Iterator[io.TextIOWrapper]:
    """The file from its start, with every line end a newline. It stays open afterwards."""
    encoding = _encoding(file)
    file.seek(0)
    text = io.TextIOWrapper(file, encoding)
    try:
        yield text
    finally:
        text.detach()


def _encoding(file: BinaryIO) -> str:
    """An encoding in which the whole file is valid."""
    file.seek(0)
    if (evident := _evident_encoding(file.read(_SNIFFED_BYTES))) is not None:
        if (line := _first_bad_line(file, evident)) is not None:
            cause = f"begins as {evident.removesuffix('-sig')} text, but is damaged here"
            raise InputError(cause, place=f"line {line}")
        return evident
    if (line := _first_bad_line(file, "UTF-8", _NOT_UTF8)) is None:
        return "UTF-8"
    if _first_bad_line(file, "Windows-1252", _NOT_WESTERN) is None:
        return "Windows-1252"
    cause = "is not text in UTF-8, UTF-16 or Windows-1252 throughout; save it as UTF-8"
    raise InputError(cause, place=f"line {line}")


def _evident_encoding(start: bytes) -> str | None:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if start.startswith(mark):
            return encoding
    # Without its mark, UTF-16 shows in the zero half of each comma, digit and line end.
    even, odd = start[0::2].count(0), start[1::2].count(0)
    if max(even, odd) > max(4 * min(even, odd), len(start) // 20):
        return "UTF-16-BE" if even > odd else "UTF-16-LE"
    return None


def _first_bad_line(
    file: BinaryIO, encoding: str, forbidden: re.Pattern[str] | None = None
) -> int | None:
    file.seek(0)
    # No text holds a NUL, so one can stand for whatever does not decode.
    decoder = codecs.getincrementaldecoder(encoding)(_AS_NUL)
    line = 1
    while True:
        chunk = file.read(limits.MIB)
        text = decoder.decode(chunk, final=not chunk)
        if forbidden is not None:
            text = forbidden.sub("\0", text, count=1)
        valid, nul, _ = text.partition("\0")
        line += valid.count("\n") or valid.count("\r")
        if nul:
            return line
        if not chunk:
            return None


def _as_nul(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return "\0", len(error.object)


_AS_NUL = "ballotmesh.nul"
codecs.register_error(_AS_NUL, _as_nul)
