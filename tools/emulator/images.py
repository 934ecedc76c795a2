"""Where `make emulator` leaves what it builds."""

from pathlib import Path

from ballotmesh.support.errors import BallotmeshError

HERE = Path(__file__).resolve().parent
RUN_IMAGE = HERE / "run-image"


def built(name: str) -> Path:
    path = HERE.parents[1] / "build" / name
    if not path.exists():
        raise BallotmeshError(f"{path} is missing: run `make emulator`")
    return path
