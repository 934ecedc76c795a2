"""The former name of `roll_import`, which the views still import."""

from ballotmesh.roles.officer.polling.roll_import import take_roll_file

__all__ = ["take_roll_file"]
