import subprocess

import pytest
from helpers.societies import copied_society, keyed_trial

from ballotmesh.roles.officer.polling.box import BallotBox


@pytest.fixture(scope="session")
def keyed_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("keyed")
    with keyed_trial(folder):
        return folder


@pytest.fixture
def keyed(keyed_folder, tmp_path):
    """A live key, no roll yet, and no boards."""
    with copied_society(keyed_folder, tmp_path) as society:
        yield society


@pytest.fixture
def society(keyed):
    """Four members with their letters, and an open poll."""
    keyed.issue()
    BallotBox(keyed.election).open()
    return keyed


@pytest.fixture
def certificate(tmp_path):
    """For HTTPS on 127.0.0.1: the chain and its key."""
    chain, key = tmp_path / "chain.pem", tmp_path / "key.pem"
    making = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=x"
    options = "-addext", "subjectAltName=IP:127.0.0.1", "-out", chain, "-keyout", key
    subprocess.run([*making.split(), *options], check=True, capture_output=True)
    return chain, key
