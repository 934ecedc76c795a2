"""Ballotmesh as a user gets it: in a clean environment, away from the checkout.

`make test-long` installs a wheel. `make test-install-git` installs the last commit by its URL.
"""

import json
import os
import subprocess
import sys
import venv
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from tools.bench.serve.electorate import open_election

from ballotmesh.apps.server.app import page_files

PROJECT = Path(__file__).resolve().parents[3]
pytestmark = pytest.mark.long


def run(*command, cwd):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def requirement(folder):
    if os.environ.get("INSTALL_FROM") == "git":
        return f"git+{PROJECT.as_uri()}"
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", folder, PROJECT, cwd=folder)
    [wheel] = folder.glob("*.whl")
    return wheel


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    venv.create(folder / "venv")
    pip = sys.executable, "-m", "pip", "--python", folder / "venv/bin/python"
    run(*pip, "install", "--no-compile", requirement(folder), cwd=folder)
    return folder / "venv/bin/ballotmesh"


def test_an_installed_copy_runs_an_election(installed, tmp_path):
    arguments = "--voters", "3", "--guardians", "3", "--missing", "2", "--out", "record", "--json"
    demo = json.loads(run(installed, "demo", *arguments, cwd=tmp_path))
    verified = json.loads(run(installed, "verify", "record", "--json", cwd=tmp_path))
    assert (demo["cast"], demo["missing"]) == (3, [2])
    assert verified["totals"] == demo["totals"]


def test_an_installed_copy_serves_the_voting_page(installed, tmp_path):
    open_election(tmp_path, 1)
    command = installed, "serve", "election", "--port", "0", "--json"
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as server:
        try:
            address = urlsplit(json.loads(server.stdout.readline())["url"]).netloc
            for file in page_files():
                with closing(HTTPConnection(address)) as connection:
                    connection.request("GET", f"/{file.route}")
                    assert connection.getresponse().read() == file.content
        finally:
            server.terminate()
    assert server.returncode == 0
