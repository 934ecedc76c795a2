"""Checks the encrypted tally, and the weights of the guardians who decrypted it."""

from collections.abc import Collection, Iterator, Mapping

from msgspec import Struct

from ballotmesh.model.manifest import Contest, Manifest, Selection
from ballotmesh.suites import EncryptedTally, lagrange_weights
from ballotmesh.suites.base.ballot import place_of
from ballotmesh.suites.base.problems import CheckError, Problem
from ballotmesh.suites.base.record_format import Keys
from ballotmesh.suites.base.record_json import parse_file
from ballotmesh.suites.base.record_source import RecordSource, read_file
from ballotmesh.suites.standard.record import names
from ballotmesh.suites.standard.record.keys import guardian_named
from ballotmesh.suites.standard.values import Described, Named, Pair, Scalar
from ballotmesh.support.limits import KIB
from ballotmesh.support.spelling import quote

# A share with its proof takes 4.5 KiB, and a ciphertext less.
_MAX_BYTES_FOR_EACH_SHARE = 12 * KIB


class _Selection(Described):
    ciphertext: Pair


class _Contest(Described):
    selections: dict[str, _Selection]


class _EncryptedTally(Struct):
    contests: dict[str, _Contest]


class _Coefficients(Struct):
    coefficients: dict[str, Scalar]


def max_tally_bytes(manifest: Manifest, guardians: int = 0) -> int:
    """For a tally or a decrypted ballot. Shares are most when half the guardians are missing."""
    parts = sum(1 + len(contest.selections) + contest.limit for contest in manifest.contests)
    return parts * (1 + guardians + guardians**2 // 4) * _MAX_BYTES_FOR_EACH_SHARE


def encrypted_tally_problems(source: RecordSource, tally: EncryptedTally) -> Iterator[Problem]:
    manifest, name = tally.manifest, names.ENCRYPTED_TALLY
    data = read_file(source, name, max_tally_bytes(manifest))
    contests = parse_file(name, data, _EncryptedTally).contests
    require_ids(contests, f"{name}, contests", tally.sums)
    for contest in manifest.contests:
        place, selections = f"{name}, contests.{contest.id}", contests[contest.id].selections
        _require_description(contests[contest.id], place, contest)
        require_ids(selections, f"{place}.selections", [entry.id for entry in contest.selections])
        for selection, total in zip(contest.selections, tally.sums[contest.id], strict=True):
            stated = selections[selection.id]
            _require_description(stated, f"{place}.selections.{selection.id}", selection)
            if stated.ciphertext.pair != total:
                where = f"{name}, {place_of(contest.id, selection.id)}"
                yield Problem("encrypted-tally", where, "it is not the sum of the cast ballots")


def require_ids(
    members: Mapping[str, Named],
    where: str,
    required: Collection[str],
    optional: Collection[str] = (),
) -> None:
    """The contests or the selections of a tally must be just those of the manifest."""
    for object_id in required:
        if object_id not in members:
            raise CheckError("format", where, f"{quote(object_id)} is missing")
    allowed = {*required, *optional}
    for object_id, member in members.items():
        if object_id not in allowed or member.object_id != object_id:
            raise CheckError("format", where, f"{quote(object_id)} does not belong here")


def _require_description(stated: Described, place: str, description: Contest | Selection) -> None:
    if int(stated.description_hash) != description.description_hash:
        raise CheckError("format", f"{place}.description_hash", "is not the one in the manifest")


def check_coefficients(source: RecordSource, keys: Keys) -> tuple[int, ...]:
    """Returns the guardians who were present."""
    context, name = keys.scheme.context, names.COEFFICIENTS
    stated = parse_file(name, read_file(source, name), _Coefficients).coefficients
    numbers, by_order = keys.guardian_numbers, {str(n): n for n in context.guardians}
    # electionguard's graphical program keys them by sequence order, whatever the guardians' ids.
    if not stated.keys() <= numbers.keys() and stated.keys() <= by_order.keys():
        numbers = by_order
    if unknown := stated.keys() - numbers.keys():
        raise CheckError("lagrange", name, f"there is no {guardian_named(min(unknown))}")
    present = tuple(sorted(numbers[guardian_id] for guardian_id in stated))
    if len(present) < context.quorum:
        raise CheckError("lagrange", name, f"it names fewer guardians than {context.quorum}")
    weights = lagrange_weights(context.suite, present)
    for guardian_id, weight in stated.items():
        if int(weight) != weights[numbers[guardian_id]]:
            where = f"{name}, {guardian_named(guardian_id)}"
            raise CheckError("lagrange", where, "its coefficient is wrong")
    return present
