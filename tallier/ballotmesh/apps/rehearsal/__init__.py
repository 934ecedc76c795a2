"""Simulated boards, which are processes of this computer, for demonstrations and rehearsals."""

from ballotmesh.apps.rehearsal.mesh import HostMesh

__all__ = ["HostMesh"]
