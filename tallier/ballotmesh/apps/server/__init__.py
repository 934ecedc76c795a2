"""The web server for remote voting. `page/` is what it serves, and runs in the voter's browser."""

from ballotmesh.apps.server.running import Server, Settings

__all__ = ["Server", "Settings"]
