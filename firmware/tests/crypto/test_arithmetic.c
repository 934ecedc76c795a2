/* Our arithmetic against wolfCrypt's, on operands chosen to make carries run. It is built for
 * 64-bit words, and again as the boards have it. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include "crypto/scalar.h"
#include "fixture.h"
#include "wolfcrypt_suite.h"

#define SIZE BM_ELEMENT_MAX_SIZE

static fixture ours;
static fixture theirs;
static mp_int prime;

static int start(void **state) {
    (void)state;
    bool passed = fixture_start(&ours, BM_SUITE_STANDARD, NULL).passed &&
                  fixture_start(&theirs, BM_SUITE_STANDARD, NULL).passed;
    use_wolfcrypt_suite(&theirs.crypto);
    load_residue(&prime, &bm_standard_group.prime);
    return passed ? 0 : -1;
}

/* Runs of zeros, of ones and of noise; the first two cases are all zeros and all ones. */
static void awkward_bytes(uint8_t *out, size_t size, uint32_t number) {
    uint8_t kinds[SIZE];
    const size_t run = (size_t)1 << (number % 9);
    fixture_bytes(out, size, "noise", number);
    fixture_bytes(kinds, size, "kinds", number);
    for (size_t i = 0; i < size; i++) {
        uint32_t kind = number < 2 ? number : kinds[i / run] % (2 + number % 2);
        out[i] = kind == 0 ? 0 : kind == 1 ? 0xFF : out[i];
    }
}

/* Every fifth is just under p, for the largest products there are. */
static void awkward_residue(bm_residue *out, mp_int *copy, uint32_t number) {
    uint8_t bytes[SIZE];
    awkward_bytes(bytes, SIZE, number);
    load_bytes(copy, bytes, SIZE);
    if (number % 5 == 4) {
        load_bytes(copy, bytes, SIZE - 34);
        assert_int_equal(mp_sub(&prime, copy, copy), MP_OKAY);
    }
    if (mp_cmp(copy, &prime) != MP_LT) {
        assert_int_equal(mp_sub_d(&prime, 1 + number % 3, copy), MP_OKAY);
    }
    store_residue(out, copy);
}

static void products_and_squares_agree(void **state) {
    (void)state;
    bm_modp *modp = &ours.crypto.group.modp.modp;
    bm_modp_begin(modp, &bm_standard_group, &ours.crypto.hooks);
    for (uint32_t i = 0; i < 2000; i++) {
        bm_residue a, b, expected;
        mp_int x, y;
        awkward_residue(&a, &x, i / 2);
        awkward_residue(&b, &y, i % 2 == 0 ? i / 2 : i * 7 % 1000);
        assert_int_equal(mp_mulmod(&x, &y, &prime, &x), MP_OKAY);
        store_residue(&expected, &x);

        bm_modp_multiply(modp, &a, &a, i % 2 == 0 ? &a : &b);
        bm_modp_to_montgomery(modp, &a);
        assert_memory_equal(a.words, expected.words, SIZE);
    }
    bm_modp_end(modp);
}

static void expect_scalar(const uint8_t *got, mp_int *unreduced) {
    uint8_t expected[BM_SCALAR_SIZE];
    mp_int order;
    bm_scalar_order(expected);
    load_bytes(&order, expected, sizeof expected);
    assert_int_equal(mp_mod(unreduced, &order, unreduced), MP_OKAY);
    assert_int_equal(mp_to_unsigned_bin_len(unreduced, expected, sizeof expected), MP_OKAY);
    assert_memory_equal(got, expected, sizeof expected);
}

/* Small numbers and those around q come first, since only they reach the last folds. */
static void awkward_scalar(uint8_t *out, mp_int *copy, uint32_t number) {
    static const uint8_t last_bytes[] = {0, 1, 0x42, 0x43, 0x44, 0xBD, 0xFF};
    awkward_bytes(out, BM_SCALAR_SIZE, number < 14 ? number % 2 : number);
    if (number < 14) {
        out[BM_SCALAR_SIZE - 1] = last_bytes[number / 2];
    }
    load_bytes(copy, out, BM_SCALAR_SIZE);
}

static void scalars_agree(void **state) {
    (void)state;
    static const uint8_t zero[BM_SCALAR_SIZE];
    static const uint8_t one[BM_SCALAR_SIZE] = {[BM_SCALAR_SIZE - 1] = 1};
    enum {
        CASES = 22
    };
    for (uint32_t i = 0; i < CASES * CASES * CASES; i++) {
        uint8_t a[BM_SCALAR_SIZE], b[BM_SCALAR_SIZE], c[BM_SCALAR_SIZE];
        mp_int x, y, z;
        awkward_scalar(a, &x, i % CASES);
        awkward_scalar(b, &y, i / CASES % CASES);
        awkward_scalar(c, &z, i / CASES / CASES);
        assert_int_equal(mp_mul(&x, &y, &x), MP_OKAY);
        assert_int_equal(mp_add(&x, &z, &x), MP_OKAY);
        bm_scalar_multiply_add(a, a, b, c);
        expect_scalar(a, &x);

        bm_scalar_negate(a, b);
        bm_scalar_multiply_add(a, a, one, b);
        assert_memory_equal(a, zero, sizeof zero);
        bm_scalar_reduce(b, b);
        expect_scalar(b, &y);
    }
}

static void powers_agree(void **state) {
    (void)state;
    const bm_group_operations *fast = ours.crypto.suite->operations;
    const bm_group_operations *plain = theirs.crypto.suite->operations;
    uint8_t base[SIZE], got[SIZE], expected[SIZE];
    plain->generator_power(&theirs.crypto, base, ours.dealer_seed);
    assert_true(fast->prepare_base(&ours.crypto, base));
    assert_true(plain->prepare_base(&theirs.crypto, base));
    for (uint32_t i = 0; i < 22; i++) {
        uint8_t exponent[BM_SCALAR_SIZE];
        mp_int unused;
        awkward_scalar(exponent, &unused, i);
        fast->generator_power(&ours.crypto, got, exponent);
        plain->generator_power(&theirs.crypto, expected, exponent);
        assert_memory_equal(got, expected, SIZE);
        fast->base_power(&ours.crypto, got, exponent);
        plain->base_power(&theirs.crypto, expected, exponent);
        assert_memory_equal(got, expected, SIZE);
        assert_true(fast->accumulate(&ours.crypto, got, i + 1, base));
        assert_true(plain->accumulate(&theirs.crypto, expected, i + 1, base));
        assert_memory_equal(got, expected, SIZE);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(products_and_squares_agree),
        cmocka_unit_test(scalars_agree),
        cmocka_unit_test(powers_agree),
    };
    return cmocka_run_group_tests(tests, start, NULL);
}
