#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "bytes.h"
#include "fake_port.h"
#include "storage/key_store.h"

/* In these tests the address stands for everything that is stored. */
enum {
    OLD = 100,
    NEW = 200,
};

static fake_machine machine;
static bm_key_store store;

static uint32_t reboot(void) {
    machine.power_is_gone = false;
    bm_key_store_open(&store, &fake_port, &machine);
    return store.contents.address;
}

static bool save(uint32_t address) {
    pb_KeyStore next = {.address = address, .identity_seed = {1, 2, 3}};
    return bm_key_store_replace(&store, &next);
}

static void fail_write(unsigned good_writes, write_result result, size_t torn_size) {
    machine.good_writes = good_writes;
    machine.result = result;
    machine.torn_size = torn_size;
}

static void start_with_old(void) {
    fake_machine_init(&machine, 1);
    reboot();
    assert_true(save(OLD));
}

static void assert_either_copy_holds(uint32_t address) {
    for (unsigned lost = 0; lost < BM_KEY_COPIES; lost++) {
        machine.copies[lost].state = BM_LOAD_FAILED;
        assert_int_equal(reboot(), address);
        assert_false(store.damaged || bm_key_store_is_failing(&store));
    }
}

static void assert_damaged_and_untouched(void) {
    unsigned writes = machine.writes;
    assert_int_equal(reboot(), 0);
    assert_true(store.damaged);
    assert_false(bm_key_store_repair(&store));
    assert_false(bm_key_store_scrub(&store));
    assert_int_equal(machine.writes, writes);
}

static void a_new_board_is_empty_and_is_not_written_to(void **state) {
    (void)state;
    fake_machine_init(&machine, 1);
    assert_int_equal(reboot(), 0);
    assert_false(store.damaged || bm_key_store_is_failing(&store));
    assert_int_equal(machine.writes, 0);
}

static void a_change_is_in_both_copies_and_its_draft_is_wiped(void **state) {
    (void)state;
    start_with_old();
    pb_KeyStore next = {.address = NEW, .identity_seed = {1}};
    assert_true(bm_key_store_replace(&store, &next));
    assert_int_equal(next.identity_seed[0], 0);
    assert_either_copy_holds(NEW);
}

static void a_cut_at_any_byte_leaves_the_old_state_or_the_new(void **state) {
    (void)state;
    start_with_old();
    size_t size = machine.copies[0].size;
    for (unsigned write = 0; write < BM_KEY_COPIES; write++) {
        for (size_t cut = 0; cut < size; cut++) {
            start_with_old();
            fail_write(write, WRITE_TORN, cut);
            assert_false(save(NEW));
            assert_int_equal(store.contents.address, OLD);
            assert_either_copy_holds(reboot());
            assert_int_equal(store.contents.address, write == 0 ? OLD : NEW);
        }
    }
}

static void cuts_during_repair_never_touch_the_only_good_copy(void **state) {
    (void)state;
    for (unsigned cuts = 0; cuts < 16; cuts++) {
        start_with_old();
        machine.copies[cuts & 1].bytes[0] ^= 1;
        for (unsigned boot = 1; boot < 4; boot++) {
            fail_write(cuts >> boot & 1, WRITE_TORN, 10);
            assert_int_equal(reboot(), OLD);
        }
        assert_either_copy_holds(reboot());
        assert_int_equal(store.contents.address, OLD);
    }
}

static void a_cut_in_the_very_first_write_is_reported_and_a_wipe_clears_it(void **state) {
    (void)state;
    fake_machine_init(&machine, 1);
    reboot();
    fail_write(0, WRITE_TORN, 50);
    assert_false(save(NEW));
    assert_damaged_and_untouched();
    assert_true(save(0));
    assert_either_copy_holds(0);
}

static void a_corrupt_copy_beside_an_absent_one_is_not_taken_for_a_new_store(void **state) {
    (void)state;
    for (unsigned corrupt = 0; corrupt < BM_KEY_COPIES; corrupt++) {
        start_with_old();
        machine.copies[corrupt].bytes[50] ^= 1;
        machine.copies[corrupt ^ 1].state = BM_LOAD_ABSENT;
        assert_damaged_and_untouched();
        machine.copies[corrupt].size = 0;
        assert_damaged_and_untouched();
    }
}

/* A whole copy that says NEW, of the generation that the store writes after OLD. */
static key_copy copy_of_next_generation(void) {
    start_with_old();
    assert_true(save(NEW));
    const key_copy copy = machine.copies[0];
    start_with_old();
    return copy;
}

static void another_copy_of_the_same_generation_does_not_pass_for_the_one_written(void **state) {
    (void)state;
    for (unsigned write = 0; write < BM_KEY_COPIES; write++) {
        const key_copy stale = copy_of_next_generation();
        machine.copies[0] = machine.copies[1] = stale;
        fail_write(write, WRITE_IGNORED, 0);
        assert_false(save(NEW + 1));
        assert_true(bm_key_store_repair(&store));
        assert_either_copy_holds(OLD);
    }
}

static void copies_of_one_generation_that_differ_are_made_equal(void **state) {
    (void)state;
    for (unsigned restarts = 0; restarts < 2; restarts++) {
        const key_copy stale = copy_of_next_generation();
        assert_true(save(NEW + 1));
        machine.copies[1] = stale;
        assert_true(restarts ? reboot() == NEW + 1 : bm_key_store_scrub(&store));
        assert_either_copy_holds(NEW + 1);
    }
}

static void a_write_that_fails_or_is_ignored_changes_nothing(void **state) {
    (void)state;
    for (write_result result = WRITE_REFUSED; result <= WRITE_IGNORED; result++) {
        for (unsigned write = 0; write < BM_KEY_COPIES; write++) {
            start_with_old();
            fail_write(write, result, 0);
            assert_false(save(NEW));
            assert_true(bm_key_store_is_failing(&store));
            assert_true(bm_key_store_repair(&store));
            assert_either_copy_holds(OLD);
        }
    }
}

static void any_changed_byte_is_mended_in_one_copy_and_reported_in_both(void **state) {
    (void)state;
    start_with_old();
    for (size_t place = machine.copies[0].size; place-- > 0;) {
        start_with_old();
        machine.copies[place % 2].bytes[place] ^= 0x10;
        assert_int_equal(reboot(), OLD);
        machine.copies[0].bytes[place] ^= 0x10;
        machine.copies[1].bytes[place] ^= 0x10;
        assert_damaged_and_untouched();
    }
}

static void a_store_that_cannot_be_read_is_not_taken_for_a_new_one(void **state) {
    (void)state;
    static const bm_load_result cases[][BM_KEY_COPIES] = {{BM_LOAD_FAILED, BM_LOAD_FAILED},
                                                          {BM_LOAD_FAILED, BM_LOAD_ABSENT},
                                                          {BM_LOAD_ABSENT, BM_LOAD_FAILED}};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        start_with_old();
        machine.copies[0].state = cases[i][0];
        machine.copies[1].state = cases[i][1];
        assert_damaged_and_untouched();
    }
}

static void a_later_format_is_reported_and_not_replaced_by_the_older_copy(void **state) {
    (void)state;
    for (unsigned newer = 0; newer < BM_KEY_COPIES; newer++) {
        start_with_old();
        key_copy *copy = &machine.copies[newer];
        bm_write_u32(copy->bytes + BM_DIGEST_SIZE, BM_RECORD_FORMAT + 1);
        bm_write_u32(copy->bytes + BM_DIGEST_SIZE + 4, store.record.generation + 1);
        bm_hash_of(copy->bytes, "key store", copy->bytes + BM_DIGEST_SIZE,
                   copy->size - BM_DIGEST_SIZE);
        assert_damaged_and_untouched();
    }
}

static void scrubbing_mends_what_decayed_while_the_board_ran(void **state) {
    (void)state;
    start_with_old();
    machine.copies[0].bytes[40] ^= 1;
    machine.copies[1].size = 3;
    assert_true(bm_key_store_scrub(&store));
    assert_either_copy_holds(OLD);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_board_is_empty_and_is_not_written_to),
        cmocka_unit_test(a_change_is_in_both_copies_and_its_draft_is_wiped),
        cmocka_unit_test(a_cut_at_any_byte_leaves_the_old_state_or_the_new),
        cmocka_unit_test(cuts_during_repair_never_touch_the_only_good_copy),
        cmocka_unit_test(a_cut_in_the_very_first_write_is_reported_and_a_wipe_clears_it),
        cmocka_unit_test(a_corrupt_copy_beside_an_absent_one_is_not_taken_for_a_new_store),
        cmocka_unit_test(another_copy_of_the_same_generation_does_not_pass_for_the_one_written),
        cmocka_unit_test(copies_of_one_generation_that_differ_are_made_equal),
        cmocka_unit_test(a_write_that_fails_or_is_ignored_changes_nothing),
        cmocka_unit_test(any_changed_byte_is_mended_in_one_copy_and_reported_in_both),
        cmocka_unit_test(a_store_that_cannot_be_read_is_not_taken_for_a_new_one),
        cmocka_unit_test(a_later_format_is_reported_and_not_replaced_by_the_older_copy),
        cmocka_unit_test(scrubbing_mends_what_decayed_while_the_board_ran),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
