/* key-store-1.bin is a copy of a key store in format 1, with a live key in it: the first guardian's
 * in a ceremony of two. Boards in the field hold the like of it, so no later firmware may fail to
 * open it or derive other keys from it. If this test fails, fix the firmware, never the file. */
#define _GNU_SOURCE

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdio.h>
#include <string.h>

#include "count/job.h"
#include "fake_port.h"
#include "node/node.h"
#include "node/node_state.h"

static fake_machine machine;
static bm_node node;

static void assert_hex(const uint8_t bytes[32], const char *expected) {
    char text[2 * 32 + 1];
    for (size_t i = 0; i < 32; i++) {
        snprintf(text + 2 * i, 3, "%02x", bytes[i]);
    }
    assert_string_equal(text, expected);
}

static void assert_secret_of(uint32_t dealer, const char *expected) {
    uint8_t secret[BM_SCALAR_SIZE];
    node.job.dealers = bm_guardian_bit(dealer);
    assert_int_equal(bm_job_take_dealer(&node.job, &node.runtime, secret), dealer);
    assert_hex(secret, expected);
}

static void store_format_1(void) {
    fake_machine_init(&machine, 1);
    key_copy *copy = &machine.copies[0];
    FILE *file = fopen(FIXTURE_FOLDER "/key-store-1.bin", "rb");
    assert_non_null(file);
    copy->state = BM_LOAD_OK;
    copy->size = fread(copy->bytes, 1, sizeof copy->bytes, file);
    fclose(file);
    machine.copies[1] = *copy;
}

static void start(void) {
    machine.power_is_gone = false;
    assert_true(bm_node_start(&node, &fake_port, &machine));
}

static void assert_holds_the_key(void) {
    const pb_StoredElection *election = bm_election(&node.runtime);
    assert_int_equal(election->stage, pb_STAGE_LIVE);
    assert_int_equal(election->number, 1);
    assert_int_equal(bm_address_of(node.runtime.identity_key), node.runtime.store.contents.address);
    uint8_t digest[BM_DIGEST_SIZE];
    bm_charter_digest(digest, &election->charter);
    assert_memory_equal(digest, election->charter_digest, sizeof digest);

    assert_hex(node.runtime.identity_key,
               "cc9ebb1038801a6b13417cf56642ed449399f3b0b81bceec442dd1dc761c2503");
    assert_hex(election->key_fingerprint,
               "8ed3a8e1becb12770bc941da1ca7e0939d0ff26f1d160c836480ae607b6ec5a3");
    assert_hex(election->extended_hash,
               "7b07d48cecb94a0b0b464de3d904f50899e7535d38b02ca49df37f1d8fd8087f");
    assert_secret_of(1, "d0948c8db1352c580f7666baf18d848a656d80b93ab0366c1056e059ff82060a");
    assert_secret_of(2, "8307d0ec360df66d54a6f6b32ce67aa4a7ee067d045293fead737e67f169f538");
}

static void a_live_key_in_format_1_still_opens(void **state) {
    (void)state;
    store_format_1();
    start();
    assert_holds_the_key();
    unsigned writes = machine.writes;
    start();
    assert_holds_the_key();
    assert_int_equal(machine.writes, writes);
}

/* Or destroying the key would leave it in the board's own record. */
static void assert_key_has_moved(void) {
    const uint8_t *seed = bm_election(&node.runtime)->seed;
    for (unsigned place = 0; place < BM_KEY_PLACES; place++) {
        const key_copy *copy = &machine.copies[place];
        assert_int_equal(memmem(copy->bytes, copy->size, seed, BM_SEED_SIZE) != NULL,
                         place / BM_KEY_COPIES == 1);
    }
}

static void two_cuts_anywhere_in_the_migration_lose_nothing(void **state) {
    (void)state;
    enum {
        WRITES = 2 * BM_KEY_COPIES,
        CUTS = 3 * WRITES
    };
    static const size_t torn_sizes[] = {0, 100, BM_KEY_COPY_MAX_SIZE};
    for (unsigned both = 0; both < CUTS * CUTS; both++) {
        const unsigned cuts[] = {both / CUTS, both % CUTS};
        store_format_1();
        for (size_t i = 0; i < 2; i++) {
            machine.good_writes = cuts[i] / 3;
            machine.result = WRITE_TORN;
            machine.torn_size = torn_sizes[cuts[i] % 3];
            machine.power_is_gone = false;
            bm_key_store_open(&node.runtime.store, &fake_port, &machine);
            assert_true(i == 1 || machine.power_is_gone);
        }
        machine.result = WRITE_WORKS;
        start();
        assert_holds_the_key();
        assert_key_has_moved();
    }
}

static void the_old_record_stays_while_no_slot_can_be_written(void **state) {
    (void)state;
    for (unsigned ignored = 0; ignored < BM_KEY_COPIES; ignored++) {
        store_format_1();
        machine.good_writes = ignored;
        machine.result = WRITE_IGNORED;
        start();
        assert_true(node.runtime.store.damaged);
        start();
        assert_holds_the_key();
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_live_key_in_format_1_still_opens),
        cmocka_unit_test(two_cuts_anywhere_in_the_migration_lose_nothing),
        cmocka_unit_test(the_old_record_stays_while_no_slot_can_be_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
