"""A voter's phone, without a browser."""

from ballotmesh.apps.rehearsal.phone import Phone, Sealed, read_mailing

__all__ = ["Phone", "Sealed", "read_mailing"]
