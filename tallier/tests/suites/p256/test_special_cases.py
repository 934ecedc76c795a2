"""A voter can steer a proof's sums to infinity, where a kernel's lanes give no answer."""

import pytest
from helpers.p256_forger import Forger, N

from ballotmesh.groups.p256 import curve
from ballotmesh.suites import BallotError
from ballotmesh.suites.p256.ballots.encoding import write_ballot
from ballotmesh.suites.p256.ballots.model import selection_challenge


class SteeringForger(Forger):
    """The pad's commitment of each branch 0 is infinity. It hashes `guess`, or else the truth."""

    def __init__(self, guess=None):
        super().__init__()
        self.guess = guess

    def _proof(self, own_hash, at, vote, nonce, feigned):
        claimed, feigned, blind = int(vote > 0), self.scalar(), self.scalar()
        offsets = [0 if j == claimed else (j - vote) * feigned for j in (0, 1)]
        zero, one = curve.encrypt(self.context.joint_key, offsets, [0, blind])
        assert zero.pad == curve.INFINITY
        challenges = [feigned, feigned]
        hashed = self.guess or b"".join([*zero, *one])
        challenges[claimed] = (selection_challenge(own_hash, 0, at, hashed) - feigned) % N
        c0, c1 = challenges
        return curve.pack_scalars([c0, c0 * nonce, c1, blind + c1 * nonce])

    def verdict(self, votes):
        self.add("steered", votes)
        return self.scheme.check([write_ballot(self.ballots[-1], self.context)])[0]


def test_a_true_proof_through_infinity_is_accepted(kernel):
    assert not isinstance(SteeringForger().verdict((1, 0, 0)), BallotError)


@pytest.mark.parametrize("first_byte", [0, 2])
def test_what_the_lanes_leave_behind_proves_nothing(kernel, first_byte):
    leftovers = (bytes([first_byte]) + bytes(32)) * 4
    assert SteeringForger(leftovers).verdict((2, -1, 0)).check == "selection-proof"
