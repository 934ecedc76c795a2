"""Who may vote, and which of their ballots counts. docs/remote-formats.md has every format."""

from ballotmesh.roll.book import Credential, RollBook, RollFacts
from ballotmesh.roll.claims import Claim, Receipt
from ballotmesh.roll.entries import Amendment, Change

__all__ = ["Amendment", "Change", "Claim", "Credential", "Receipt", "RollBook", "RollFacts"]
