/* What only a real board meets: a press in the middle of a slow signature check, and a key that
 * the board's arithmetic cannot serve. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <string.h>

#include "node/dispatch.h"
#include "snapshots.h"

static snapshots all;

static int prepare(void **state) {
    (void)state;
    snapshots_prepare(&all);
    return 0;
}

static pair_board *guardian_in(pb_Stage stage) {
    for (size_t i = 0; i < all.snapshot_count; i++) {
        pair_board *board = snapshots_restore(&all, i);
        if (bm_role(&board->node.runtime) == pb_ROLE_GUARDIAN &&
            bm_election(&board->node.runtime)->stage == stage) {
            return board;
        }
    }
    fail();
    return NULL;
}

static void tell(pair_board *board, const pb_Message *message) {
    const bm_signer tallier = pair_tallier(&all.both);
    pair_send(board, MESH_TALLIER, message, &tallier);
}

/* The press comes after the node has looked at the button, and before it takes the message. */
static void press_while_it_checks(pair_board *board, const pb_Message *message) {
    const bm_signer tallier = pair_tallier(&all.both);
    bm_inbox *inbox = &board->node.runtime.inbox;
    size_t size = bm_envelope_seal(inbox->bytes, sizeof inbox->bytes, message, &tallier);
    inbox->origin = (frag_message){.peer = MESH_TALLIER, .size = size};
    board->machine.button_down = true;
    bm_dispatch(&board->node);
    bm_node_work(&board->node);
}

static pb_Message request_of(uint32_t ciphertexts) {
    pb_Message message = pair_message(&all.both, pb_Message_request_tag);
    message.body.request.ciphertexts = ciphertexts;
    return message;
}

static void a_press_approves_no_charter_that_is_offered_after_it(void **state) {
    (void)state;
    pair_board *board = guardian_in(pb_STAGE_IDLE);
    pb_Charter other = all.both.charter;
    other.quorum = 1;
    const pb_Message first = pair_offer(&all.both.charter);
    const pb_Message second = pair_offer(&other);
    tell(board, &first);
    press_while_it_checks(board, &second);
    assert_int_equal(bm_election(&board->node.runtime)->stage, pb_STAGE_IDLE);

    press_while_it_checks(board, &second);
    assert_int_equal(bm_election(&board->node.runtime)->stage, pb_STAGE_CEREMONY);
    assert_int_equal(bm_charter(&board->node.runtime)->quorum, 1);
}

static void a_press_approves_no_request_that_is_proposed_after_it(void **state) {
    (void)state;
    pair_board *board = guardian_in(pb_STAGE_LIVE);
    const pb_Message first = request_of(1);
    const pb_Message second = request_of(2);
    tell(board, &first);
    press_while_it_checks(board, &second);
    assert_false(bm_election(&board->node.runtime)->has_approved);

    press_while_it_checks(board, &second);
    assert_true(bm_election(&board->node.runtime)->has_approved);
    assert_int_equal(bm_election(&board->node.runtime)->approved.ciphertexts, 2);
}

static bool takes_a_drill(pair_board *board) {
    const pb_Message drill = pair_message(&all.both, pb_Message_drill_tag);
    uint32_t refused = board->node.messages_refused;
    tell(board, &drill);
    return board->node.messages_refused == refused;
}

static void a_board_that_failed_its_self_test_passes_no_drill(void **state) {
    (void)state;
    pair_board *board = guardian_in(pb_STAGE_LIVE);
    assert_true(takes_a_drill(board));
    board->node.runtime.self_test.passed = false;
    assert_false(takes_a_drill(board));
}

static void a_key_of_a_suite_that_this_firmware_lacks_is_kept_and_not_used(void **state) {
    (void)state;
    pair_board *board = guardian_in(pb_STAGE_LIVE);
    pb_StoredElection next = *bm_election(&board->node.runtime);
    next.charter.suite = (pb_Suite)77;
    assert_true(bm_key_store_update(&board->node.runtime.store, &next));
    pair_board_start(board);
    assert_true(bm_key_is(&board->node.runtime, BM_KEY_LIVE));
    assert_int_equal(board->node.light, BM_LIGHT_FAULT);
    assert_false(takes_a_drill(board));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_press_approves_no_charter_that_is_offered_after_it),
        cmocka_unit_test(a_press_approves_no_request_that_is_proposed_after_it),
        cmocka_unit_test(a_board_that_failed_its_self_test_passes_no_drill),
        cmocka_unit_test(a_key_of_a_suite_that_this_firmware_lacks_is_kept_and_not_used),
    };
    return cmocka_run_group_tests(tests, prepare, NULL);
}
