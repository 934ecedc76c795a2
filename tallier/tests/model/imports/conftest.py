import pytest
from helpers.manifest_documents import load_document, town_document

from ballotmesh.model.imports import read_rows
from ballotmesh.support.errors import InputError


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    return load_document(tmp_path_factory.mktemp("town"), town_document())


@pytest.fixture
def read(tmp_path, town):
    """The ballots in a file with this content."""

    def read(content, name="ballots.csv", manifest=town, **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return [row.ballot for row in read_rows(path, manifest, **options)]

    return read


@pytest.fixture
def refusal(tmp_path, read):
    """The place and the cause for which a file with this content is refused."""

    def refusal(content, name="ballots.csv", **options):
        with pytest.raises(InputError) as caught:
            read(content, name, **options)
        assert caught.value.source == str(tmp_path / name)
        return str(caught.value).removeprefix(f"{tmp_path / name}: ")

    return refusal
