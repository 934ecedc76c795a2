"""Reads a file of plaintext ballots, in whichever format it turns out to be."""

import hashlib
import hmac
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from ballotmesh import limits
from ballotmesh.errors import InputError
from ballotmesh.imports.json_ballots import json_ballots
from ballotmesh.imports.table import is_workbook
from ballotmesh.imports.table_ballots import table_ballots
from ballotmesh.manifest import Manifest, PlainBallot
from ballotmesh.spelling import quote
from ballotmesh.textfile import as_text, open_binary

# A bracket alone is not enough, since a table's title may begin with one.
_JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*([{\[\]"]|\Z))')
_SNIFFED_CHARACTERS = 4096
_ID_HEX_DIGITS = 24


def read_ballots(
    path: Path | str,
    manifest: Manifest,
    *,
    id_key: bytes = b"",
    notify: Callable[[str], None] = lambda _message: None,
) -> Iterator[PlainBallot]:
    """The ballots of a file, one at a time. Use none for good until the last has been read.

    A row without an id gets one from the file's bytes, its row number and `id_key`. Ids are
    published, so a real election gives a secret key, the same each time: without one, whoever
    guesses all the votes in a small file can confirm the guess. `notify` is told what was read
    in a way that its author might not expect.
    """
    first_at: dict[str, str] = {}
    for place, ballot in _placed_ballots(Path(path), manifest, id_key, notify):
        if len(first_at) == limits.MAX_BALLOTS_IN_FILE:
            cause = f"has more than the limit of {limits.MAX_BALLOTS_IN_FILE:,} ballots"
            raise InputError(cause, path)
        if (first := first_at.setdefault(ballot.id, place)) != place:
            raise InputError(f"the id {quote(ballot.id)} is already used by {first}", path, place)
        yield ballot


def is_made_up(ballot_id: str) -> bool:
    """Whether it has the form of the ids that rows without one are given."""
    return re.fullmatch(rf"ballot-[0-9a-f]{{{_ID_HEX_DIGITS}}}", ballot_id) is not None


def _placed_ballots(
    path: Path, manifest: Manifest, id_key: bytes, notify: Callable[[str], None]
) -> Iterator[tuple[str, PlainBallot]]:
    with open_binary(path, limits.MAX_TEXT_FILE_BYTES) as file:
        if not is_workbook(file):
            with as_text(file) as text:
                if path.suffix.lower() == ".json" or _JSON_START.match(
                    text.read(_SNIFFED_CHARACTERS)
                ):
                    text.seek(0)
                    yield from json_ballots(text, manifest)
                    return
        file.seek(0)
        file_digest = hashlib.file_digest(file, "sha256").digest()  # type: ignore[arg-type]

    def id_for_row(number: int) -> str:
        digest = hmac.digest(id_key, file_digest + str(number).encode(), "sha256")
        return f"ballot-{digest.hex()[:_ID_HEX_DIGITS]}"

    yield from table_ballots(path, manifest, id_for_row, notify)
