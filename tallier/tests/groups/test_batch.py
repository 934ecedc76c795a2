"""The batch on bare equations, where a forger can make each defence the only one left."""

import random

import pytest
from helpers.forged_ballots import MEMBER, MEMBER_INVERSE, MINUS_ONE, ONE, OUTSIDER
from helpers.known_keys import SUITE

from ballotmesh.groups.modp import batch as batches
from ballotmesh.groups.modp.batch import Batch, suspects
from ballotmesh.groups.modp.group import power, product

pytestmark = pytest.mark.usefixtures("kernel")


def equation(secret, image_factor=ONE, commitment_factor=ONE):
    """commitment * image = g^(secret + 5)."""
    image = product((SUITE.generator_power(secret), image_factor))
    return product((SUITE.generator_power(5), commitment_factor)), image, secret + 5


def add(batch, item):
    commitment, image, response = item
    weight = batch.weigh(commitment)
    batch.add_image(image, weight)
    batch.add_member(MEMBER, weight * response)


def holds(equations):
    batch = Batch()
    for item in equations:
        add(batch, item)
    return batch.holds()


@pytest.fixture(scope="module")
def honest():
    return [equation(secret) for secret in range(1, 301)]


# Past 256 equations, the slices' Jacobi symbols stand in for those of the elements.
@pytest.fixture(params=[0, 300], ids=["alone", "in a crowd"])
def crowd(request, honest):
    return honest[: request.param]


def test_honest_equations_hold(crowd):
    assert holds(crowd)


@pytest.mark.parametrize("side", ["image_factor", "commitment_factor"])
@pytest.mark.parametrize("copies", [1, 2])
def test_negated_elements_fail_even_under_even_weights(crowd, side, copies, monkeypatch):
    rng = random.Random(0)
    monkeypatch.setattr(batches.secrets, "randbits", lambda bits: rng.getrandbits(bits) & ~1)
    assert not holds([*crowd, *[equation(7, **{side: MINUS_ONE})] * copies])


def test_a_true_equation_between_squares_outside_the_group_fails(crowd):
    assert not holds([*crowd, equation(7, OUTSIDER, power(OUTSIDER, -1))])


def test_errors_that_cancel_each_other_fail(crowd):
    assert not holds([equation(7, ONE, MEMBER), *crowd, equation(8, ONE, MEMBER_INVERSE)])


def test_narrowing_finds_just_the_culprits_for_a_small_factor_of_work(honest):
    culprits = {0: equation(1, MEMBER), 150: equation(2, MINUS_ONE), 299: equation(3, OUTSIDER)}
    items = [culprits.get(index, item) for index, item in enumerate(honest)]
    added = []

    def counting(batch, item):
        added.append(item)
        add(batch, item)

    assert list(suspects(items, counting)) == list(culprits.values())
    assert len(added) < 2.5 * len(items)
