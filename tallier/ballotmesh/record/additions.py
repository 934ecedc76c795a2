"""Ballotmesh's own files in a record: who made the key, and what the holders agreed to decrypt."""

from collections.abc import Iterable, Mapping
from typing import Any

from ballotmesh.ballots import BallotError, BallotScheme, EncryptedBallot
from ballotmesh.documents import document_bytes, parse_document, to_base64
from ballotmesh.errors import InputError
from ballotmesh.fingerprints import fingerprint_matches, fingerprint_text
from ballotmesh.limits import MIB
from ballotmesh.progress import Progress
from ballotmesh.protocol import Certificate, Request
from ballotmesh.protocol.certificate import CERTIFICATE_SHAPE
from ballotmesh.record import names
from ballotmesh.record.ledger import Ledger
from ballotmesh.record.report import Additions, BoxFacts, CheckError, ballot_named, parsing
from ballotmesh.record.roll_audit import audit_roll
from ballotmesh.record.source import RecordSource
from ballotmesh.shapes import Shape
from ballotmesh.wire.digests import NO_DIGEST

_CEREMONY, _NONCES, _APPROVALS, _BREAKS = "ceremony", "nonces", "approvals", "breaks"
_MAX_BYTES = 64 * MIB


def _name(kind: str) -> str:
    return names.extra(f"{kind}.json")


CEREMONY_NAME = _name(_CEREMONY)


def _file(kind: str, fields: Mapping[str, object]) -> tuple[str, bytes]:
    return f"{kind}.json", document_bytes(kind, fields)


def ceremony_file(certificate: Certificate) -> tuple[str, bytes]:
    return _file(_CEREMONY, certificate.to_fields())


def nonces_file(nonces: Mapping[str, bytes]) -> tuple[str, bytes]:
    rows = [{"ballot_id": ballot, "nonce": to_base64(nonce)} for ballot, nonce in nonces.items()]
    return _file(_NONCES, {"nonces": rows})


def approvals_file(signatures: Mapping[int, bytes]) -> tuple[str, bytes]:
    rows = [
        {"guardian": guardian, "signature": to_base64(signature)}
        for guardian, signature in sorted(signatures.items())
    ]
    return _file(_APPROVALS, {"approvals": rows})


def breaks_file(code_seeds: Iterable[bytes]) -> tuple[str, bytes]:
    return _file(_BREAKS, {"code_seeds": [to_base64(code_seed) for code_seed in code_seeds]})


def declared_breaks(source: RecordSource) -> frozenset[bytes]:
    """Where the officer admits that a chain of codes is broken."""
    if not source.has(_name(_BREAKS)):
        return frozenset()
    return frozenset(_read(source, _BREAKS, {"code_seeds": [bytes]})["code_seeds"])


def breaks_note(count: int) -> str:
    return (
        f"Breaks in the chains of ballot codes, declared by the officer: {count:,}. At each, "
        "ballots that a device made may have been left out of the count. Ask the officer why."
    )


def check_additions(
    source: RecordSource,
    scheme: BallotScheme,
    facts: BoxFacts,
    closed_box: bool,
    expect: str | None,
    ledger: Ledger,
    progress: Progress,
) -> Additions | None:
    """For a record that has passed ElectionGuard's own checks. Raises CheckError."""
    certificate = check_ceremony(source, scheme, expect)
    if certificate is None:
        return None
    charter = certificate.charter
    if facts.challenged > charter.terms.most_challenged:
        detail = f"the charter allows only {charter.terms.most_challenged:,} challenged ballots"
        raise CheckError("charter", names.SUBMITTED_BALLOTS, detail)
    nonces = _read_nonces(source)
    _check_nonces(nonces, scheme, facts)
    withheld_challenged = _count_opened(nonces, scheme, ledger)
    roll = audit_roll(source, scheme, certificate, ledger, progress)
    roll_digest = roll.digest if roll else NO_DIGEST
    request = Request(charter, facts.targets, facts.fingerprint, facts.cast, roll_digest)
    approvers = () if closed_box else _check_approvals(source, request)
    return Additions(certificate, request, approvers, roll, withheld_challenged)


def check_ceremony(
    source: RecordSource, scheme: BallotScheme, expect: str | None
) -> Certificate | None:
    """Raises CheckError."""
    if not source.has(_name(_CEREMONY)):
        if expect is not None:
            detail = "without the guardians' signatures, no fingerprint can be confirmed"
            raise CheckError("fingerprint", _name(_CEREMONY), detail)
        return None
    certificate = _check_certificate(source, scheme)
    if expect is not None and not fingerprint_matches(expect, certificate.key_fingerprint):
        key = fingerprint_text(certificate.key_fingerprint)
        detail = f"this is another election, whose key is {key}"
        raise CheckError("fingerprint", _name(_CEREMONY), detail)
    return certificate


def key_note(certificate: Certificate | None) -> str:
    if certificate is None:
        return "It has no charter and no guardians' signatures, so nothing shows whose key this is."
    key = fingerprint_text(certificate.key_fingerprint)
    return f"Every guardian signed the charter and the key {key}."


def additions_note(additions: Additions | None) -> str:
    note = key_note(additions.certificate if additions else None)
    if additions and additions.approvers:
        approvers = additions.certificate.charter.names(additions.approvers)
        note += f" The count was approved by {approvers}."
    return note


def _read(source: RecordSource, kind: str, shape: Mapping[str, Shape]) -> dict[str, Any]:
    if not source.has(_name(kind)):
        raise CheckError("format", _name(kind), "it is missing")
    with parsing(_name(kind)):
        return parse_document(source.read(_name(kind), _MAX_BYTES), _name(kind), kind, shape)


def _check_certificate(source: RecordSource, scheme: BallotScheme) -> Certificate:
    fields = _read(source, _CEREMONY, CERTIFICATE_SHAPE)
    try:
        # The record's own copies of the proofs have been checked.
        certificate = Certificate.from_fields(fields, check_proofs=False)
        certificate.charter.require_manifest(scheme.manifest)
    except InputError as error:
        raise CheckError("charter", _name(_CEREMONY), str(error)) from None
    if certificate.context.coefficients != scheme.context.coefficients:
        raise CheckError("charter", names.GUARDIANS, "the guardians signed other keys than these")
    # ElectionGuard's files name no charter.
    if scheme.context.charter_digest not in (b"", certificate.charter.digest):
        raise CheckError("charter", CEREMONY_NAME, "the keys were proved under another charter")
    return certificate


def _read_nonces(source: RecordSource) -> dict[str, bytes]:
    rows = _read(source, _NONCES, {"nonces": [{"ballot_id": str, "nonce": bytes}]})["nonces"]
    return {row["ballot_id"]: row["nonce"] for row in rows}


def _check_nonces(nonces: Mapping[str, bytes], scheme: BallotScheme, facts: BoxFacts) -> None:
    """Whoever has a ballot's nonce can read it already, so decrypting it gives nothing away."""
    for ballot in facts.challenged_ballots:
        _require_opens(scheme, ballot, nonces.get(ballot.id, b""))


def _count_opened(nonces: Mapping[str, bytes], scheme: BallotScheme, ledger: Ledger) -> int:
    """The withheld ballots that voters challenged, past the number that the boards decrypt."""
    opened = 0
    for ballot_id, nonce in nonces.items():
        if ballot := ledger.withheld_ballot(ballot_id):
            _require_opens(scheme, ballot, nonce)
            opened += 1
    return opened


def _require_opens(scheme: BallotScheme, ballot: EncryptedBallot, nonce: bytes) -> None:
    try:
        scheme.open(ballot, nonce)
    except BallotError:
        detail = "it has no nonce that opens it, so it may be a cast ballot relabelled"
        raise CheckError("challenged-nonce", ballot_named(ballot.id), detail) from None


def _check_approvals(source: RecordSource, request: Request) -> tuple[int, ...]:
    rows = _read(source, _APPROVALS, {"approvals": [{"guardian": int, "signature": bytes}]})
    approvers: set[int] = set()
    for row in rows["approvals"]:
        guardian, signature = row["guardian"], row["signature"]
        if guardian in approvers or not request.is_approved_by(guardian, signature):
            detail = "what it approved for decryption is not what this record holds"
            raise CheckError("approvals", f"guardian {guardian}", detail)
        approvers.add(guardian)
    if len(approvers) < request.charter.terms.quorum:
        raise CheckError("approvals", _name(_APPROVALS), "fewer than a quorum approved the count")
    return tuple(sorted(approvers))
