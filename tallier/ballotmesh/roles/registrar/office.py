"""Every step that a registrar can take."""

from ballotmesh.roles.registrar.closings import Closings
from ballotmesh.roles.registrar.folder import DATABASE_NAME
from ballotmesh.roles.registrar.membership import LETTERS_NAME, LookalikeError, Membership

__all__ = ["DATABASE_NAME", "LETTERS_NAME", "LookalikeError", "Registrar"]


class Registrar(Membership, Closings):
    """Each step is one transaction, so commands in several terminals can share a folder."""
