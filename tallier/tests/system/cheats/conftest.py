import shutil
from contextlib import ExitStack

import pytest
from helpers.elections import Trial
from system.cheats.scenes import open_and_vote
from system.cheats.tap import Tap


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture(scope="session")
def voted_folder(tmp_path_factory):
    """Three honest boards, a live key that any two can use, and the votes Yes, No, Yes."""
    folder = tmp_path_factory.mktemp("voted")
    with Trial(folder, fewest_ballots=3, most_challenged=1) as trial:
        trial.approve_charter()
        trial.ceremony()
        open_and_vote(trial)
    return folder


@pytest.fixture
def start(stack, tmp_path, request):
    """Starts a Trial, with a Tap in `trial.taps` for each board in `tapped`."""

    def start(*, tapped=(), voted=False, parents=(0, 0, 0), name="trial", **terms):
        if voted:
            shutil.copytree(request.getfixturevalue("voted_folder"), tmp_path / name)
        taps = {number: stack.enter_context(Tap()) for number in tapped}
        mesh = {"parents": parents, "programs": {n: tap.program for n, tap in taps.items()}}
        trial = stack.enter_context(Trial(tmp_path / name, mesh=mesh, **terms))
        trial.taps = taps
        return trial

    return start


@pytest.fixture
def voted(start):
    return start(voted=True)
