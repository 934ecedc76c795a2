/* Several polls on one board: side by side, through power cuts, and to their destruction. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <string.h>

#include "bytes.h"
#include "hall.h"

static void assert_decrypts(uint32_t board, const hall_count *count) {
    assert_int_equal(hall_order(board, &count->decrypt), pb_REASON_NONE);
    assert_int_equal(hall_answer()->which_body, pb_Message_shares_tag);
    assert_memory_equal(hall_answer()->charter, count->decrypt.charter, BM_DIGEST_SIZE);
}

static pb_Reason ask_for_entries(uint32_t board, const pb_Charter *poll) {
    pb_Message want = pair_message_under(poll, pb_Message_want_tag);
    want.body.want = (pb_Want){.author = 1, .positions = UINT64_MAX};
    return hall_send(board, MESH_TALLIER, &want, NULL);
}

static pb_Reason drill(uint32_t board, const pb_Charter *poll) {
    const pb_Message order = pair_message_under(poll, pb_Message_drill_tag);
    return hall_order(board, &order);
}

static key_copy *copy_of_poll(uint32_t board, size_t index, unsigned copy) {
    uint32_t slot = hall_board(board)->node.runtime.store.contents.polls[index].slot;
    return &hall_board(board)->machine.copies[(1 + slot) * BM_KEY_COPIES + copy];
}

static void one_poll_is_counted_while_another_is_open_and_a_third_is_keyed(void **state) {
    (void)state;
    const pb_Charter open = hall_live_poll(1);
    const pb_Charter counted = hall_live_poll(2);
    const pb_Charter keyed = hall_begin(3, BM_ENTRY_ECHO);
    const hall_count count = hall_count_of(&counted, 9);
    assert_int_equal(hall_command(1, &count.approval), pb_REASON_NONE);
    assert_int_equal(hall_order(1, &count.lock), pb_REASON_NONE);
    assert_decrypts(1, &count);
    assert_int_equal(hall_status(1, &keyed)->round, pb_ROUND_ECHO);
    assert_int_equal(hall_status(1, &open)->round, pb_ROUND_DONE);

    hall_exchange(&keyed, BM_ENTRY_LIVE);
    hall_reboot(1);
    assert_int_equal(hall_stage(1, &open), pb_STAGE_LIVE);
    assert_int_equal(hall_stage(1, &keyed), pb_STAGE_LIVE);
    assert_int_equal(hall_stage(1, &counted), pb_STAGE_LOCKED);
    const pb_Status *status = hall_status(1, &counted);
    assert_memory_equal(status->locked_digest, count.decrypt.body.decrypt.request_digest,
                        BM_DIGEST_SIZE);
    assert_true(status->polls[1].approved && !status->polls[0].approved);
    assert_memory_equal(status->polls[1].key_fingerprint, status->key_fingerprint, BM_DIGEST_SIZE);
    assert_int_equal(status->last_poll, 3);
    assert_int_equal(status->free_slots, BM_MAX_POLLS - 3);

    const hall_count second = hall_count_of(&counted, 10);
    assert_int_equal(hall_order(1, &second.lock), pb_REASON_OTHER_REQUEST);
    assert_decrypts(1, &count);
}

static void a_poll_numbers_afresh_the_guardians_who_are_present(void **state) {
    (void)state;
    const pb_Charter poll = pair_poll(&hall_panel, 4, 0x1A);
    for (size_t i = 0; i < poll.roster_count; i++) {
        assert_int_equal(hall_offer(poll.roster[i].panel_number, &poll), pb_REASON_NONE);
    }
    assert_int_equal(hall_offer(1, &poll), pb_REASON_BAD_CHARTER);
    hall_exchange(&poll, BM_ENTRY_LIVE);
    const hall_count count = hall_count_of(&poll, 9);
    assert_int_equal(hall_order(5, &count.lock), pb_REASON_NONE);
    assert_decrypts(5, &count);
    assert_int_equal(hall_answer()->sender, 3);
}

static void the_next_poll_drops_an_unfinished_key_and_keeps_a_confirmed_one(void **state) {
    (void)state;
    uint8_t seed[BM_SEED_SIZE];
    const pb_Charter unfinished = hall_begin(1, BM_ENTRY_ECHO);
    hall_seed_of(seed, 1, &unfinished);
    assert_int_equal(hall_status(1, NULL)->free_slots, BM_MAX_POLLS);
    const pb_Charter confirmed = hall_begin(2, BM_ENTRY_CONFIRM);
    assert_int_equal(hall_stage(1, &unfinished), pb_STAGE_IDLE);
    assert_int_equal(hall_copies_with(1, seed), 0);

    const pb_Charter next = hall_live_poll(3);
    assert_int_equal(hall_stage(1, &confirmed), pb_STAGE_ABANDONED);
    assert_int_equal(hall_destroy(1, &next), pb_REASON_NONE);
    hall_reboot(1);
    const hall_count count = hall_count_of(&confirmed, 9);
    assert_int_equal(hall_order(1, &count.lock), pb_REASON_WRONG_STAGE);
    assert_int_equal(hall_stage(1, &confirmed), pb_STAGE_ABANDONED);
}

static void only_the_last_poll_s_entries_are_kept(void **state) {
    (void)state;
    const pb_Charter first = hall_live_poll(1);
    const pb_Charter second = hall_live_poll(2);
    const pb_Charter last = hall_live_poll(3);
    assert_int_equal(hall_destroy(1, &first), pb_REASON_NONE);
    hall_reboot(1);
    assert_int_equal(ask_for_entries(1, &second), pb_REASON_WRONG_STAGE);
    assert_int_equal(ask_for_entries(1, &last), pb_REASON_NONE);
    assert_true(bm_journal_has(&hall_board(1)->node.ceremony.journal, 2, BM_ENTRY_COEFFICIENTS));
    assert_int_equal(hall_destroy(1, &last), pb_REASON_NONE);
    assert_int_equal(ask_for_entries(1, &second), pb_REASON_WRONG_STAGE);
}

static void a_key_is_destroyed_with_the_next_approval_and_not_without_it(void **state) {
    (void)state;
    uint8_t seed[BM_SEED_SIZE];
    const pb_Charter done = hall_live_poll(1);
    const pb_Charter poll = hall_live_poll(2);
    hall_seed_of(seed, 1, &done);
    hall_count count = hall_count_of(&poll, 9);
    pb_ApproveRequest *approval = &count.approval.body.approve_request;
    approval->has_destroy = true;
    approval->destroy = pair_destruction(&poll).body.destroy;
    assert_int_equal(hall_command(1, &count.approval), pb_REASON_MALFORMED);
    approval->destroy = pair_destruction(&done).body.destroy;
    approval->request.challenged = hall_panel.most_challenged + 1;
    assert_int_equal(hall_command(1, &count.approval), pb_REASON_BAD_REQUEST);
    assert_int_equal(hall_copies_with(1, seed), BM_KEY_COPIES);

    approval->request.challenged = 0;
    for (unsigned repeats = 0; repeats < 2; repeats++) {
        assert_int_equal(hall_command(1, &count.approval), pb_REASON_NONE);
        const pb_Status *status = &hall_answer()->body.status;
        assert_true(status->polls_count == 1 && status->polls[0].approved);
    }
    assert_int_equal(hall_copies_with(1, seed), 0);
}

static void a_destroyed_key_is_not_left_in_memory(void **state) {
    (void)state;
    uint8_t secrets[2][BM_SEED_SIZE];
    const bm_node *node = &hall_board(1)->node;
    const pb_Charter poll = hall_live_poll(1);
    hall_seed_of(secrets[0], 1, &poll);
    memcpy(secrets[1], bm_election(&node->runtime)->backups.bytes + BM_SCALAR_SIZE, BM_SCALAR_SIZE);
    assert_int_equal(hall_destroy(1, &poll), pb_REASON_NONE);
    for (size_t at = 0; at + BM_SEED_SIZE <= sizeof *node; at++) {
        const uint8_t *bytes = (const uint8_t *)node + at;
        assert_false(bm_same_digest(bytes, secrets[0]) || bm_same_digest(bytes, secrets[1]));
    }
}

static void a_key_that_could_not_be_erased_is_reported_until_it_is(void **state) {
    (void)state;
    uint8_t seed[BM_SEED_SIZE];
    fake_machine *machine = &hall_board(1)->machine;
    const pb_Charter poll = hall_live_poll(1);
    hall_seed_of(seed, 1, &poll);
    machine->good_writes = BM_KEY_COPIES;
    machine->wears_out = true;
    assert_int_equal(hall_destroy(1, &poll), pb_REASON_STORAGE);
    assert_true(hall_status(1, NULL)->storage_failing);
    machine->wears_out = machine->worn_out = false;
    assert_int_equal(hall_destroy(1, &poll), pb_REASON_NONE);
    assert_false(hall_status(1, NULL)->storage_failing);
    assert_int_equal(hall_copies_with(1, seed), 0);
}

static void a_poll_s_decayed_copy_is_mended_and_a_lost_poll_stops_no_other(void **state) {
    (void)state;
    const pb_Charter sound = hall_live_poll(1);
    const pb_Charter lost = hall_live_poll(2);
    for (unsigned copy = 0; copy < BM_KEY_COPIES; copy++) {
        copy_of_poll(1, 0, copy)->bytes[100] ^= 1;
        assert_int_equal(drill(1, &sound), pb_REASON_NONE);
        assert_int_equal(hall_answer()->which_body, pb_Message_drill_proof_tag);
    }
    /* One is unreadable, and the other is whole but another poll's. */
    copy_of_poll(1, 1, 0)->state = BM_LOAD_FAILED;
    *copy_of_poll(1, 1, 1) = *copy_of_poll(1, 0, 1);
    unsigned writes = hall_board(1)->machine.writes;
    hall_reboot(1);
    assert_int_equal(hall_stage(1, &lost), pb_STAGE_DAMAGED);
    assert_int_equal(hall_board(1)->node.light, BM_LIGHT_FAULT);
    assert_int_equal(drill(1, &lost), pb_REASON_DAMAGED);
    assert_int_equal(hall_wipe(1), pb_REASON_DAMAGED);
    assert_int_equal(drill(1, &sound), pb_REASON_NONE);
    assert_int_equal(hall_board(1)->machine.writes, writes);

    hall_live_poll(3);
    assert_int_equal(hall_destroy(1, &lost), pb_REASON_NONE);
    assert_int_not_equal(hall_board(1)->node.light, BM_LIGHT_FAULT);
}

static void keys_whose_list_has_vanished_are_not_taken_for_leftovers(void **state) {
    (void)state;
    uint8_t seed[BM_SEED_SIZE];
    const pb_Charter poll = hall_live_poll(1);
    hall_seed_of(seed, 1, &poll);
    key_copy *copies = hall_board(1)->machine.copies;
    copies[0].state = copies[1].state = BM_LOAD_ABSENT;
    hall_reboot(1);
    assert_int_equal(hall_status(1, NULL)->stage, pb_STAGE_DAMAGED);
    assert_int_equal(hall_copies_with(1, seed), BM_KEY_COPIES);

    pb_Message wipe = {.version = BM_WIRE_VERSION, .which_body = pb_Message_wipe_tag};
    wipe.body.wipe.everything = true;
    assert_int_equal(hall_command(1, &wipe), pb_REASON_NONE);
    assert_int_equal(hall_copies_with(1, seed), 0);
}

/* ---- Power cuts. Poll 1 is locked and poll 2 live; poll 3 is as far as each test takes it. */

static struct {
    pb_Charter polls[4];
    uint8_t seeds[3][BM_SEED_SIZE];
    hall_count count;
} scene;

static void set_scene(uint32_t end_position) {
    scene.polls[0] = hall_live_poll(1);
    scene.polls[1] = hall_live_poll(2);
    scene.polls[2] = hall_begin(3, end_position);
    scene.polls[3] = pair_poll(&hall_panel, 4, FIRST_THREE);
    for (size_t i = 0; i < 3; i++) {
        hall_seed_of(scene.seeds[i], 1, &scene.polls[i]);
    }
    scene.count = hall_count_of(&scene.polls[0], 9);
    assert_int_equal(hall_order(1, &scene.count.lock), pb_REASON_NONE);
}

/* A letter for each poll: Unfinished, Confirmed, Abandoned, Live, locKed, or '-' for none. A key
 * must be in both copies or in none, and the last number must be that of the last poll joined. */
static const char *holdings(void) {
    static char letters[5];
    for (size_t i = 0; i < 4; i++) {
        letters[i] = "-UVCLKDA"[hall_stage(1, &scene.polls[i])];
        if (i < 3) {
            assert_int_equal(hall_copies_with(1, scene.seeds[i]),
                             letters[i] == '-' ? 0 : BM_KEY_COPIES);
        }
    }
    assert_false(hall_status(1, NULL)->storage_failing);
    assert_int_equal(hall_approve_panel(1, &hall_panel), pb_REASON_NONE);
    assert_int_equal(hall_status(1, NULL)->last_poll, letters[3] == '-' ? 3 : 4);
    return letters;
}

/* Cuts the power in each write that `act` causes, and again in each write of the restart. The board
 * must come back in one of the `allowed` states, and reach the last of them if asked again. */
static void cut_every_write(pb_Reason (*act)(void), const char *allowed) {
    static const size_t torn_sizes[] = {0, 700, BM_FLASH_SECTOR_SIZE};
    static pair_board before;
    fake_machine *machine = &hall_board(1)->machine;
    before = *hall_board(1);
    assert_int_equal(act(), pb_REASON_NONE);
    unsigned writes = machine->writes - before.machine.writes;
    assert_true(writes >= 2 * BM_KEY_COPIES);
    for (unsigned cut = 0; cut < writes * 3; cut++) {
        *hall_board(1) = before;
        machine->good_writes = cut / 3;
        machine->result = WRITE_TORN;
        machine->torn_size = torn_sizes[cut % 3];
        act();
        assert_true(machine->power_is_gone);
        for (unsigned good = 0; machine->power_is_gone; good++) {
            machine->good_writes = good;
            machine->result = WRITE_TORN;
            hall_reboot(1);
        }
        machine->result = WRITE_WORKS;
        assert_non_null(strstr(allowed, holdings()));
        assert_int_equal(act(), pb_REASON_NONE);
        assert_string_equal(holdings(), allowed + strlen(allowed) - 4);
    }
}

static pb_Reason offer_the_next(void) {
    return hall_offer(1, &scene.polls[3]);
}

static pb_Reason approve_and_destroy(void) {
    hall_count count = hall_count_of(&scene.polls[1], 9);
    pb_Destroy *destroy = &count.approval.body.approve_request.destroy;
    count.approval.body.approve_request.has_destroy = true;
    destroy->charters_count = 2;
    bm_charter_digest(destroy->charters[0], &scene.polls[0]);
    bm_charter_digest(destroy->charters[1], &scene.polls[2]);
    return hall_command(1, &count.approval);
}

static pb_Reason wipe(void) {
    return hall_wipe(1);
}

static void a_cut_while_a_poll_replaces_an_unfinished_one(void **state) {
    (void)state;
    set_scene(BM_ENTRY_COMMIT);
    cut_every_write(offer_the_next, "KLU- KL-U");
}

static void a_cut_while_a_poll_follows_a_confirmed_one(void **state) {
    (void)state;
    set_scene(BM_ENTRY_CONFIRM);
    cut_every_write(offer_the_next, "KLC- KLA- KLAU");
}

static void a_cut_while_keys_are_destroyed(void **state) {
    (void)state;
    set_scene(BM_ENTRY_LIVE);
    cut_every_write(approve_and_destroy, "KLL- -L--");
}

static void a_cut_in_a_wipe(void **state) {
    (void)state;
    set_scene(BM_ENTRY_LIVE);
    cut_every_write(wipe, "KLL- ----");
}

#define TEST(name) cmocka_unit_test_setup(name, hall_open)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(one_poll_is_counted_while_another_is_open_and_a_third_is_keyed),
        TEST(a_poll_numbers_afresh_the_guardians_who_are_present),
        TEST(the_next_poll_drops_an_unfinished_key_and_keeps_a_confirmed_one),
        TEST(only_the_last_poll_s_entries_are_kept),
        TEST(a_key_is_destroyed_with_the_next_approval_and_not_without_it),
        TEST(a_destroyed_key_is_not_left_in_memory),
        TEST(a_key_that_could_not_be_erased_is_reported_until_it_is),
        TEST(a_poll_s_decayed_copy_is_mended_and_a_lost_poll_stops_no_other),
        TEST(keys_whose_list_has_vanished_are_not_taken_for_leftovers),
        TEST(a_cut_while_a_poll_replaces_an_unfinished_one),
        TEST(a_cut_while_a_poll_follows_a_confirmed_one),
        TEST(a_cut_while_keys_are_destroyed),
        TEST(a_cut_in_a_wipe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
