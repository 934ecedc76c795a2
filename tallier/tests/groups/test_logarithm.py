"""Finding a total on P-256."""

import random

import pytest

from ballotmesh.groups.p256 import curve, logarithm


def found(count, most):
    return logarithm.logarithm(curve.generator_multiples([count])[0], most)


@pytest.mark.parametrize("most", [0, 1, 2, 3, 7, 8, 9, 50, 199])
def test_every_count_up_to_the_bound_and_none_beyond(most):
    counts = range(-30, most + 30)
    assert [found(n, most) for n in counts] == [n if 0 <= n <= most else None for n in counts]


def test_wide_searches_with_a_table_that_has_stopped_growing(monkeypatch):
    monkeypatch.setattr(logarithm, "_MOST_BABY_STEPS", 1_000)
    most, stride, chance = 10**7, 2_001, random.Random(1)
    # Multiples of the stride take a giant step to infinity.
    counts = [0, most, 70 * stride, 999 * stride, 999 * stride + 1_000, 999 * stride + 1_001]
    for count in (*counts, *(chance.randrange(most) for _ in range(10))):
        assert found(count, most) == count
    assert found(most + 1, most) is found(2**100, most) is None
    assert len(logarithm._baby_steps(1_000)) == 1_001
