"""The former name of `root_connection`, which the console still imports."""

from ballotmesh.roles.officer.root_connection import RootConnection

RootKeeper = RootConnection
