"""One registrar's key in several elections. Each after the first has a folder inside the first's.

The officer's copy of registrar.json cannot show that the key has signed a roll since, so a charter
that names it must work all the same. A roll names its election's key, and holds in no other.
"""

from pathlib import Path

from ballotmesh.roles.registrar.office import DATABASE_NAME, Registrar
from ballotmesh.support.errors import InputError
from ballotmesh.support.fingerprints import fingerprint_text
from ballotmesh.support.spelling import quote

_PREFIX = "election-"
_NAMING_BYTES = 4


def open_for_election(folder: Path, public_file: Path) -> Registrar:
    """The folder that has this election's roll, or is to have it."""
    with Registrar(folder) as first:
        key = first.read_election(public_file).scope.pinned
        if first.roll.digest is not None and first.public.scope.pinned != key:
            return first.with_same_key(folder / f"{_PREFIX}{_short(key)}")
    return Registrar(folder)


def open_roll(folder: Path, key_start: str | None) -> Registrar:
    """The folder to amend. Among several, none is guessed: a revocation cannot be undone."""
    later = sorted(path.parent for path in folder.glob(f"{_PREFIX}*/{DATABASE_NAME}"))
    if not later and key_start is None:
        return Registrar(folder)
    choices, matches = [], []
    for path in (folder, *later):
        with Registrar(path) as registrar:
            if path != folder and registrar.roll.digest is None:
                continue
            title, pinned = registrar.public.title, registrar.public.scope.pinned
        choices.append(f"  --election {_short(pinned)}  for {title}")
        if pinned.hex().startswith((key_start or "").replace("-", "").lower()):
            matches.append(path)
    if len(matches) != 1:
        cause = "has several rolls" if matches else f"has no roll for {quote(key_start or '')}"
        raise InputError("\n".join([f"{cause}. Give one of these:", *choices]), folder)
    return Registrar(matches[0])


def _short(key_fingerprint: bytes) -> str:
    return fingerprint_text(key_fingerprint[:_NAMING_BYTES])
