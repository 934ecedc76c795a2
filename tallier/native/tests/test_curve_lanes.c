/* Holds each vector kernel's points against OpenSSL's, with scalars at the ends of their range. */
#include "curve_lanes.h"
#include "field_checks.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define POINT CURVE_POINT_SIZE
#define SCALAR CURVE_SCALAR_SIZE
#define SELECTION CURVE_SELECTION_SIZE
#define COMMITMENTS (CURVE_COMMITMENTS * POINT)
/* It leaves some lanes of either kernel unused. */
#define COUNT ((size_t)11)

static const uint8_t ORDER[SCALAR] = {
    0xFF, 0xFF, 0xFF, 0xFF, 0x00, 0x00, 0x00, 0x00, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF,
    0xBC, 0xE6, 0xFA, 0xAD, 0xA7, 0x17, 0x9E, 0x84, 0xF3, 0xB9, 0xCA, 0xC2, 0xFC, 0x63, 0x25, 0x51};

static kernel which;
/* The generator and the key, for OpenSSL and then for the kernel. */
static curve_base *bases[2][2];
static uint8_t base_points[2][POINT];
static uint8_t selections[COUNT][SELECTION];
static uint8_t expected[COUNT][COMMITMENTS];

static void fill(uint8_t *bytes, size_t size) {
    static uint32_t state = 1;
    for (size_t i = 0; i < size; i++) {
        state = state * 1664525U + 1013904223U;
        bytes[i] = (uint8_t)(state >> 24);
    }
}

static void random_point(uint8_t *point) {
    uint8_t scalar[SCALAR];
    fill(scalar, SCALAR);
    assert_int_equal(curve_combine(bases[0][0], NULL, point, scalar, NULL, 1), CURVE_OK);
}

static uint8_t *scalar_of(size_t selection, size_t index) {
    return selections[selection] + 2 * POINT + index * SCALAR;
}

static void set_scalar(uint8_t *scalar, const uint8_t *start, int offset) {
    memcpy(scalar, start, SCALAR);
    scalar[SCALAR - 1] = (uint8_t)(scalar[SCALAR - 1] + offset);
}

static int set_up(void **state) {
    (void)state;
    const uint8_t one[SCALAR] = {[SCALAR - 1] = 1};
    bases[0][0] = curve_base_new(KERNEL_OPENSSL, NULL);
    bases[1][0] = curve_base_new(which, NULL);
    curve_combine(bases[0][0], NULL, base_points[0], one, NULL, 1);
    random_point(base_points[1]);
    bases[0][1] = curve_base_new(KERNEL_OPENSSL, base_points[1]);
    bases[1][1] = curve_base_new(which, base_points[1]);
    for (size_t i = 0; i < COUNT; i++) {
        fill(selections[i], SELECTION);
        random_point(selections[i]);
        random_point(selections[i] + POINT);
    }
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    for (size_t i = 0; i < 4; i++) {
        curve_base_free(bases[i / 2][i % 2]);
    }
    return 0;
}

/* Each selection is a contest. Returns how many have something other than a point. */
static size_t assert_kernels_agree(void) {
    static const uint8_t OPENINGS[COUNT][2 * SCALAR];
    size_t sizes[COUNT];
    uint8_t found[COUNT][COMMITMENTS];
    uint8_t verdicts[2][COUNT];
    size_t refused = 0;
    for (size_t i = 0; i < COUNT; i++) {
        sizes[i] = 1;
    }
    for (size_t side = 0; side < 2; side++) {
        assert_int_equal(curve_recommit(bases[side][0], bases[side][1], side ? *found : *expected,
                                        verdicts[side], *selections, sizes, *OPENINGS, COUNT),
                         CURVE_OK);
    }
    assert_memory_equal(verdicts[1], verdicts[0], COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        if (verdicts[0][i] == CURVE_NOT_A_POINT) {
            refused++;
        } else {
            assert_memory_equal(found[i], expected[i], COMMITMENTS);
        }
    }
    return refused;
}

/* OpenSSL makes up for whatever the lanes leave, so this asks the lanes alone. */
static size_t left_by_the_lanes(void) {
    static const uint8_t NOTHING[COMMITMENTS];
    const curve_lanes *lanes = curve_lanes_of(which);
    uint8_t lifted[2][COUNT * CURVE_LIFTED_SIZE];
    uint8_t found[COUNT][COMMITMENTS];
    curve_comb *combs[2];
    size_t left = 0;
    for (size_t half = 0; half < 2; half++) {
        lanes->lift(lifted[half], base_points[half], POINT, 1);
        combs[half] = lanes->comb_new(lifted[half]);
        lanes->lift(lifted[half], *selections + half * POINT, SELECTION, COUNT);
    }
    lanes->recommit(combs[0], combs[1], *found, lifted[0], lifted[1], *selections, COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        bool is_left = found[i][0] == 0;
        assert_memory_equal(found[i], is_left ? NOTHING : expected[i], COMMITMENTS);
        left += is_left;
    }
    free(combs[0]);
    free(combs[1]);
    return left;
}

static void the_field_is_right_where_it_carries_the_most(void **state) {
    (void)state;
    (which == KERNEL_AVX2 ? check_field_avx2 : check_field_ifma)();
}

static void the_lanes_do_all_of_ordinary_proofs(void **state) {
    (void)state;
    assert_int_equal(assert_kernels_agree(), 0);
    assert_int_equal(left_by_the_lanes(), 0);
}

static void scalars_may_be_anything(void **state) {
    (void)state;
    static const uint8_t ZERO[SCALAR];
    uint8_t full[SCALAR];
    memset(full, 0xFF, SCALAR);
    const uint8_t *starts[COUNT] = {ZERO,  ZERO,  ZERO,  ZERO, ORDER, ORDER,
                                    ORDER, ORDER, ORDER, full, full};
    const int offsets[COUNT] = {0, 1, 2, 3, -2, -1, 0, 1, 2, -1, 0};
    for (size_t i = 0; i < 4 * COUNT; i++) {
        size_t pick = (i / 4 + 3 * (i % 4)) % COUNT;
        set_scalar(scalar_of(i / 4, i % 4), starts[pick], offsets[pick]);
    }
    assert_int_equal(assert_kernels_agree(), 0);
    assert_true(left_by_the_lanes() < COUNT);
}

static void special_cases_are_left_to_openssl(void **state) {
    (void)state;
    static const uint8_t ZERO[SCALAR];
    /* Each of the four commitments in turn is infinity. */
    for (size_t i = 0; i < 3; i++) {
        memcpy(selections[i] + i % 2 * POINT, base_points[i % 2], POINT);
        memcpy(scalar_of(i, i / 2 * 2), scalar_of(i, i / 2 * 2 + 1), SCALAR);
    }
    memcpy(selections[3] + POINT, base_points[0], POINT);
    set_scalar(scalar_of(3, 3), ZERO, 0);
    /* The last step adds G to G. */
    memcpy(selections[4], base_points[0], POINT);
    set_scalar(scalar_of(4, 0), ZERO, 1);
    set_scalar(scalar_of(4, 1), ZERO, 3);
    /* The pad, whose x is zero, is its own commitment. That is no special case. */
    memset(selections[5] + 1, 0, POINT - 1);
    set_scalar(scalar_of(5, 0), ORDER, -1);
    set_scalar(scalar_of(5, 1), ZERO, 0);
    assert_int_equal(assert_kernels_agree(), 0);
    assert_memory_equal(expected[5], selections[5], POINT);
    assert_in_range(left_by_the_lanes(), 4, 5);
}

static void what_is_no_point_spoils_no_other_lane(void **state) {
    (void)state;
    /* x is p, though 0 is on the curve; x is 1, which is not; two other first bytes. */
    static const uint8_t NO_POINTS[4][POINT] = {
        {2,    0xFF, 0xFF, 0xFF, 0xFF, 0,    0,    0,    1,    [21] = 0xFF, 0xFF,
         0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF},
        {3, [POINT - 1] = 1},
        {4, [POINT - 1] = 5},
        {0, [POINT - 1] = 5},
    };
    for (size_t i = 0; i < 8; i++) {
        uint8_t sum[POINT];
        memcpy(selections[i + i / 4] + i % 2 * POINT, NO_POINTS[i / 2], POINT);
        assert_int_equal(curve_sum(bases[1][0], sum, NO_POINTS[i / 2], 1), CURVE_NOT_A_POINT);
    }
    /* Infinity is a point here, but the lanes would read it as x = 0. */
    memset(selections[4], 0, POINT);
    memset(selections[9] + POINT, 0, POINT);
    assert_int_equal(assert_kernels_agree(), 8);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_field_is_right_where_it_carries_the_most),
        cmocka_unit_test_setup_teardown(the_lanes_do_all_of_ordinary_proofs, set_up, tear_down),
        cmocka_unit_test_setup_teardown(scalars_may_be_anything, set_up, tear_down),
        cmocka_unit_test_setup_teardown(special_cases_are_left_to_openssl, set_up, tear_down),
        cmocka_unit_test_setup_teardown(what_is_no_point_spoils_no_other_lane, set_up, tear_down),
    };
    int failures = 0;
    for (which = KERNEL_AVX2; which < KERNEL_COUNT; which++) {
        failures += kernel_is_usable(which) ? cmocka_run_group_tests(tests, NULL, NULL) : 0;
    }
    return failures;
}
