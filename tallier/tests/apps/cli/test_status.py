import subprocess
import sys

from helpers.elections import Trial

from ballotmesh.apps.cli import main
from ballotmesh.protocol.spoken import spoken

HEAVY = (
    "ballotmesh.boards",
    "ballotmesh.model.imports",
    "ballotmesh.record.verifier",
    "ballotmesh.record.writer",
    "electionguard",
    "jinja2",
    "multiprocessing",
    "openpyxl",
    "segno",
    "serial",
    "starlette",
    "textual",
)


def heavy_modules_of_status(folder):
    script = "import sys; from ballotmesh.apps.cli import main; main(); print(*sys.modules)"
    command = sys.executable, "-c", script, "status", folder
    *shown, loaded = subprocess.check_output(command, text=True).splitlines()
    assert shown[-1].startswith("Next: ")
    return set(HEAVY) & set(loaded.split())


def test_status_loads_no_heavy_module_and_stretches_no_words(tmp_path):
    with Trial(tmp_path, 1, 1) as trial:
        assert heavy_modules_of_status(trial.election.folder) == set()
        trial.open().cast(0)
        assert heavy_modules_of_status(trial.election.folder) == set()
        spoken.cache_clear()
        assert main(["status", str(trial.election.folder)]) == 0
        assert spoken.cache_info().misses == 0
