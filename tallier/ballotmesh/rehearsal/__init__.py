"""Boards as processes on this computer, for demonstrations, rehearsals and tests."""

from ballotmesh.rehearsal.mesh import HostMesh

__all__ = ["HostMesh"]
