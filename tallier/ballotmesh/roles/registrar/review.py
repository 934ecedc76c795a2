"""The first reading of a list, before anyone has a code."""

from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from ballotmesh.roles.registrar.address_gaps import AddressGaps
from ballotmesh.roles.registrar.doubles import screen
from ballotmesh.roles.registrar.eligibility import ListOptions
from ballotmesh.roles.registrar.members import Member, open_members
from ballotmesh.roles.registrar.public_file import PublicFile
from ballotmesh.roles.registrar.shares import Scaled
from ballotmesh.roles.registrar.weighing import weigh
from ballotmesh.support.progress import Progress
from ballotmesh.support.spelling import quote

# A list in an older code page can pass for Windows-1252, and only a reader can tell.
_NAMES_SHOWN = 5


class Review(NamedTuple):
    members: int
    # A line for each set of rows that may be one person.
    possible_doubles: list[str]
    # None if each member has one vote.
    scaled: Scaled | None


def review_list(
    path: Path,
    public: PublicFile,
    options: ListOptions | None,
    progress: Progress,
    notify: Callable[[str], None],
) -> Review:
    """Reads the whole list and changes nothing. Raises InputError if it cannot be used."""
    count, accented = 0, list[str]()
    cells, places = Counter[tuple[str, str]](), dict[str, str]()
    gaps = AddressGaps(public)

    def counted(members: Iterator[Member]) -> Iterator[Member]:
        nonlocal count
        for count, member in enumerate(members, 1):
            progress("Reading the members", count, 0)
            if len(accented) < _NAMES_SHOWN and not member.name.isascii():
                accented.append(quote(member.name))
            cells[member.group, member.weight] += 1
            places.setdefault(member.weight, member.weight_place)
            gaps.note(member)
            yield member

    with open_members(path, public, notify, options) as listed:
        possible_doubles = screen(counted(listed.members))
        for line in (*listed.groups.describe(), *listed.languages.describe()):
            notify(line)
        scaled = None
        if listed.eligibility.has_weights:
            scaled = weigh(cells, places, public, options or ListOptions(), notify)
    for line in gaps.describe():
        notify(line)
    if accented:
        notify(f"If these names look wrong, save the list as UTF-8: {', '.join(accented)}.")
    return Review(count, possible_doubles, scaled)
