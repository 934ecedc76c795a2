"""The roll's tables, in the registrar's, the election's and the verifier's databases."""

from ballotmesh.store.roll.book import RollBook
from ballotmesh.store.roll.chain import RollChain
from ballotmesh.store.roll.tables import ROLL_TABLES

__all__ = ["ROLL_TABLES", "RollBook", "RollChain"]
