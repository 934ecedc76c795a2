/* The self-test and the fall-back, with a stand-in for a chip's unit that is made of wolfCrypt. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include "fixture.h"
#include "wolfcrypt_suite.h"

typedef enum {
    SOUND,
    UNAVAILABLE,
    ONE_BIT_WRONG_ONCE,
    NOT_FULLY_REDUCED,
    FAILS_PART_WAY,
} behaviour;

static struct {
    behaviour behaviour;
    bool held;
    uint32_t multiplications;
    mp_int modulus;
    mp_int inverse_of_r;
} unit;

static fixture f;
static fixture in_software;

static void load_words(mp_int *out, const uint32_t *words) {
    bm_residue residue;
    memcpy(residue.for_accelerator, words, sizeof residue);
    load_residue(out, &residue);
}

static bool acquire(const uint32_t *modulus) {
    assert_false(unit.held);
    load_words(&unit.modulus, modulus);
    unit.held = unit.behaviour != UNAVAILABLE;
    return unit.held;
}

static bool multiply(uint32_t *out, const uint32_t *a, const uint32_t *b) {
    mp_int x, y;
    bm_residue product;
    assert_true(unit.held);
    load_words(&x, a);
    load_words(&y, b);
    assert_int_equal(mp_mulmod(&x, &y, &unit.modulus, &x), MP_OKAY);
    assert_int_equal(mp_mulmod(&x, &unit.inverse_of_r, &unit.modulus, &x), MP_OKAY);
    assert_int_equal(mp_add(&x, &unit.modulus, &y), MP_OKAY);
    store_residue(&product,
                  unit.behaviour == NOT_FULLY_REDUCED && mp_count_bits(&y) <= 4096 ? &y : &x);
    memcpy(out, product.for_accelerator, sizeof product);

    bool faulty_now = ++unit.multiplications == 30;
    if (faulty_now && (unit.behaviour == ONE_BIT_WRONG_ONCE || unit.behaviour == FAILS_PART_WAY)) {
        out[77] ^= 1;
    }
    return !(faulty_now && unit.behaviour == FAILS_PART_WAY);
}

static void release(void) {
    assert_true(unit.held);
    unit.held = false;
}

static const bm_accelerator stand_in = {acquire, multiply, release};

static int prepare(void **state) {
    (void)state;
    mp_int r;
    load_residue(&unit.modulus, &bm_standard_group.prime);
    load_residue(&r, &bm_standard_group.one);
    bool ready = mp_init(&unit.inverse_of_r) == MP_OKAY &&
                 mp_invmod(&r, &unit.modulus, &unit.inverse_of_r) == MP_OKAY &&
                 fixture_start(&in_software, BM_SUITE_STANDARD, NULL).passed &&
                 fixture_announce(&in_software);
    return ready ? 0 : -1;
}

static void behave(behaviour next) {
    unit.behaviour = next;
    unit.multiplications = 0;
}

static void expect_the_answers_of_software(void) {
    const bm_binding binding = fixture_binding(&f, 0);
    assert_true(fixture_announce(&f));
    assert_memory_equal(f.commitments, in_software.commitments, sizeof f.commitments);
    assert_memory_equal(f.proofs, in_software.proofs, sizeof f.proofs);
    assert_int_equal(bm_coefficient_check(&f.crypto, f.commitments[0], &f.proofs[0], &binding),
                     BM_GOOD);
    assert_false(unit.held);
}

static void a_sound_unit_is_used(void **state) {
    (void)state;
    behave(SOUND);
    bm_self_test result = fixture_start(&f, BM_SUITE_STANDARD, &stand_in);
    assert_true(result.passed && result.accelerated && !result.accelerator_rejected);
    behave(SOUND);
    expect_the_answers_of_software();
    assert_true(unit.multiplications > 500);
}

static void any_other_unit_is_rejected_and_never_used_again(void **state) {
    (void)state;
    for (behaviour fault = UNAVAILABLE; fault <= FAILS_PART_WAY; fault++) {
        behave(fault);
        bm_self_test result = fixture_start(&f, BM_SUITE_STANDARD, &stand_in);
        assert_true(result.passed && !result.accelerated && result.accelerator_rejected);
        behave(SOUND);
        expect_the_answers_of_software();
        assert_int_equal(unit.multiplications, 0);
    }
}

static void software_takes_over_from_a_unit_that_fails_later(void **state) {
    (void)state;
    static const behaviour faults[] = {UNAVAILABLE, FAILS_PART_WAY};
    for (size_t i = 0; i < 2; i++) {
        behave(SOUND);
        assert_true(fixture_start(&f, BM_SUITE_STANDARD, &stand_in).accelerated);
        behave(faults[i]);
        expect_the_answers_of_software();
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sound_unit_is_used),
        cmocka_unit_test(any_other_unit_is_rejected_and_never_used_again),
        cmocka_unit_test(software_takes_over_from_a_unit_that_fails_later),
    };
    return cmocka_run_group_tests(tests, prepare, NULL);
}
