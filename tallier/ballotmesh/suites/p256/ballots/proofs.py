"""Checks that each selection holds 0 or 1, and that each contest adds up to its limit."""

from ballotmesh.groups.elements import SCALAR_BYTES, Element, split
from ballotmesh.groups.p256 import curve
from ballotmesh.suites.base.ballot import BallotError, place_of
from ballotmesh.suites.p256.ballots.model import Ballot, EncryptedContest, selection_challenge

_ORDER_BYTES = curve.ORDER.to_bytes(SCALAR_BYTES)
_BAD_POINT = "its ciphertext is not two points of the curve, other than infinity"


def require_proofs(key: Element, ballot: Ballot) -> None:
    """Raises BallotError."""
    for number, contest in enumerate(ballot.contests):
        _require_contest(key, ballot, number, contest)


def _require_contest(
    key: Element, ballot: Ballot, contest_number: int, contest: EncryptedContest
) -> None:
    description, ciphertexts = contest.description, contest.ciphertexts

    def fault(check: str, cause: str, number: int) -> BallotError:
        selection = (description.selections + description.placeholders)[number]
        return BallotError(check, cause, place_of(description.id, selection.id), ballot.id)

    for number, ciphertext in enumerate(ciphertexts):
        if curve.INFINITY in ciphertext:
            raise fault("group-membership", _BAD_POINT, number)
    try:
        commitments, total = curve.recommit(key, contest.selections)
    except curve.NotAPointError:
        valid = [all(map(curve.is_point, ciphertext)) for ciphertext in ciphertexts]
        raise fault("group-membership", _BAD_POINT, valid.index(False)) from None

    for number, selection in enumerate(contest.selections):
        scalars = split(selection[2 * curve.POINT_BYTES :], SCALAR_BYTES)
        stated = (int.from_bytes(scalars[0]) + int.from_bytes(scalars[2])) % curve.ORDER
        challenge = selection_challenge(ballot.hash, contest_number, number, commitments[number])
        if max(scalars) >= _ORDER_BYTES or stated != challenge:
            raise fault("selection-proof", "its proof of holding 0 or 1 is false", number)

    [expected] = curve.encrypt(key, [description.limit], [contest.nonce_sum])
    if contest.nonce_sum >= curve.ORDER or total != expected:
        cause = f"its selections and placeholders do not add up to {description.limit:,}"
        raise BallotError("limit-proof", cause, place_of(description.id), ballot.id)
