"""No file, however mangled, gives anything but a usable result or an InputError."""

import contextlib
import json

import pytest
from helpers.manifest_documents import town_document
from helpers.workbooks import SHEET, parts_of, workbook, zipped
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ballotmesh.model.imports import plain_totals, random_ballots
from ballotmesh.model.manifest import load_manifest, parse_manifest
from ballotmesh.model.manifest.dates import read_date
from ballotmesh.support.errors import InputError

seeded = settings(
    max_examples=150,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)

TABLE = 'Box 1\nballot_id,style,mayor,council\n1,coast,"Zoë Müller",ada|bo\n2,inland,,cy\n'
BALLOT = {
    "object_id": "1",
    "style_id": "coast",
    "contests": [{"object_id": "mayor", "ballot_selections": [{"object_id": "zoe", "vote": 1}]}],
}
TOML = (
    'title = "T"\nend = 2031-05-24\n[[contests]]\nname = "C"\nseats = 2\ncandidates = ["A", "B"]\n'
)
BOOK = workbook(Votes=[line.split(",") for line in TABLE.replace('"', "").splitlines()])

pieces = st.sampled_from(
    [bytes([byte]) for byte in b"\0\n\r\t \"',;|\\[]{}<>=.-09"]
    + [b"\xff\xfe", b"\xef\xbb\xbf", b"\\ud800", b"1e999", b"9" * 5_000, b"null", b"mayor"]
) | st.binary(max_size=4)
values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.integers(-1, 4)
    | st.floats()
    | st.text(max_size=5)
    | st.sampled_from(["town", "mayor", "zoe", "approval", "\ud800", "9999-12-31T23:59-12:00"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=3,
)


@st.composite
def mangled(draw, data):
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(data)))
        data = data[:at] + draw(pieces) + data[at + draw(st.integers(0, 6)) :]
    return data


def members(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from members(value[key])


@st.composite
def bent(draw, document):
    """Sound JSON in which one member is gone or holds something else."""
    document = json.loads(json.dumps(document))
    places = list(members(document))
    parent, key = places[draw(st.integers(0, len(places) - 1))]
    if draw(st.integers(0, 4)):
        parent[key] = draw(values)
    else:
        del parent[key]
    return json.dumps(document).encode()


@st.composite
def mangled_part(draw):
    parts = parts_of(BOOK)
    name = draw(st.just(SHEET) | st.sampled_from(sorted(parts)))
    return zipped(parts | {name: draw(mangled(parts[name]))})


BALLOT_FILES = {
    "bytes": st.lists(pieces).map(b"".join),
    "csv": mangled(TABLE.encode()) | mangled(TABLE.encode("utf-16")),
    "json": mangled(json.dumps([BALLOT]).encode()) | bent([BALLOT]),
    "xlsx": mangled(BOOK) | mangled_part(),
}
MANIFEST_FILES = {
    "toml": mangled(TOML.encode()),
    "json": mangled(json.dumps(town_document()).encode()) | bent(town_document()),
}


@pytest.mark.parametrize("kind", BALLOT_FILES)
@seeded
@given(data=st.data())
def test_any_ballot_file(read, town, kind, data):
    try:
        ballots = read(data.draw(BALLOT_FILES[kind]))
    except InputError as error:
        assert error.source and error.cause.isprintable()
    else:
        assert len({ballot.id for ballot in ballots}) == len(ballots)
        assert sum(plain_totals(town, ballots)["mayor"].values()) <= len(ballots)


@pytest.mark.parametrize("kind", MANIFEST_FILES)
@seeded
@given(data=st.data())
def test_any_election_file(tmp_path, kind, data):
    path = tmp_path / "election"
    path.write_bytes(data.draw(MANIFEST_FILES[kind]))
    try:
        manifest = load_manifest(path)
    except InputError as error:
        assert error.source and error.cause.isprintable()
    else:
        assert parse_manifest(manifest.file_bytes, "record") == manifest
        assert plain_totals(manifest, random_ballots(manifest, 3, 0))


@seeded
@given(bent(town_document()))
def test_any_manifest_in_a_record(data):
    with contextlib.suppress(InputError):
        assert parse_manifest(data, "record").file_bytes == data


@seeded
@given(mangled(b"24 May 2031 18:00:00 +02:00") | mangled(b"2031-05-24T18:00Z"))
def test_any_date(data):
    with contextlib.suppress(InputError):
        assert read_date(data.decode("latin-1"), "end").tzname() == "UTC"
