"""Messages to and from the bytes that cross the mesh, with their Ed25519 signatures."""

from dataclasses import dataclass, field

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from google.protobuf.message import DecodeError

from ballotmesh.protocol.wire import ballotmesh_pb2 as pb
from ballotmesh.support.hashing import tagged_hash

WIRE_VERSION = 1


class Signer:
    def __init__(self, seed: bytes) -> None:
        self._key = Ed25519PrivateKey.from_private_bytes(seed)
        self.public_key = self._key.public_key().public_bytes_raw()

    def sign(self, digest: bytes) -> bytes:
        return self._key.sign(digest)


def signature_holds(signature: bytes, public_key: bytes, digest: bytes) -> bool:
    try:
        Ed25519PublicKey.from_public_bytes(public_key).verify(signature, digest)
    except (InvalidSignature, ValueError):
        return False
    return True


@dataclass(frozen=True)
class SignedMessage:
    """An opened envelope. Nothing in it is trusted until `signed_by` says so."""

    envelope: bytes = field(repr=False)
    message: pb.Message
    digest: bytes
    signature: bytes = field(repr=False)

    @property
    def kind(self) -> str:
        """The name of the message's body."""
        return self.message.WhichOneof("body") or ""

    def signed_by(self, public_key: bytes) -> bool:
        return signature_holds(self.signature, public_key, self.digest)

    def is_canonical(self) -> bool:
        """Honest boards write each message one way. Other ways may read differently elsewhere."""
        plain = pb.Message()
        plain.CopyFrom(self.message)
        plain.DiscardUnknownFields()
        return tagged_hash("message", plain.SerializeToString()) == self.digest


def seal(message: pb.Message, signer: Signer | None = None) -> bytes:
    """A hint or a USB command has no signer."""
    message.version = WIRE_VERSION
    data = message.SerializeToString()
    signature = signer.sign(tagged_hash("message", data)) if signer else b""
    return pb.Envelope(message=data, signature=signature).SerializeToString()


def open_envelope(data: bytes) -> SignedMessage | None:
    """None if it cannot be read, or is of another version."""
    try:
        envelope = pb.Envelope.FromString(data)
        message = pb.Message.FromString(envelope.message)
    except DecodeError:
        return None
    if message.version != WIRE_VERSION:
        return None
    return SignedMessage(
        data, message, tagged_hash("message", envelope.message), envelope.signature
    )
