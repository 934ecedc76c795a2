"""Recognises records of other versions of ElectionGuard, which cannot be judged.

A manifest's `spec_version` is no guide. The sample of 1.91 says "1.0", and electionguard 1.4.0
writes whatever it was given, often "v0.95".
"""

from collections.abc import Callable
from pathlib import Path

from ballotmesh.support.errors import InputError

# Files that no record of 1.0 has.
_VERSION_OF_FILE = {
    "description.json": "0.95 or earlier",
    "electionConfig.json": "2.x",
    "election_config.json": "2.x",
    "election_parameters.json": "2.x",
    "public/election_parameters.json": "2.x",
}
# Since 1.9, the bits of ln 2 follow the large prime's 256 leading ones.
_LATER_PRIME_START = "F" * 64 + "B17217F7D1CF79AB"


def other_version(version: str, record: Path) -> InputError:
    return InputError(
        f"is a record of ElectionGuard {version}, and Ballotmesh verifies only version 1.0, as "
        "electionguard 1.4.0 writes it. Nothing was checked: use a verifier for that version.",
        record,
    )


def refuse_other_versions(has_file: Callable[[str], bool], record: Path) -> None:
    """For a record that lacks a file which ours all have."""
    for name, version in _VERSION_OF_FILE.items():
        if has_file(name):
            raise other_version(version, record)


def version_of_prime(prime: object) -> str | None:
    """None unless the constants' large prime is known to be another version's."""
    if type(prime) is int:
        return "0.95 or earlier"
    if type(prime) is str and prime.upper().lstrip("0").startswith(_LATER_PRIME_START):
        return "1.91 or 2.x"
    return None
