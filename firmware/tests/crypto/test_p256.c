/* What the P-256 suite does itself: scalars, encodings and addition. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include "fixture.h"

#define ORDER "FFFFFFFF00000000FFFFFFFFFFFFFFFFBCE6FAADA7179E84F3B9CAC2FC632551"
#define PRIME "FFFFFFFF00000001000000000000000000000000FFFFFFFFFFFFFFFFFFFFFFFF"
#define SIZE BM_P256_POINT_SIZE

static fixture f;
static bm_crypto *const crypto = &f.crypto;
static const bm_group_operations *curve;

static int start(void **state) {
    (void)state;
    curve = bm_p256_suite.operations;
    return fixture_start(&f, BM_SUITE_P256, NULL).passed ? 0 : -1;
}

static void from_hex(uint8_t *out, const char *hex, int offset) {
    mp_int number;
    assert_int_equal(mp_init(&number) | mp_read_radix(&number, hex, 16), MP_OKAY);
    assert_int_equal(offset < 0 ? mp_sub_d(&number, (mp_digit)-offset, &number)
                                : mp_add_d(&number, (mp_digit)offset, &number),
                     MP_OKAY);
    assert_int_equal(mp_to_unsigned_bin_len(&number, out, BM_SCALAR_SIZE), MP_OKAY);
}

/* The edges first: 0, 1, 2, n - 1, n, n + 1 and all ones. */
static void sample(uint8_t *out, uint32_t index) {
    if (index < 3) {
        bm_scalar_of_number(out, index);
    } else if (index < 6) {
        from_hex(out, ORDER, (int)index - 4);
    } else if (index == 6) {
        memset(out, 0xFF, BM_SCALAR_SIZE);
    } else {
        fixture_bytes(out, BM_SCALAR_SIZE, "scalar", index);
    }
}

static void scalars_agree_with_wolfcrypt(void **state) {
    (void)state;
    const uint32_t samples = 16;
    for (uint32_t i = 0; i < samples * samples * samples; i++) {
        uint8_t bytes[3][BM_SCALAR_SIZE], ours[BM_SCALAR_SIZE], theirs[BM_SCALAR_SIZE];
        mp_int n[3], order;
        assert_int_equal(mp_init_multi(&n[0], &n[1], &n[2], &order, NULL, NULL), MP_OKAY);
        for (uint32_t j = 0, rest = i; j < 3; j++, rest /= samples) {
            sample(bytes[j], rest % samples);
            assert_int_equal(mp_read_unsigned_bin(&n[j], bytes[j], BM_SCALAR_SIZE), MP_OKAY);
        }
        assert_true(mp_read_radix(&order, ORDER, 16) == MP_OKAY &&
                    mp_mulmod(&n[0], &n[1], &order, &n[0]) == MP_OKAY &&
                    mp_addmod(&n[0], &n[2], &order, &n[1]) == MP_OKAY &&
                    mp_to_unsigned_bin_len(&n[1], theirs, sizeof theirs) == MP_OKAY);
        curve->multiply_add(ours, bytes[0], bytes[1], bytes[2]);
        assert_memory_equal(ours, theirs, sizeof ours);

        uint8_t zero[BM_SCALAR_SIZE] = {0}, one[BM_SCALAR_SIZE];
        bm_scalar_of_number(one, 1);
        curve->negate(ours, bytes[0]);
        curve->reduce(theirs, ours);
        assert_memory_equal(ours, theirs, sizeof ours);
        curve->multiply_add(ours, ours, one, bytes[0]);
        assert_memory_equal(ours, zero, sizeof ours);
    }
}

/* Small multiples of the generator meet every case: doubling, cancelling, and infinity. */
static void multiple(uint8_t *out, int times) {
    uint8_t scalar[BM_SCALAR_SIZE];
    bm_scalar_of_number(scalar, (uint32_t)(times < 0 ? -times : times));
    if (times < 0) {
        curve->negate(scalar, scalar);
    }
    curve->generator_power(crypto, out, scalar);
}

static void addition_has_no_exceptions(void **state) {
    (void)state;
    for (int a = -2; a <= 2; a++) {
        for (int b = -2; b <= 2; b++) {
            for (int exponent = 1; exponent <= 2; exponent++) {
                uint8_t sum[SIZE], factor[SIZE], expected[SIZE];
                multiple(sum, a);
                multiple(factor, b);
                multiple(expected, a * exponent + b);
                assert_true(curve->accumulate(crypto, sum, (uint32_t)exponent, factor));
                assert_memory_equal(sum, expected, SIZE);
                assert_int_equal(curve->is_identity(crypto, sum), a * exponent + b == 0);
            }
        }
    }
}

static void a_point_has_one_encoding(void **state) {
    (void)state;
    /* There is a point with x = 0, and none with x = 1. */
    uint8_t point[SIZE] = {2};
    assert_true(curve->prepare_base(crypto, point));
    from_hex(point + 1, PRIME, 0);
    assert_false(curve->prepare_base(crypto, point));
    bm_scalar_of_number(point + 1, 1);
    assert_false(curve->prepare_base(crypto, point));

    multiple(point, 1);
    for (unsigned prefix = 0; prefix <= UINT8_MAX; prefix++) {
        point[0] = (uint8_t)prefix;
        assert_int_equal(curve->prepare_base(crypto, point), prefix == 2 || prefix == 3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scalars_agree_with_wolfcrypt),
        cmocka_unit_test(addition_has_no_exceptions),
        cmocka_unit_test(a_point_has_one_encoding),
    };
    return cmocka_run_group_tests(tests, start, NULL);
}
