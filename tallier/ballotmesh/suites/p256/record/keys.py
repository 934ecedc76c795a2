"""The guardians' commitments, from which every key and hash of the election follows."""

from itertools import pairwise

from ballotmesh.model.manifest import Manifest
from ballotmesh.suites import Binding, Coefficient, Context
from ballotmesh.suites.base import record_names as names
from ballotmesh.suites.base.problems import CheckError, parsing
from ballotmesh.suites.p256.reader import Reader, header, number_bytes
from ballotmesh.suites.p256.suite import P256
from ballotmesh.support import limits
from ballotmesh.support.errors import InputError
from ballotmesh.support.hashing import DIGEST_BYTES

KEYS = "keys.bin"
_KIND = b"k"


def keys_bytes(context: Context) -> bytes:
    parts = [header(_KIND), context.charter_digest, context.manifest_hash]
    parts += number_bytes(len(context.guardians)), number_bytes(context.quorum)
    for row in context.coefficients:
        for commitment, proof in row:
            parts += commitment, *proof.to_wire()
    return b"".join(parts)


def checked_context(data: bytes, manifest: Manifest) -> Context:
    """Raises CheckError."""
    with parsing(KEYS):
        context = _read(data)
    if context.manifest_hash != P256.manifest_hash(manifest):
        detail = "it is not the manifest that the election's key was made for"
        raise CheckError("manifest-hash", names.MANIFEST, detail)
    owners: dict[bytes, str] = {}
    for guardian, row in enumerate(context.coefficients, 1):
        where = f"guardian {guardian}"
        for index, coefficient in enumerate(row):
            binding = Binding(context.charter_digest, guardian, index)
            if not P256.coefficient_is_proven(coefficient, binding):
                detail = f"the proof of commitment {index} is false"
                raise CheckError("guardian-proof", where, detail)
            if owner := owners.get(coefficient.commitment):
                raise CheckError("guardian-key", where, f"it repeats a commitment of {owner}")
            owners[coefficient.commitment] = where
        generator, pairs = P256.generator_power(1), pairwise(context.commitments[guardian - 1])
        if any(P256.product((one, generator)) == after for one, after in pairs):
            raise CheckError("guardian-key", where, "its coefficients are consecutive, not random")
    if context.joint_key == P256.identity:
        raise CheckError("joint-key", KEYS, "the election's key is infinity, and hides nothing")
    return context


def _read(data: bytes) -> Context:
    reader = Reader(data, _KIND)
    charter_digest, manifest_hash = reader.take(DIGEST_BYTES), reader.take(DIGEST_BYTES)
    guardians, quorum = reader.number(), reader.number()
    if not 1 <= quorum <= guardians <= limits.MAX_GUARDIANS:
        raise InputError(
            f"it must have 1 to {limits.MAX_GUARDIANS} guardians, and a quorum of them"
        )
    coefficients = tuple(
        tuple(Coefficient(reader.point(), reader.proof()) for _ in range(quorum))
        for _ in range(guardians)
    )
    reader.require_end()
    return Context(P256, charter_digest, manifest_hash, coefficients)
