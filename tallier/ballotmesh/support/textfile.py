"""Text files as people save them: UTF-8, UTF-16, UTF-32 or Windows-1252, with any line ends."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from ballotmesh.support import limits
from ballotmesh.support.errors import InputError
from ballotmesh.support.files import open_binary

# Given every code page, the library takes most short Western lists for Central European ones.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_NOT_TEXT = "is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8"


def read_text(path: Path, max_bytes: int) -> str:
    with open_binary(path, max_bytes) as file, as_text(file) as text:
        return text.read()


@contextmanager
def as_text(file: BinaryIO) -> Iterator[io.TextIOWrapper]:
    """The file from its start, with every line end a newline. It stays open afterwards."""
    is_large = file.seek(0, io.SEEK_END) > limits.MAX_ANY_ENCODING_BYTES
    file.seek(0)
    encoding = "utf_8" if is_large else _encoding_of(file.read())
    file.seek(0)
    text = io.TextIOWrapper(file, "utf_8_sig" if encoding == "utf_8" else encoding)
    try:
        yield text
    except UnicodeDecodeError:
        raise InputError("is so large that it must be UTF-8; save it as that") from None
    finally:
        text.detach()


def _encoding_of(data: bytes) -> str:
    # Each of the verifier's processes imports this module, and none reads such a file.
    import charset_normalizer

    # At the default threshold, a list of names in several scripts is rejected as noise.
    matches = charset_normalizer.from_bytes(
        data, threshold=1.0, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    )
    if not matches:
        raise InputError(_NOT_TEXT)
    return min(matches, key=lambda match: match.encoding != "utf_8").encoding
