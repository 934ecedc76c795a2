"""Takes the registrar's roll, at first and whenever it has been amended."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from ballotmesh.roles.officer.election import Election, Phase
from ballotmesh.roles.officer.polling.box import BallotBox
from ballotmesh.support import limits
from ballotmesh.support.errors import BallotmeshError, reading
from ballotmesh.support.files import open_binary


def take_roll_file(election: Election, path: Path) -> int:
    with open_binary(path, limits.MAX_TEXT_FILE_BYTES) as file, reading(path):
        lines = iter(partial(file.readline, limits.MAX_ROLL_LINE_BYTES + 1), b"")
        return take_roll(election, lines)


def take_roll(election: Election, lines: Iterable[bytes]) -> int:
    """All of it or nothing. Returns how many amendments were new."""
    with election.store.transaction():
        election.require("take a roll", Phase.READY, Phase.VOTING)
        if not election.has_registrar:
            raise BallotmeshError("this election's charter names no registrar, so it has no roll")
        box, new = BallotBox(election), 0
        for member in election.roll.take(lines, election.certificate, election.manifest):
            box.withhold_superseded(member)
            new += 1
    return new
