"""The first reading of a list, before anyone has a code."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from ballotmesh.model.manifest import Manifest
from ballotmesh.roles.registrar.doubles import screen
from ballotmesh.roles.registrar.eligibility import ListOptions
from ballotmesh.roles.registrar.members import Member, open_members
from ballotmesh.support.progress import Progress


class Review(NamedTuple):
    members: int
    # A line for each set of rows that may be one person.
    possible_doubles: list[str]


def review_list(
    path: Path,
    manifest: Manifest,
    options: ListOptions | None,
    progress: Progress,
    notify: Callable[[str], None],
) -> Review:
    """Reads the whole list and changes nothing. Raises InputError if it cannot be used."""
    count = 0

    def counted(members: Iterator[Member]) -> Iterator[Member]:
        nonlocal count
        for count, member in enumerate(members, 1):
            progress("Reading the members", count, 0)
            yield member

    with open_members(path, manifest, notify, options) as listed:
        possible_doubles = screen(counted(listed.members))
    return Review(count, possible_doubles)
