"""A voting booth. All of it runs without a screen; `kiosk` is the Textual view of it."""

from ballotmesh.roles.booth.booth import Booth, Step
from ballotmesh.roles.booth.lock import ClerkLock
from ballotmesh.roles.booth.paper import BallotPaper
from ballotmesh.roles.booth.stores import Admission, BallotStore, FileStore, FolderStore, open_store

__all__ = [
    "Admission",
    "BallotPaper",
    "BallotStore",
    "Booth",
    "ClerkLock",
    "FileStore",
    "FolderStore",
    "Step",
    "open_store",
]
