"""Boards as processes on this computer, for demonstrations, rehearsals and tests."""

from ballotmesh.apps.rehearsal.mesh import HostMesh

__all__ = ["HostMesh"]
