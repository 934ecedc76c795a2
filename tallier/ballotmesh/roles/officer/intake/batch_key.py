"""The keys that recognise a file of plaintext ballots.

A row has few possible values, so whatever can recognise a file can also confirm a guess at its
votes. The keys are therefore kept outside the database, where no backup takes them, and only until
the close.
"""

import secrets
from pathlib import Path

from ballotmesh.roles.officer.election import Election, Phase
from ballotmesh.support.files import write_durably

KEY_NAME = ".batch-key"
_KEY_BYTES = 32
# Version 3 of the folder kept this one in the database, and made ids and sources with it.
_ID_KEY_NAME = ".ballot-id-key"


def batch_key(election: Election) -> bytes:
    """A restored folder gets a new one."""
    path = election.files / KEY_NAME
    with election.store.transaction():
        election.require("take ballots", Phase.VOTING)
        if len(key := _read(path)) != _KEY_BYTES:
            key = secrets.token_bytes(_KEY_BYTES)
            write_durably(path, key, private=True)
    return key


def set_id_key_aside(election: Election) -> bytes:
    """Moves version 3's key out of the database, and returns it. Empty if there is none."""
    store, path = election.store, election.files / _ID_KEY_NAME
    with store.transaction():
        if key := store.old_id_key():
            if election.phase is Phase.VOTING:
                write_durably(path, key, private=True)
            store.erase_old_id_key()
    return _read(path)


def destroy_keys(election: Election) -> None:
    set_id_key_aside(election)
    for name in (KEY_NAME, _ID_KEY_NAME):
        (election.files / name).unlink(missing_ok=True)


def _read(path: Path) -> bytes:
    return path.read_bytes() if path.exists() else b""
