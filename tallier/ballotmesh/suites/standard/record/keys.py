"""Checks the group, the guardians' keys and the election's hashes."""

from collections.abc import Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from ballotmesh.groups.modp import group
from ballotmesh.model.manifest import Manifest
from ballotmesh.suites import Binding, Coefficient, Context
from ballotmesh.suites.base.problems import CheckError, Problem, noting
from ballotmesh.suites.base.record_format import Keys, RecordIndex
from ballotmesh.suites.base.record_names import MANIFEST
from ballotmesh.suites.base.record_source import RecordSource, read_file
from ballotmesh.suites.base.record_versions import other_version, version_of_prime
from ballotmesh.suites.standard.ballots.scheme import StandardScheme
from ballotmesh.suites.standard.fields import Fields
from ballotmesh.suites.standard.hashing import scalar_of
from ballotmesh.suites.standard.record import names
from ballotmesh.suites.standard.record.documents import CONSTANTS
from ballotmesh.suites.standard.record.files import fields_of
from ballotmesh.suites.standard.suite import STANDARD, base_hash, commitment_hash
from ballotmesh.support import limits
from ballotmesh.support.spelling import quote


class _Guardian(NamedTuple):
    number: int
    id: str
    coefficients: tuple[Coefficient, ...]


def guardian_named(guardian_id: str) -> str:
    return f"guardian {quote(guardian_id)}"


def check_constants(source: RecordSource) -> None:
    with fields_of(names.CONSTANTS, read_file(source, names.CONSTANTS)) as constants:
        version = version_of_prime(constants.raw("large_prime"))
        for key, number in CONSTANTS.items():
            if not version and constants.number(key, group.ELEMENT_BYTES) != number:
                raise CheckError("parameters", names.CONSTANTS, f"{key} is not the standard one")
    if version:
        raise other_version(version, source.path)


def check_keys(
    source: RecordSource, manifest: Manifest, index: RecordIndex, problems: list[Problem]
) -> Keys | None:
    """None, with at least one problem added, if the keys cannot be relied on."""
    stated_bytes = read_file(source, names.CONTEXT)
    with fields_of(names.CONTEXT, stated_bytes) as stated:
        count = stated.whole("number_of_guardians", 1, limits.MAX_GUARDIANS)
        quorum = stated.whole("quorum", 1, count)

    index.list_folder(source, names.GUARDIANS)
    files = [name for name, _ in islice(index.files(names.GUARDIANS), count + 1)]
    if len(files) != count:
        detail = f"there must be one file for each of the {count} guardians"
        raise CheckError("guardian-roster", names.GUARDIANS, detail)
    guardians = []
    for name in files:
        with noting(problems), fields_of(name, read_file(source, name)) as fields:
            guardians.append(_guardian(fields, quorum))
    if len(guardians) != count:
        return None
    guardians.sort()
    _check_roster(guardians)

    coefficients = tuple(guardian.coefficients for guardian in guardians)
    context = Context(STANDARD, b"", STANDARD.manifest_hash(manifest), coefficients)
    with fields_of(names.CONTEXT, stated_bytes) as stated:
        _check_context(stated, context)
    return Keys(StandardScheme(manifest, context), {entry.id: entry.number for entry in guardians})


def _guardian(fields: Fields, quorum: int) -> _Guardian:
    guardian_id, number = fields.text("guardian_id"), fields.whole("sequence_order")
    where = guardian_named(guardian_id)
    listed, proofs = fields.as_object("election_commitments"), fields.children("election_proofs")
    commitments = [listed.residue(index) for index in listed]
    if len(commitments) != quorum or len(proofs) != quorum:
        detail = f"it must have {quorum} commitments, the quorum, each with a proof"
        raise CheckError("guardian-key", where, detail)
    if fields.residue("election_public_key") != commitments[0]:
        raise CheckError("guardian-key", where, "its public key is not its first commitment")

    coefficients = []
    for index, (commitment, stated) in enumerate(zip(commitments, proofs, strict=True)):
        coefficient = Coefficient(commitment, stated.proof())
        if (
            stated.residue("public_key") != commitment
            or coefficient.proof.challenge != scalar_of(commitment, stated.residue("commitment"))
            or not STANDARD.coefficient_is_proven(coefficient, Binding(b"", number, index))
        ):
            raise CheckError("guardian-proof", where, f"the proof of commitment {index} is false")
        coefficients.append(coefficient)
    if any(group.product((one, group.GENERATOR)) == after for one, after in pairwise(commitments)):
        detail = "its coefficients are consecutive, as the library's test mode makes them"
        raise CheckError("guardian-key", where, detail)
    return _Guardian(number, guardian_id, tuple(coefficients))


def _check_roster(guardians: Sequence[_Guardian]) -> None:
    ids: set[str] = set()
    owners: dict[bytes, str] = {}
    for number, guardian in enumerate(guardians, 1):
        where = guardian_named(guardian.id)
        if guardian.number != number:
            detail = f"guardians must be numbered 1 to {len(guardians)}, each number once"
            raise CheckError("guardian-roster", where, detail)
        if guardian.id in ids:
            raise CheckError("guardian-roster", where, "two guardians have this id")
        ids.add(guardian.id)
        # A proof names nobody, so it can be copied along with its commitment.
        for commitment, _ in guardian.coefficients:
            if commitment in owners:
                detail = f"it repeats a commitment of {owners[commitment]}"
                raise CheckError("guardian-key", where, detail)
            owners[commitment] = where


def _check_context(stated: Fields, context: Context) -> None:
    if stated.digest("manifest_hash") != context.manifest_hash:
        detail = "it is not the manifest that the election's key was made for"
        raise CheckError("manifest-hash", MANIFEST, detail)
    if stated.residue("elgamal_public_key") != context.joint_key:
        detail = "the election's key is not the product of the guardians' keys"
        raise CheckError("joint-key", names.CONTEXT, detail)
    if context.joint_key == group.ONE:
        raise CheckError("joint-key", names.CONTEXT, "the election's key is 1, and hides nothing")
    for key, digest in (
        ("commitment_hash", commitment_hash(context.commitments)),
        (
            "crypto_base_hash",
            base_hash(context.manifest_hash, len(context.guardians), context.quorum),
        ),
        ("crypto_extended_base_hash", context.extended_hash),
    ):
        if stated.digest(key) != digest:
            raise CheckError("election-hash", names.CONTEXT, f"{key} is not the hash it must be")
