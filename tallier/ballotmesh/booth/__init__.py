"""A voting booth. All of it runs without a screen; `kiosk` is the Textual view of it."""

from ballotmesh.booth.booth import Booth, Step
from ballotmesh.booth.lock import ClerkLock
from ballotmesh.booth.paper import BallotPaper
from ballotmesh.booth.stores import Admission, BallotStore, FileStore, FolderStore, open_store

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
