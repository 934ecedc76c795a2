/* Holds the hot loops against OpenSSL's own exponentiation, under the sanitizers. */
#include "powers.h"

#include <openssl/bn.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define MOST_BASES ((size_t)200)

static uint8_t modulus[POWERS_ELEMENT_SIZE];
static uint8_t bases[MOST_BASES * POWERS_ELEMENT_SIZE];
static uint8_t exponents[MOST_BASES * POWERS_EXPONENT_SIZE];
static uint8_t slices[8 * POWERS_EXPONENT_SIZE * POWERS_ELEMENT_SIZE];
static BN_CTX *scratch;
static kernel which;

static void fill(uint8_t *bytes, size_t size, uint32_t state) {
    for (size_t i = 0; i < size; i++) {
        state = state * 1664525U + 1013904223U;
        bytes[i] = (uint8_t)(state >> 24);
    }
}

static int set_up(void **state) {
    (void)state;
    fill(modulus, sizeof modulus, 1);
    modulus[0] = 0xFF;
    memset(modulus + POWERS_ELEMENT_SIZE - POWERS_LOW_ONES_SIZE, 0xFF, POWERS_LOW_ONES_SIZE);
    fill(bases, sizeof bases, 2);
    for (size_t i = 0; i < MOST_BASES; i++) {
        bases[i * POWERS_ELEMENT_SIZE] &= 0x7FU;
    }
    /* One base much shorter than the modulus, which OpenSSL multiplies by another path. */
    memset(bases + POWERS_ELEMENT_SIZE, 0, POWERS_ELEMENT_SIZE - 3);
    fill(exponents, sizeof exponents, 3);
    memset(exponents, 0xFF, POWERS_EXPONENT_SIZE);
    memset(exponents + 2 * POWERS_EXPONENT_SIZE, 0, POWERS_EXPONENT_SIZE);
    scratch = BN_CTX_new();
    BN_CTX_start(scratch);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    BN_CTX_end(scratch);
    BN_CTX_free(scratch);
    return 0;
}

static BIGNUM *number(const uint8_t *bytes, size_t size) {
    return BN_bin2bn(bytes, (int)size, BN_CTX_get(scratch));
}

static void assert_is(const uint8_t *found, const BIGNUM *expected) {
    assert_int_equal(BN_cmp(number(found, POWERS_ELEMENT_SIZE), expected), 0);
}

static void tables_of_any_width_give_the_powers(void **state) {
    (void)state;
    const unsigned widths[] = {1, 3, 7, 8};
    for (size_t w = 0; w < sizeof widths / sizeof widths[0]; w++) {
        uint8_t powers[4 * POWERS_ELEMENT_SIZE];
        power_table *table = power_table_new(which, modulus, bases, widths[w]);
        assert_non_null(table);
        assert_true(power_table_raise(table, powers, exponents, 4));
        power_table_free(table);
        for (size_t i = 0; i < 4; i++) {
            BIGNUM *power = number(bases, POWERS_ELEMENT_SIZE);
            BIGNUM *exponent = number(exponents + i * POWERS_EXPONENT_SIZE, POWERS_EXPONENT_SIZE);
            BN_mod_exp(power, power, exponent, number(modulus, sizeof modulus), scratch);
            assert_is(powers + i * POWERS_ELEMENT_SIZE, power);
        }
    }
}

static void check_product(size_t count, size_t exponent_size) {
    uint8_t product[POWERS_ELEMENT_SIZE];
    assert_true(
        power_product(which, product, slices, modulus, bases, exponents, exponent_size, count));

    BIGNUM *p = number(modulus, sizeof modulus);
    BIGNUM *expected = BN_CTX_get(scratch);
    BIGNUM *radix_inverse = BN_CTX_get(scratch);
    BN_one(expected);
    BN_set_bit(radix_inverse, (int)powers_radix_bits(which));
    assert_non_null(BN_mod_inverse(radix_inverse, radix_inverse, p, scratch));
    for (size_t i = 0; i < count; i++) {
        BIGNUM *power = number(bases + i * POWERS_ELEMENT_SIZE, POWERS_ELEMENT_SIZE);
        BN_mod_mul(power, power, radix_inverse, p, scratch);
        BN_mod_exp(power, power, number(exponents + i * exponent_size, exponent_size), p, scratch);
        BN_mod_mul(expected, expected, power, p, scratch);
    }
    assert_is(product, expected);
}

static void products_of_any_length_are_right(void **state) {
    (void)state;
    check_product(0, 16);
    check_product(1, 1);
    check_product(5, POWERS_EXPONENT_SIZE);
    check_product(MOST_BASES, 5);
}

static void runs_are_multiplied_apart(void **state) {
    (void)state;
    enum {
        RUNS = 3
    };
    const uint8_t *scale = bases + (MOST_BASES - 1) * POWERS_ELEMENT_SIZE;
    BIGNUM *p = number(modulus, sizeof modulus);
    for (size_t length = 1; length < 12; length += 5) {
        uint8_t products[RUNS][POWERS_ELEMENT_SIZE];
        assert_true(run_products(which, *products, modulus, bases, scale, RUNS, length));
        for (size_t run = 0; run < RUNS; run++) {
            BIGNUM *expected = number(scale, POWERS_ELEMENT_SIZE);
            BIGNUM *found = number(products[run], POWERS_ELEMENT_SIZE);
            for (size_t i = run * length; i < (run + 1) * length; i++) {
                BIGNUM *factor = number(bases + i * POWERS_ELEMENT_SIZE, POWERS_ELEMENT_SIZE);
                BN_mod_mul(expected, expected, factor, p, scratch);
                BN_mod_lshift(found, found, (int)powers_radix_bits(which), p, scratch);
            }
            assert_int_equal(BN_cmp(found, expected), 0);
        }
    }
}

static void runs_of_powers_are_multiplied_apart(void **state) {
    (void)state;
    const size_t shapes[][2] = {{1, 1}, {11, 2}, {2, 9}};
    const size_t size = 3;
    BIGNUM *p = number(modulus, sizeof modulus);
    for (size_t shape = 0; shape < 3; shape++) {
        uint8_t products[11][POWERS_ELEMENT_SIZE];
        size_t runs = shapes[shape][0];
        size_t length = shapes[shape][1];
        /* The first exponents are all ones, then some are random, and then some are zero. */
        const uint8_t *chosen = exponents + POWERS_EXPONENT_SIZE - size;
        assert_true(
            run_power_products(which, *products, modulus, bases, chosen, size, runs, length));
        for (size_t run = 0; run < runs; run++) {
            BIGNUM *expected = BN_CTX_get(scratch);
            BN_one(expected);
            for (size_t i = run * length; i < (run + 1) * length; i++) {
                BIGNUM *power = number(bases + i * POWERS_ELEMENT_SIZE, POWERS_ELEMENT_SIZE);
                BN_mod_exp(power, power, number(chosen + i * size, size), p, scratch);
                BN_mod_mul(expected, expected, power, p, scratch);
            }
            assert_is(products[run], expected);
        }
    }
}

static void arguments_out_of_range_are_refused(void **state) {
    (void)state;
    uint8_t product[POWERS_ELEMENT_SIZE];
    const uint8_t zero[POWERS_ELEMENT_SIZE] = {0};
    assert_null(power_table_new(which, modulus, bases, 0));
    assert_null(power_table_new(which, modulus, bases, POWERS_MAX_WINDOW_BITS + 1));
    assert_false(power_product(which, product, slices, modulus, bases, exponents, 0, 1));
    assert_false(power_product(which, product, slices, modulus, bases, exponents,
                               POWERS_EXPONENT_SIZE + 1, 1));
    assert_false(power_product(which, product, slices, modulus, zero, exponents, 1, 1));
    assert_false(run_products(which, product, modulus, bases, bases, 1, 0));
    assert_false(run_power_products(which, product, modulus, bases, exponents, 1, 1, 0));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tables_of_any_width_give_the_powers),
        cmocka_unit_test(products_of_any_length_are_right),
        cmocka_unit_test(runs_are_multiplied_apart),
        cmocka_unit_test(runs_of_powers_are_multiplied_apart),
        cmocka_unit_test(arguments_out_of_range_are_refused),
    };
    int failures = 0;
    for (which = 0; which < KERNEL_COUNT; which++) {
        failures += kernel_is_usable(which) ? cmocka_run_group_tests(tests, set_up, tear_down) : 0;
    }
    return failures;
}
