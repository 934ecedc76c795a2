"""Sends the officer's public files to holders' computers, through the mesh and their boards."""

from ballotmesh.roles.officer.courier.sending import Courier, Delivery

__all__ = ["Courier", "Delivery"]
