import gc
from contextlib import ExitStack

import pytest
from helpers.browsers.engines import ENGINES, PATIENCE_S
from helpers.browsers.printer import Printer
from helpers.elections import Trial
from helpers.handsets import Handset
from helpers.kernels import kernel  # noqa: F401
from helpers.manifest_documents import load_document, town_document

from ballotmesh.roles.officer.backup import back_up, restore
from ballotmesh.roles.officer.election import Election


def pytest_addoption(parser):
    parser.addoption("--engine", choices=ENGINES, default="chromium", help="the browser to test in")
    parser.addoption(
        "--patience", type=float, default=PATIENCE_S, help="seconds before a wait for a page fails"
    )


def pytest_itemcollected(item):
    if "browser" in item.fixturenames:
        item.add_marker("browser")
    if "printer" in item.fixturenames:
        item.add_marker(pytest.mark.chromium_only("it prints through Chromium's own protocol"))
    if item.config.getoption("engine", "chromium") != "chromium":
        for mark in item.iter_markers("chromium_only"):
            item.add_marker(pytest.mark.skip(reason=mark.args[0]))


def pytest_collection_finish():
    """Every full collection would otherwise walk all the tests and all that they import."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session")
def browser(pytestconfig, tmp_path_factory):
    engine = ENGINES[pytestconfig.getoption("engine", "chromium")]
    patience_s = pytestconfig.getoption("patience", PATIENCE_S)
    with engine(tmp_path_factory.mktemp("browser"), patience_s) as browser:
        yield browser


@pytest.fixture
def handset(browser):
    """Makes another phone, and opens that address on it."""
    with ExitStack() as phones:

        def make(url=None):
            phone = phones.enter_context(Handset(browser))
            return phone.open(url) if url else phone

        yield make


@pytest.fixture(scope="module")
def shared_handset(browser):
    """For a module whose tests each sign in another member."""
    with Handset(browser) as phone:
        yield phone


@pytest.fixture
def printer(browser):
    with Printer(browser) as tab:
        yield tab


@pytest.fixture(scope="session")
def town_backup(tmp_path_factory):
    folder = tmp_path_factory.mktemp("town")
    with Trial(folder, 1, 1, manifest=load_document(folder, town_document())) as trial:
        back_up(trial.open().election, folder / "backup")
    return folder / "backup"


@pytest.fixture
def town(town_backup, tmp_path):
    """The town's election, with two styles of ballot, an open poll, an empty box and no boards."""
    restore(town_backup, tmp_path / "town")
    with Election(tmp_path / "town") as election:
        yield election
