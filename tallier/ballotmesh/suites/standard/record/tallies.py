"""Checks the encrypted tally, and the weights of the guardians who decrypted it."""

from collections.abc import Iterator

from ballotmesh.model.manifest import Contest, Manifest, Selection
from ballotmesh.suites import EncryptedTally, lagrange_weights
from ballotmesh.suites.base.ballot import place_of
from ballotmesh.suites.base.problems import CheckError, Problem
from ballotmesh.suites.base.record_format import Keys
from ballotmesh.suites.base.record_source import RecordSource, read_file
from ballotmesh.suites.standard.fields import Fields
from ballotmesh.suites.standard.record import names
from ballotmesh.suites.standard.record.files import fields_of, members_by_id
from ballotmesh.suites.standard.record.keys import guardian_named
from ballotmesh.support.limits import KIB

# A share with its proof takes 4.5 KiB, and a ciphertext less.
_MAX_BYTES_FOR_EACH_SHARE = 12 * KIB


def max_tally_bytes(manifest: Manifest, guardians: int = 0) -> int:
    """For a tally or a decrypted ballot. Shares are most when half the guardians are missing."""
    parts = sum(1 + len(contest.selections) + contest.limit for contest in manifest.contests)
    return parts * (1 + guardians + guardians**2 // 4) * _MAX_BYTES_FOR_EACH_SHARE


def encrypted_tally_problems(source: RecordSource, tally: EncryptedTally) -> Iterator[Problem]:
    manifest, name = tally.manifest, names.ENCRYPTED_TALLY
    with fields_of(name, read_file(source, name, max_tally_bytes(manifest))) as fields:
        contests = members_by_id(fields, "contests", tally.sums)
        for contest in manifest.contests:
            _require_description(contests[contest.id], contest)
            ids = [selection.id for selection in contest.selections]
            selections = members_by_id(contests[contest.id], "selections", ids)
            for selection, total in zip(contest.selections, tally.sums[contest.id], strict=True):
                _require_description(selections[selection.id], selection)
                if selections[selection.id].child("ciphertext").pair() != total:
                    where = f"{name}, {place_of(contest.id, selection.id)}"
                    yield Problem("encrypted-tally", where, "it is not the sum of the cast ballots")


def _require_description(fields: Fields, description: Contest | Selection) -> None:
    if fields.scalar("description_hash") != description.description_hash:
        raise fields.error("description_hash", "is not the one in the manifest")


def check_coefficients(source: RecordSource, keys: Keys) -> tuple[int, ...]:
    """Returns the guardians who were present."""
    context, name = keys.scheme.context, names.COEFFICIENTS
    with fields_of(name, read_file(source, name)) as fields:
        listed = fields.child("coefficients")
        stated = {guardian_id: listed.scalar(guardian_id) for guardian_id in listed}
    numbers, by_order = keys.guardian_numbers, {str(n): n for n in context.guardians}
    # electionguard's graphical program keys them by sequence order, whatever the guardians' ids.
    if not stated.keys() <= numbers.keys() and stated.keys() <= by_order.keys():
        numbers = by_order
    if strangers := stated.keys() - numbers.keys():
        raise CheckError("lagrange", name, f"there is no {guardian_named(min(strangers))}")
    present = tuple(sorted(numbers[guardian_id] for guardian_id in stated))
    if len(present) < context.quorum:
        raise CheckError("lagrange", name, f"it names fewer guardians than {context.quorum}")
    weights = lagrange_weights(context.suite, present)
    for guardian_id, weight in stated.items():
        if weight != weights[numbers[guardian_id]]:
            where = f"{name}, {guardian_named(guardian_id)}"
            raise CheckError("lagrange", where, "its coefficient is wrong")
    return present
