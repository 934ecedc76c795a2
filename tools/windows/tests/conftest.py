import shutil
import subprocess
import sys
from importlib.metadata import version

import pytest
from tools.windows.tests.wine import ENVIRONMENT, PREFIX, PROJECT, PYTHON, Computer


@pytest.fixture(scope="session", autouse=True)
def installed(tmp_path_factory):
    """Wine stays up, since it forgets our COM ports when it starts."""
    quietly = {"env": ENVIRONMENT, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    subprocess.run(["wineserver", "--persistent"], check=False, **quietly)
    subprocess.run(["wineboot"], check=True, **quietly)
    [wheel] = (PROJECT / "build/wheels").glob("*win_amd64.whl")
    computer, pip = Computer(tmp_path_factory.mktemp("pip")), (PYTHON, "-m", "pip")
    # esptool comes as source, and building it takes CopyFile2, which Wine 8 lacks.
    building = "pip", "wheel", "--quiet", "--no-deps", f"esptool=={version('esptool')}"
    subprocess.run([sys.executable, "-m", *building], cwd=computer.folder, check=True)
    # Under Wine 8, pip finds no files to uninstall, and would leave an earlier run's wheel.
    for folder in PREFIX.glob("drive_c/Python/Lib/site-packages/ballotmesh*"):
        shutil.rmtree(folder)
    try:
        computer.run(*pip, "install", "--no-compile", "--find-links", ".", f"Z:{wheel}", "pytest")
        yield
    finally:
        subprocess.run(["wineserver", "--kill"], check=False, **quietly)


@pytest.fixture
def computer(tmp_path):
    """Its folder has a space, and letters that the code page lacks."""
    return Computer(tmp_path / "Łucja 会")
