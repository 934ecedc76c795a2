"""The officer's console: a view of the election API, with no election logic of its own."""

from multiprocessing import resource_tracker
from pathlib import Path

from ballotmesh.apps.console.app import ConsoleApp
from ballotmesh.apps.console.desk import Desk
from ballotmesh.apps.rehearsal.practice import Practice

__all__ = ["ConsoleApp", "Desk", "run_console"]


def run_console(folder: Path, port: str | None, practice: Practice | None) -> int:
    """Returns the exit status."""
    # Worker processes need it, and it cannot start once Textual has taken over standard error.
    resource_tracker.ensure_running()
    with Desk(folder, port, practice) as desk:
        app = ConsoleApp(desk)
        app.run()
    return app.return_code or 0
