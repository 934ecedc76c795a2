"""The public files that leave the officer's computer before the count."""

import json
from pathlib import Path

from ballotmesh import limits
from ballotmesh.documents import (
    document_bytes,
    parse_document,
    to_base64,
    write_durably,
)
from ballotmesh.election.folder import Election
from ballotmesh.errors import InputError, reading
from ballotmesh.jsonfile import read_bytes
from ballotmesh.manifest import Manifest, parse_manifest
from ballotmesh.protocol import Certificate, Charter
from ballotmesh.protocol.certificate import CERTIFICATE_SHAPE
from ballotmesh.record import names
from ballotmesh.record.standard import documents

CHARTER_NAME = "charter.json"
PUBLIC_NAME = "public-election.json"
_MAX_BYTES = 2 * limits.MAX_MANIFEST_BYTES


def write_charter_file(election: Election) -> Path:
    """What each holder approves."""
    fields = {
        "charter": to_base64(election.charter.offer.envelope),
        "manifest": to_base64(election.manifest.file_bytes),
    }
    write_durably(election.folder / CHARTER_NAME, document_bytes("charter", fields))
    return election.folder / CHARTER_NAME


def read_charter_file(path: Path) -> tuple[Manifest, Charter]:
    shape = {"charter": bytes, "manifest": bytes}
    fields = parse_document(read_bytes(path, _MAX_BYTES), path, "charter", shape)
    with reading(path):
        charter = Charter.read(fields["charter"])
        return _manifest_of(charter, fields["manifest"], path), charter


def write_public_file(election: Election) -> Path:
    """All that a booth needs to encrypt ballots."""
    fields = election.certificate.to_fields() | {
        "manifest": to_base64(election.manifest.file_bytes)
    }
    write_durably(election.folder / PUBLIC_NAME, document_bytes("public election", fields))
    return election.folder / PUBLIC_NAME


def read_public_file(path: Path) -> tuple[Manifest, Certificate]:
    shape = {**CERTIFICATE_SHAPE, "manifest": bytes}
    fields = parse_document(read_bytes(path, _MAX_BYTES), path, "public election", shape)
    with reading(path):
        certificate = Certificate.from_fields(fields)
        return _manifest_of(certificate.charter, fields["manifest"], path), certificate


def write_device_files(election: Election, out: Path) -> list[Path]:
    """What booths and other makers' ElectionGuard devices need, in one folder."""
    certificate, manifest = election.certificate, election.manifest
    files = {PUBLIC_NAME: write_public_file(election).read_bytes()}
    if certificate.charter.terms.suite == "standard":
        keys = dict(documents.keys(certificate.context))
        files[names.MANIFEST] = manifest.file_bytes
        files |= {
            name: json.dumps(keys[name]).encode() for name in (names.CONTEXT, names.CONSTANTS)
        }
    for name, data in files.items():
        if (out / name).exists() and (out / name).read_bytes() != data:
            raise InputError("is there already, and is not this election's", out / name)
    out.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        write_durably(out / name, data)
    return [out / name for name in files]


def _manifest_of(charter: Charter, data: bytes, path: Path) -> Manifest:
    manifest = parse_manifest(data, path)
    charter.require_manifest(manifest)
    return manifest
