"""The officer's console: a view of the election API, with no election logic of its own."""

from multiprocessing import resource_tracker
from pathlib import Path

from ballotmesh.apps.console.backend import Backend
from ballotmesh.apps.console.election_app import ElectionApp
from ballotmesh.apps.rehearsal.interactive import Rehearsal

__all__ = ["Backend", "ElectionApp", "run_console"]


def run_console(folder: Path, port: str | None, rehearsal: Rehearsal | None) -> int:
    """Returns the exit status."""
    # Worker processes need it, and it cannot start once Textual has taken over standard error.
    resource_tracker.ensure_running()
    with Backend(folder, port, rehearsal) as backend:
        app = ElectionApp(backend)
        app.run()
    return app.return_code or 0
