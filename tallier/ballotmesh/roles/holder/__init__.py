"""A holder's steps, on a computer that the officer does not control."""

from ballotmesh.roles.holder.audit import audit_box
from ballotmesh.roles.holder.wording import describe_audit, describe_charter

__all__ = ["audit_box", "describe_audit", "describe_charter"]
