"""The checks of keys and counts that every format makes. Each raises CheckError."""

from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise

from ballotmesh.suites.base.context import Context
from ballotmesh.suites.base.decryption import Decryption, DecryptionError, Share, combine_shares
from ballotmesh.suites.base.problems import CheckError
from ballotmesh.suites.base.record_names import MANIFEST
from ballotmesh.suites.base.tally import Target


def check_manifest_hash(stated: bytes, found: bytes) -> None:
    if stated != found:
        detail = "it is not the manifest that the election's key was made for"
        raise CheckError("manifest-hash", MANIFEST, detail)


def refuse_weak_keys(context: Context, guardian_names: Sequence[str], keys_name: str) -> None:
    """For commitments whose proofs are true."""
    suite, generator = context.suite, context.suite.generator_power(1)
    owners: dict[bytes, str] = {}
    for where, commitments in zip(guardian_names, context.commitments, strict=True):
        # A standard proof names nobody, so it can be copied along with its commitment.
        for commitment in commitments:
            if owner := owners.get(commitment):
                raise CheckError("guardian-key", where, f"it repeats a commitment of {owner}")
            owners[commitment] = where
        if any(suite.product((one, generator)) == after for one, after in pairwise(commitments)):
            detail = "its coefficients are consecutive, as a test mode makes them"
            raise CheckError("guardian-key", where, detail)
    if context.joint_key == suite.identity:
        raise CheckError("joint-key", keys_name, "the guardians' keys cancel out, and hide nothing")


def check_count(
    context: Context,
    target: Target,
    count: int,
    shares: Iterable[Share],
    present: Collection[int],
    where: str,
) -> Decryption:
    """For shares whose proofs are true."""
    try:
        found = combine_shares(context, target.ciphertext, shares, present, target.most, count)
    except DecryptionError as error:
        raise CheckError("count", where, str(error)) from None
    if count != found.count:
        detail = f"it says {count:,}, but the shares decrypt to {found.count:,}"
        raise CheckError("count", where, detail)
    return found
