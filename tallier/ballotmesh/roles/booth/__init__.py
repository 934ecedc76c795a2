"""A voting booth. All of it runs without a screen; `kiosk` is the Textual view of it."""

from ballotmesh.roles.booth.stores import Admission, FileStore, FolderStore, open_store

__all__ = ["Admission", "FileStore", "FolderStore", "open_store"]
