"""Finds the compiled programs and libraries that the package carries."""

from pathlib import Path

from ballotmesh.support.errors import BallotmeshError


def native_path(name: str) -> Path:
    path = Path(__file__).parents[1] / "_native" / name
    if not path.exists():
        raise BallotmeshError(f"{path} is missing: run `make setup`, or install Ballotmesh again")
    return path
