"""The messages that boards and computers exchange, and the digests that they sign."""

from ballotmesh.protocol.wire import ballotmesh_pb2 as pb
from ballotmesh.protocol.wire.envelope import (
    SignedMessage,
    Signer,
    open_envelope,
    seal,
    signature_holds,
)

__all__ = ["SignedMessage", "Signer", "open_envelope", "pb", "seal", "signature_holds"]
