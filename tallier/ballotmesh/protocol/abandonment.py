"""The officer's signed word that a poll is never counted, on which holders may destroy its key."""

from dataclasses import dataclass
from typing import Self

from ballotmesh.protocol.charter import Charter
from ballotmesh.protocol.panel import Panel
from ballotmesh.protocol.wire import Signer, signature_holds
from ballotmesh.support.documents import Document
from ballotmesh.support.errors import InputError
from ballotmesh.support.hashing import tagged_hash


@dataclass(frozen=True)
class Abandonment(Document):
    KIND = "abandonment"
    # The envelope of the poll's charter.
    charter: bytes
    signature: bytes

    @classmethod
    def sign(cls, charter: Charter, tallier: Signer) -> Self:
        return cls(charter.offer.envelope, tallier.sign(_digest(charter)))

    def charter_of(self, panel: Panel) -> Charter:
        """Raises InputError unless that panel's tallier has abandoned one of its polls."""
        charter = Charter.read(self.charter)
        panel.require_poll(charter)
        if not signature_holds(self.signature, panel.tallier_key, _digest(charter)):
            raise InputError("the panel's tallier did not sign that this poll is abandoned")
        return charter


def _digest(charter: Charter) -> bytes:
    return tagged_hash("abandonment", charter.digest)
