"""Where the tests find the project's own files."""

from pathlib import Path

PROJECT = Path(__file__).parents[3]
RELEASES = PROJECT / "tallier/tests/system/compatibility"
