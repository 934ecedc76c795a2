/* Under the sanitizers. The Python tests compare the results with an independent verifier. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "curve.h"

#define POINT CURVE_POINT_SIZE
#define SCALAR CURVE_SCALAR_SIZE

static kernel which;
static const uint8_t AT_INFINITY[POINT];
static const uint8_t OFF_THE_CURVE[POINT] = {2, [POINT - 1] = 1};

static void multiple(const curve_base *generator, uint8_t *point, uint8_t factor) {
    const uint8_t scalar[SCALAR] = {[SCALAR - 1] = factor};
    assert_int_equal(curve_combine(generator, NULL, point, scalar, NULL, 1), CURVE_OK);
}

static void assert_multiple(const curve_base *generator, const uint8_t *point, uint8_t factor) {
    uint8_t expected[POINT];
    multiple(generator, expected, factor);
    assert_memory_equal(point, expected, POINT);
}

static void sums_and_products_pass_through_infinity(void **state) {
    const curve_base *generator = *state;
    const uint8_t three[SCALAR] = {[SCALAR - 1] = 3};
    uint8_t points[3 * POINT] = {0};
    uint8_t result[POINT];
    multiple(generator, points, 5);
    multiple(generator, points + POINT, 5);
    assert_int_equal(curve_sum(generator, result, points, 3), CURVE_OK);
    assert_multiple(generator, result, 10);
    assert_int_equal(curve_multiply(generator, result, points, three), CURVE_OK);
    assert_multiple(generator, result, 15);
    points[0] ^= 1;
    assert_int_equal(curve_sum(generator, result, points, 3), CURVE_OK);
    assert_memory_equal(result, AT_INFINITY, POINT);
    assert_int_equal(curve_multiply(generator, result, AT_INFINITY, three), CURVE_OK);
    assert_memory_equal(result, AT_INFINITY, POINT);
}

static void commitments_follow_from_a_proof(void **state) {
    const curve_base *generator = *state;
    uint8_t selection[CURVE_SELECTION_SIZE] = {0};
    uint8_t commitments[4 * POINT];
    const size_t size = 1;
    uint8_t verdict = 0;
    uint8_t opening[2 * SCALAR] = {[SCALAR - 1] = 1, [2 * SCALAR - 1] = 2};
    multiple(generator, selection, 7);
    curve_base *key = curve_base_new(which, selection);
    assert_non_null(key);
    multiple(generator, selection, 2);
    multiple(generator, selection + POINT, 15);
    const uint8_t proof[] = {1, 10, 3, 20};
    for (size_t i = 0; i < sizeof proof; i++) {
        selection[2 * POINT + (i + 1) * SCALAR - 1] = proof[i];
    }
    assert_int_equal(
        curve_recommit(generator, key, commitments, &verdict, selection, &size, opening, 1),
        CURVE_OK);
    assert_int_equal(verdict, CURVE_OK);
    const uint8_t expected[] = {10 - 2, 10 * 7 - 15, 20 - 3 * 2, 20 * 7 - 3 * 14};
    for (size_t i = 0; i < sizeof expected; i++) {
        assert_multiple(generator, commitments + i * POINT, expected[i]);
    }
    /* The first has the right data for the wrong pad, and the second the reverse. */
    const uint8_t wrong[][2] = {{8, 1}, {0, 2}};
    for (size_t i = 0; i < 2; i++) {
        opening[SCALAR - 1] = wrong[i][0];
        opening[2 * SCALAR - 1] = wrong[i][1];
        curve_recommit(generator, key, commitments, &verdict, selection, &size, opening, 1);
        assert_int_equal(verdict, CURVE_WRONG_SUM);
    }
    memcpy(selection + POINT, OFF_THE_CURVE, POINT);
    curve_recommit(generator, key, commitments, &verdict, selection, &size, opening, 1);
    assert_int_equal(verdict, CURVE_NOT_A_POINT);
    curve_base_free(key);
}

static void what_is_no_point_is_refused(void **state) {
    uint8_t result[POINT];
    assert_int_equal(curve_sum(*state, result, OFF_THE_CURVE, 1), CURVE_NOT_A_POINT);
    assert_null(curve_base_new(which, OFF_THE_CURVE));
    assert_null(curve_base_new(which, AT_INFINITY));
}

static int make_generator(void **state) {
    *state = curve_base_new(which, NULL);
    return *state == NULL;
}

static int free_generator(void **state) {
    curve_base_free(*state);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sums_and_products_pass_through_infinity),
        cmocka_unit_test(commitments_follow_from_a_proof),
        cmocka_unit_test(what_is_no_point_is_refused),
    };
    int failures = 0;
    for (which = 0; which < KERNEL_COUNT; which++) {
        if (kernel_is_usable(which)) {
            failures += cmocka_run_group_tests(tests, make_generator, free_generator);
        }
    }
    return failures;
}
