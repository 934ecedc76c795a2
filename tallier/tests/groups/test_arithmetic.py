import random

import gmpy2
import pytest
from helpers.forged_ballots import MEMBER, MINUS_ONE, OUTSIDER, residue
from helpers.kernels import forget_kernel
from helpers.known_keys import SUITE

from ballotmesh.groups.kernel import KERNEL_VARIABLE, chosen_kernel, usable_kernels
from ballotmesh.groups.modp import group
from ballotmesh.groups.modp.constants import COFACTOR, G, P, Q
from ballotmesh.groups.modp.powers import FixedBase, power_product, products
from ballotmesh.suites import Suite
from ballotmesh.suites.standard.reference import electionguard as eg
from ballotmesh.support.electionguard_hash import hash_of
from ballotmesh.support.errors import InputError


def test_the_group_is_the_library_s():
    theirs = eg.constants.get_constants()
    assert (theirs.large_prime, theirs.small_prime) == (P, Q)
    assert (theirs.cofactor, theirs.generator) == (COFACTOR, G)


def test_the_squares_have_no_small_subgroup():
    """Batch verification is sound only because of this."""
    assert COFACTOR % 2 == 0
    assert gmpy2.is_prime(COFACTOR // 2, 2)
    assert gmpy2.is_prime(Q)


@pytest.mark.parametrize("number", [0, 1, 10, 256, 2**248 - 1, 2**4088 - 1, P - 1], ids=range(7))
def test_a_hash_drops_leading_zero_bytes_as_the_library_does(number):
    theirs = eg.hash.hash_elems(eg.group.ElementModP(number), 10, "Zoë", "")
    assert hash_of(number.to_bytes(512), 10, "Zoë", "") == int(theirs).to_bytes(32)


@pytest.mark.parametrize(
    "data",
    [b"", b"\x01", bytes(512), group.MODULUS, MINUS_ONE, OUTSIDER, (P + 1).to_bytes(512)],
    ids=["empty", "short", "zero", "p", "minus one", "a square", "p + 1"],
)
def test_what_is_not_in_the_group(data):
    assert not SUITE.is_element(data)


@pytest.mark.parametrize("uses", [0, 1_000, 10_000, 10**6])
def test_every_width_of_table_gives_the_right_powers(kernel, uses):
    table = FixedBase(MEMBER)
    table.expect(uses)
    exponents = [0, 1, Q - 1, 2**256 - 1, 2**255, random.Random(uses).getrandbits(256)]
    assert table.powers(exponents) == [group.power(MEMBER, exponent) for exponent in exponents]


@pytest.mark.parametrize(("count", "exponent_bytes"), [(0, 16), (1, 32), (7, 16), (300, 3)])
def test_a_product_of_powers_and_its_slices(kernel, count, exponent_bytes):
    rng = random.Random(count)
    bases = [residue(rng.choice([1, -1, rng.getrandbits(4096)])) for _ in range(count)]
    exponents = [rng.getrandbits(8 * exponent_bytes) for _ in range(count)]

    value, slices = power_product(bases, exponents, exponent_bytes)

    assert value == group.product(map(group.power, bases, exponents))
    for bit in range(8 * exponent_bytes):
        chosen = [base for base, power in zip(bases, exponents, strict=True) if power >> bit & 1]
        assert group.is_square(slices[bit]) == group.is_square(group.product(chosen))


@pytest.mark.parametrize("length", [1, 2, 5, 70])
def test_products_of_numbers_that_carry_in_every_limb(kernel, length):
    numbers = [P - 1, P - 2, 2**4095 - 1, 2**4095, P // 2, 1, 2**4096 - 2**3840 - 1]
    rng = random.Random(length)
    runs = [[residue(rng.choice(numbers)) for _ in range(length)] for _ in range(21)]
    assert products(runs) == list(map(group.product, runs))


def test_many_products_of_powers_are_those_made_one_by_one(kernel):
    rng = random.Random(0)
    bases = [SUITE.generator_power(rng.randrange(Q)) for _ in range(5)] + [group.ONE]
    exponents = [0, 1, -1, 16, 2**128 - 1, -(2**128), Q - 2, Q // 2, rng.randrange(Q)]
    lengths = [3, 1, 0, 3, 65, 1, *[3] * 9, 65]
    runs = [[(rng.choice(bases), rng.choice(exponents)) for _ in range(n)] for n in lengths]
    assert SUITE.power_products(runs) == Suite.power_products(SUITE, runs)
    assert SUITE.power_products([[(MEMBER, 0)]]) == [group.ONE]


def test_the_fastest_kernel_is_chosen_unless_another_is_named(kernel, monkeypatch):
    assert chosen_kernel() is kernel
    monkeypatch.delenv(KERNEL_VARIABLE)
    forget_kernel()
    assert chosen_kernel() is max(usable_kernels().values())
    monkeypatch.setenv(KERNEL_VARIABLE, "neon")
    forget_kernel()
    with pytest.raises(InputError, match=r"no kernel 'neon'; unset it, or give openssl"):
        chosen_kernel()


@pytest.mark.parametrize("most", [0, 1, 2, 3, 8, 9, 10])
def test_the_discrete_log_finds_every_count_up_to_its_bound_and_none_beyond(most):
    found = [SUITE.logarithm(SUITE.generator_power(count), most) for count in range(-1, 17)]
    assert found == [count if 0 <= count <= most else None for count in range(-1, 17)]


def test_the_discrete_log_of_a_city():
    assert SUITE.logarithm(SUITE.generator_power(999_999), 1_000_000) == 999_999
    assert SUITE.logarithm(SUITE.generator_power(2**100), 1_000_000) is None
