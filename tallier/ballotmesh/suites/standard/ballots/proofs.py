"""The equations of a ballot's proofs: many at once for speed, and one by one to name a fault.

A proof (a, b, c, v) that (pad, data) holds the count m says
    a * pad^c = g^v    and    b * data^c = key^v * g^(m c).
"""

from ballotmesh.groups.elements import Ciphertext, Element
from ballotmesh.groups.modp import group
from ballotmesh.groups.modp.batch import Batch
from ballotmesh.groups.modp.constants import Q
from ballotmesh.groups.modp.powers import fixed_base
from ballotmesh.suites.base.ballot import BallotError, place_of
from ballotmesh.suites.standard.ballots.model import Ballot, CountProof, EncryptedContest


def add_to_batch(key: Element, batch: Batch, ballot: Ballot) -> None:
    for contest in ballot.contests:
        _add_contest(key, batch, contest)


def _add_contest(key: Element, batch: Batch, contest: EncryptedContest) -> None:
    def add_proof(count: int, count_proof: CountProof) -> tuple[int, int]:
        """Returns the exponents that the ciphertext's pad and data get from this proof."""
        (a, b), (challenge, response) = count_proof
        pad_weight, data_weight = batch.weigh(a), batch.weigh(b)
        batch.add_member(group.GENERATOR, pad_weight * response + data_weight * count * challenge)
        batch.add_member(key, data_weight * response)
        return pad_weight * challenge, data_weight * challenge

    # The total is the product of the selections, so its exponents go to each of them.
    total_pad, total_data = add_proof(contest.description.limit, contest.limit_proof)
    for selection in contest.selections:
        # The two challenges add up to a hash, so they are not both zero.
        zero_pad, zero_data = add_proof(0, selection.branches[0])
        one_pad, one_data = add_proof(1, selection.branches[1])
        batch.add_image(selection.ciphertext.pad, zero_pad + one_pad + total_pad)
        batch.add_image(selection.ciphertext.data, zero_data + one_data + total_data)


def first_fault(key: Element, ballot: Ballot) -> BallotError | None:
    """The plain check, with no randomness. Commitments that satisfy it are in the group."""
    for contest in ballot.contests:
        for selection in contest.selections:
            place = place_of(contest.description.id, selection.description.id)
            if not all(map(group.is_member, selection.ciphertext)):
                cause = "the ciphertext is not in the group"
                return BallotError("group-membership", cause, place, ballot.id)
            for count, branch in enumerate(selection.branches):
                if not _holds(key, selection.ciphertext, count, branch):
                    cause = "the proof that it holds 0 or 1 is false"
                    return BallotError("selection-proof", cause, place, ballot.id)
        limit = contest.description.limit
        if not _holds(key, contest.total, limit, contest.limit_proof):
            cause = f"the proof that it has no more marks than {limit} is false"
            return BallotError("limit-proof", cause, place_of(contest.description.id), ballot.id)
    return None


def _holds(key: Element, ciphertext: Ciphertext, count: int, count_proof: CountProof) -> bool:
    (a, b), (challenge, response) = count_proof
    g_response, g_count = fixed_base(group.GENERATOR).powers([response, count * challenge % Q])
    [key_response] = fixed_base(key).powers([response])
    pad_side = group.product((a, group.power(ciphertext.pad, challenge)))
    data_side = group.product((b, group.power(ciphertext.data, challenge)))
    return pad_side == g_response and data_side == group.product((key_response, g_count))
