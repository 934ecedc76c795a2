"""Checks the group, the guardians' keys and the election's hashes."""

from collections.abc import Sequence
from itertools import islice
from typing import Annotated, Any, NamedTuple

from msgspec import Meta, Struct, defstruct

from ballotmesh.model.manifest import Manifest
from ballotmesh.suites import Binding, Coefficient, Context, Proof
from ballotmesh.suites.base.problems import CheckError, Problem, noting
from ballotmesh.suites.base.record_checks import check_manifest_hash, refuse_weak_keys
from ballotmesh.suites.base.record_format import Keys, RecordIndex
from ballotmesh.suites.base.record_json import Unsigned, parse_file
from ballotmesh.suites.base.record_source import RecordSource, read_file
from ballotmesh.suites.base.record_versions import other_version, version_of_prime
from ballotmesh.suites.standard.ballots.scheme import StandardScheme
from ballotmesh.suites.standard.hashing import scalar_of
from ballotmesh.suites.standard.record import names
from ballotmesh.suites.standard.record.documents import CONSTANTS
from ballotmesh.suites.standard.suite import STANDARD, base_hash, commitment_hash
from ballotmesh.suites.standard.values import Residue, Scalar, WideHex
from ballotmesh.support import limits
from ballotmesh.support.spelling import quote

_Constants = defstruct("_Constants", [(key, WideHex) for key in CONSTANTS])
_Count = Annotated[int, Meta(ge=1, le=limits.MAX_GUARDIANS)]


class _Context(Struct):
    number_of_guardians: _Count
    quorum: _Count
    elgamal_public_key: Residue
    manifest_hash: Scalar
    commitment_hash: Scalar
    crypto_base_hash: Scalar
    crypto_extended_base_hash: Scalar


class _SchnorrProof(Struct):
    public_key: Residue
    commitment: Residue
    challenge: Scalar
    response: Scalar


class _GuardianFile(Struct):
    guardian_id: str
    sequence_order: Unsigned
    election_public_key: Residue
    election_commitments: list[Residue]
    election_proofs: list[_SchnorrProof]


class _Guardian(NamedTuple):
    number: int
    id: str
    coefficients: tuple[Coefficient, ...]


def guardian_named(guardian_id: str) -> str:
    return f"guardian {quote(guardian_id)}"


def check_constants(source: RecordSource) -> None:
    data = read_file(source, names.CONSTANTS)
    prime = parse_file(names.CONSTANTS, data, dict[str, Any]).get("large_prime")
    if version := version_of_prime(prime):
        raise other_version(version, source.path)
    stated = parse_file(names.CONSTANTS, data, _Constants)
    for key, number in CONSTANTS.items():
        if int(getattr(stated, key)) != number:
            raise CheckError("parameters", names.CONSTANTS, f"{key} is not the standard one")


def check_keys(
    source: RecordSource, manifest: Manifest, index: RecordIndex, problems: list[Problem]
) -> Keys | None:
    """None, with at least one problem added, if the keys cannot be relied on."""
    stated = parse_file(names.CONTEXT, read_file(source, names.CONTEXT), _Context)
    count = stated.number_of_guardians
    if stated.quorum > count:
        raise CheckError("format", f"{names.CONTEXT}, quorum", f"must be from 1 to {count}")

    index.list_folder(source, names.GUARDIANS)
    files = [name for name, _ in islice(index.files(names.GUARDIANS), count + 1)]
    if len(files) != count:
        detail = f"there must be one file for each of the {count} guardians"
        raise CheckError("guardian-roster", names.GUARDIANS, detail)
    guardians = []
    for name in files:
        with noting(problems):
            file = parse_file(name, read_file(source, name), _GuardianFile)
            guardians.append(_guardian(file, stated.quorum))
    if len(guardians) != count:
        return None
    guardians.sort()
    _check_roster(guardians)

    coefficients = tuple(guardian.coefficients for guardian in guardians)
    context = Context(STANDARD, b"", STANDARD.manifest_hash(manifest), coefficients)
    refuse_weak_keys(context, [guardian_named(entry.id) for entry in guardians], names.CONTEXT)
    _check_context(stated, context)
    return Keys(StandardScheme(manifest, context), {entry.id: entry.number for entry in guardians})


def _guardian(file: _GuardianFile, quorum: int) -> _Guardian:
    number, where = int(file.sequence_order), guardian_named(file.guardian_id)
    commitments, proofs = list(map(bytes, file.election_commitments)), file.election_proofs
    if len(commitments) != quorum or len(proofs) != quorum:
        detail = f"it must have {quorum} commitments, the quorum, each with a proof"
        raise CheckError("guardian-key", where, detail)
    if file.election_public_key != commitments[0]:
        raise CheckError("guardian-key", where, "its public key is not its first commitment")

    coefficients = []
    for index, (commitment, stated) in enumerate(zip(commitments, proofs, strict=True)):
        coefficient = Coefficient(commitment, Proof(int(stated.challenge), int(stated.response)))
        if (
            stated.public_key != commitment
            or coefficient.proof.challenge != scalar_of(commitment, stated.commitment)
            or not STANDARD.coefficient_is_proven(coefficient, Binding(b"", number, index))
        ):
            raise CheckError("guardian-proof", where, f"the proof of commitment {index} is false")
        coefficients.append(coefficient)
    return _Guardian(number, file.guardian_id, tuple(coefficients))


def _check_roster(guardians: Sequence[_Guardian]) -> None:
    ids: set[str] = set()
    for number, guardian in enumerate(guardians, 1):
        where = guardian_named(guardian.id)
        if guardian.number != number:
            detail = f"guardians must be numbered 1 to {len(guardians)}, each number once"
            raise CheckError("guardian-roster", where, detail)
        if guardian.id in ids:
            raise CheckError("guardian-roster", where, "two guardians have this id")
        ids.add(guardian.id)


def _check_context(stated: _Context, context: Context) -> None:
    check_manifest_hash(stated.manifest_hash, context.manifest_hash)
    if stated.elgamal_public_key != context.joint_key:
        detail = "the election's key is not the product of the guardians' keys"
        raise CheckError("joint-key", names.CONTEXT, detail)
    base = base_hash(context.manifest_hash, len(context.guardians), context.quorum)
    for key, digest in (
        ("commitment_hash", commitment_hash(context.commitments)),
        ("crypto_base_hash", base),
        ("crypto_extended_base_hash", context.extended_hash),
    ):
        if getattr(stated, key) != digest:
            raise CheckError("election-hash", names.CONTEXT, f"{key} is not the hash it must be")
