"""Checks that each selection holds 0 or 1, and that each contest adds up to its limit."""

from collections.abc import Sequence
from itertools import islice

from ballotmesh.groups.elements import SCALAR_BYTES, Element, split
from ballotmesh.groups.p256 import curve
from ballotmesh.suites.base.ballot import BallotError, place_of
from ballotmesh.suites.p256.ballots.model import Ballot, EncryptedContest, selection_challenge

_ORDER_BYTES = curve.ORDER.to_bytes(SCALAR_BYTES)
_BAD_POINT = "its ciphertext is not two points of the curve, other than infinity"


def proof_faults(key: Element, ballots: Sequence[Ballot]) -> list[BallotError | None]:
    """The first fault of each ballot, if it has one."""
    runs = [
        curve.ProvenBits(contest.selections, contest.description.limit, contest.nonce_sum)
        for ballot in ballots
        for contest in ballot.contests
    ]
    found = iter(curve.recommit(key, runs))
    return [_first_fault(ballot, list(islice(found, len(ballot.contests)))) for ballot in ballots]


def _first_fault(ballot: Ballot, found: list[curve.Recommitted | None]) -> BallotError | None:
    for number, contest in enumerate(ballot.contests):
        if fault := _contest_fault(ballot, number, contest, found[number]):
            return fault
    return None


def _contest_fault(
    ballot: Ballot, contest_number: int, contest: EncryptedContest, found: curve.Recommitted | None
) -> BallotError | None:
    description, ciphertexts = contest.description, contest.ciphertexts

    def fault(check: str, cause: str, number: int) -> BallotError:
        selection = (description.selections + description.placeholders)[number]
        return BallotError(check, cause, place_of(description.id, selection.id), ballot.id)

    for number, ciphertext in enumerate(ciphertexts):
        if curve.INFINITY in ciphertext:
            return fault("group-membership", _BAD_POINT, number)
    if found is None:
        valid = [all(map(curve.is_point, ciphertext)) for ciphertext in ciphertexts]
        return fault("group-membership", _BAD_POINT, valid.index(False))

    for number, selection in enumerate(contest.selections):
        scalars = split(selection[2 * curve.POINT_BYTES :], SCALAR_BYTES)
        stated = (int.from_bytes(scalars[0]) + int.from_bytes(scalars[2])) % curve.ORDER
        commitments = found.commitments[number]
        challenge = selection_challenge(ballot.hash, contest_number, number, commitments)
        if max(scalars) >= _ORDER_BYTES or stated != challenge:
            return fault("selection-proof", "its proof of holding 0 or 1 is false", number)

    if contest.nonce_sum >= curve.ORDER or not found.adds_up:
        cause = f"its selections and placeholders do not add up to {description.limit:,}"
        return BallotError("limit-proof", cause, place_of(description.id), ballot.id)
    return None
