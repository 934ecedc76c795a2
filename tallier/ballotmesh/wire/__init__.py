"""The messages that boards and computers exchange, and the digests that they sign."""

from ballotmesh.wire import ballotmesh_pb2 as pb
from ballotmesh.wire.envelope import Letter, Signer, open_envelope, seal, signature_holds

__all__ = ["Letter", "Signer", "open_envelope", "pb", "seal", "signature_holds"]
