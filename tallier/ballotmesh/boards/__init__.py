"""Talking to boards: one over its own USB port, or all of a mesh through its root."""

from ballotmesh.boards.credentials import MeshCredentials
from ballotmesh.boards.mesh import LastStatus, Mesh
from ballotmesh.boards.usb import Board, RefusedError, only_port

__all__ = ["Board", "LastStatus", "Mesh", "MeshCredentials", "RefusedError", "only_port"]
