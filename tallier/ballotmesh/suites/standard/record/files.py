"""Opens the record's JSON files for checking."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from ballotmesh.suites.base.problems import parsing
from ballotmesh.suites.standard.fields import Fields
from ballotmesh.support.jsonfile import parse_json
from ballotmesh.support.spelling import quote


@contextmanager
def fields_of(name: str, data: bytes) -> Iterator[Fields]:
    with parsing(name):
        yield Fields(parse_json(data, name))


def members_by_id(
    parent: Fields, key: str, required: Collection[str], optional: Collection[str] = ()
) -> dict[str, Fields]:
    """The contests or the selections of a tally, which must be just those of the manifest."""
    members = parent.child(key)
    found = {object_id: members.child(object_id) for object_id in members}
    for object_id in required:
        if object_id not in found:
            raise parent.error(key, f"{quote(object_id)} is missing")
    allowed = {*required, *optional}
    for object_id, member in found.items():
        if object_id not in allowed or member.text("object_id") != object_id:
            raise parent.error(key, f"{quote(object_id)} does not belong here")
    return found
