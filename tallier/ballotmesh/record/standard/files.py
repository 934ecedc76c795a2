"""Opens the record's JSON files for checking."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from ballotmesh import limits
from ballotmesh.crypto.standard.fields import Fields
from ballotmesh.jsonfile import parse_json
from ballotmesh.record.report import CheckError, parsing
from ballotmesh.record.source import RecordSource
from ballotmesh.spelling import quote


def read_file(
    source: RecordSource, name: str, max_bytes: int = limits.MAX_SMALL_RECORD_FILE_BYTES
) -> bytes:
    if not source.has(name):
        raise CheckError("format", name, "the record has no such file")
    return source.read(name, min(max_bytes, limits.MAX_JSON_BYTES))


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
