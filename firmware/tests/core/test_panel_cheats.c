/* What a tallier might try on boards that join polls with nobody watching. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <string.h>

#include "hall.h"

/* A refused offer must leave no trace, or it could use up a number or end a ceremony. */
static void assert_offer_refused(uint32_t board, const pb_Charter *poll, pb_Reason reason) {
    unsigned writes = hall_board(board)->machine.writes;
    assert_int_equal(hall_offer(board, poll), reason);
    assert_int_equal(hall_board(board)->machine.writes, writes);
}

static pb_Charter poll_numbered(uint32_t number) {
    return pair_poll(&hall_panel, number, FIRST_THREE);
}

static void serve(const pb_Panel *panel) {
    assert_int_equal(hall_approve_panel(1, panel), pb_REASON_NONE);
}

static void a_poll_that_somebody_else_signed(void **state) {
    (void)state;
    const bm_signer stranger = hall_stranger();
    pb_Charter poll = poll_numbered(1);
    pb_Message offer = pair_offer(&poll);
    assert_int_equal(hall_send(1, MESH_TALLIER, &offer, &stranger), pb_REASON_BAD_SIGNATURE);
    memcpy(poll.tallier_key, stranger.key, sizeof poll.tallier_key);
    offer = pair_offer(&poll);
    assert_int_equal(hall_send(1, MESH_TALLIER, &offer, &stranger), pb_REASON_BAD_SIGNATURE);
    assert_int_equal(hall_status(1, NULL)->last_poll, 0);
}

static void a_signed_poll_under_another_number_or_panel(void **state) {
    (void)state;
    const pb_Charter poll = poll_numbered(1);
    pb_Message offers[] = {pair_offer(&poll), pair_offer(&poll), pair_offer(&poll)};
    offers[0].body.offer.poll++;
    offers[1].body.offer.panel_digest[0] ^= 1;
    offers[2].body.offer.roster[2].panel_number++;
    for (size_t i = 0; i < sizeof offers / sizeof offers[0]; i++) {
        assert_int_equal(hall_order(1, &offers[i]), pb_REASON_BAD_SIGNATURE);
    }
}

static void a_poll_of_a_panel_that_the_holder_has_not_approved(void **state) {
    (void)state;
    pb_Panel other = hall_panel;
    other.panel_id[0] ^= 1;
    const pb_Charter poll = pair_poll(&other, 1, FIRST_THREE);
    assert_offer_refused(1, &poll, pb_REASON_OTHER_PANEL);

    const pb_Charter ours = poll_numbered(1);
    assert_int_equal(hall_wipe(1), pb_REASON_NONE);
    assert_offer_refused(1, &ours, pb_REASON_OTHER_PANEL);
}

static void a_panel_or_a_destruction_over_the_mesh(void **state) {
    (void)state;
    const pb_Charter poll = hall_live_poll(1);
    const pb_Message destruction = pair_destruction(&poll);
    assert_int_equal(hall_order(1, &destruction), pb_REASON_USB_ONLY);
    assert_int_equal(hall_stage(1, &poll), pb_STAGE_LIVE);

    const pb_Message approval = pair_panel_approval(&hall_panel, hall_tallier());
    assert_int_equal(hall_wipe(4), pb_REASON_NONE);
    assert_int_equal(hall_order(4, &approval), pb_REASON_USB_ONLY);
}

static void a_panel_that_is_forged_or_unsound(void **state) {
    (void)state;
    const pb_Message forged = pair_panel_approval(&hall_panel, hall_stranger());
    assert_int_equal(hall_command(1, &forged), pb_REASON_BAD_SIGNATURE);

    pb_Panel panels[6];
    for (size_t i = 0; i < sizeof panels / sizeof panels[0]; i++) {
        panels[i] = hall_panel;
    }
    panels[0].policy = pb_POLICY_BUTTON;
    panels[1].most_polls = 0;
    panels[2].quorum = HALL_BOARDS;
    panels[3].roster[0].identity_key[0] ^= 1;
    panels[4].roster[1].panel_number = 2;
    memcpy(panels[5].roster[2].identity_key, hall_panel.roster[1].identity_key,
           BM_IDENTITY_KEY_SIZE);
    for (size_t i = 0; i < sizeof panels / sizeof panels[0]; i++) {
        assert_int_equal(hall_approve_panel(1, &panels[i]), pb_REASON_BAD_CHARTER);
    }
    panels[0].most_polls = 1;
    serve(&panels[0]);
    panels[2].bare_quorum = true;
    serve(&panels[2]);
}

static void a_poll_with_changed_terms(void **state) {
    (void)state;
    pb_Charter polls[7];
    for (size_t i = 0; i < sizeof polls / sizeof polls[0]; i++) {
        polls[i] = poll_numbered(1);
    }
    polls[0].quorum = 1;
    polls[1].suite = pb_SUITE_P256;
    polls[2].policy = pb_POLICY_BUTTON;
    polls[3].fewest_ballots = 1;
    polls[4].most_challenged++;
    polls[5].registrar_key.size = 0;
    polls[6].registrar_key.bytes[31] ^= 1;
    for (size_t i = 0; i < sizeof polls / sizeof polls[0]; i++) {
        assert_offer_refused(1, &polls[i], pb_REASON_BAD_CHARTER);
    }
}

static void a_stranger_among_the_guardians(void **state) {
    (void)state;
    pb_Charter polls[5];
    for (size_t i = 0; i < sizeof polls / sizeof polls[0]; i++) {
        polls[i] = poll_numbered(1);
    }
    memcpy(polls[0].roster[2].identity_key, hall_stranger().key, BM_IDENTITY_KEY_SIZE);
    polls[1].roster[2].name[0] = 'E';
    polls[2].roster[2].panel_number = UINT32_MAX;
    polls[3].roster[0].panel_number = 0;
    polls[4].roster[2] = polls[4].roster[1];
    polls[4].roster[2].number = 3;
    for (size_t i = 0; i < sizeof polls / sizeof polls[0]; i++) {
        assert_offer_refused(1, &polls[i], pb_REASON_BAD_CHARTER);
    }
}

static void no_guardian_to_spare(void **state) {
    (void)state;
    hall_panel.quorum = 3;
    serve(&hall_panel);
    pb_Charter poll = poll_numbered(1);
    assert_offer_refused(1, &poll, pb_REASON_BAD_CHARTER);

    hall_panel.bare_quorum = true;
    serve(&hall_panel);
    poll = poll_numbered(1);
    assert_int_equal(hall_offer(1, &poll), pb_REASON_NONE);
}

static void a_twin_of_a_poll(void **state) {
    (void)state;
    const pb_Charter poll = hall_begin(1, BM_ENTRY_COMMIT);
    pb_Charter twin = poll;
    twin.manifest_digest[0] ^= 1;
    assert_offer_refused(1, &twin, pb_REASON_POLL_NUMBER);
    hall_exchange(&poll, BM_ENTRY_LIVE);
    hall_reboot(1);
    assert_offer_refused(1, &twin, pb_REASON_POLL_NUMBER);
    assert_int_equal(hall_stage(1, &poll), pb_STAGE_LIVE);
}

/* Two of four are a bare quorum, and the other two would never hear of their poll. */
static void twins_on_two_halves_of_the_panel(void **state) {
    (void)state;
    hall_panel.bare_quorum = true;
    hall_panel.roster_count = 4;
    serve(&hall_panel);
    const pb_Charter half = pair_poll(&hall_panel, 1, 0x3);
    assert_offer_refused(1, &half, pb_REASON_BAD_CHARTER);
}

static void a_replayed_poll(void **state) {
    (void)state;
    const pb_Charter counted = hall_live_poll(1);
    const pb_Charter dropped = hall_begin(2, BM_ENTRY_ECHO);
    const pb_Charter running = hall_begin(3, BM_ENTRY_ECHO);
    unsigned writes = hall_board(1)->machine.writes;
    assert_int_equal(hall_offer(1, &counted), pb_REASON_NONE);
    assert_int_equal(hall_board(1)->machine.writes, writes);
    assert_offer_refused(1, &dropped, pb_REASON_POLL_NUMBER);
    hall_exchange(&running, BM_ENTRY_LIVE);
    assert_int_equal(hall_stage(1, &running), pb_STAGE_LIVE);
}

static void a_number_used_again_after_its_key_is_destroyed(void **state) {
    (void)state;
    const pb_Charter poll = hall_live_poll(1);
    assert_int_equal(hall_destroy(1, &poll), pb_REASON_NONE);
    hall_reboot(1);
    assert_offer_refused(1, &poll, pb_REASON_POLL_NUMBER);
}

static void serve_another_panel(uint8_t id, bool holds_a_poll) {
    pb_Panel other = hall_panel;
    other.panel_id[0] = id;
    serve(&other);
    if (holds_a_poll) {
        const pb_Charter poll = pair_poll(&other, 1, FIRST_THREE);
        assert_int_equal(hall_offer(1, &poll), pb_REASON_NONE);
    }
}

static void a_number_used_again_after_a_wipe_and_other_panels(void **state) {
    (void)state;
    const pb_Charter poll = hall_live_poll(2);
    assert_int_equal(hall_wipe(1), pb_REASON_NONE);
    hall_reboot(1);
    serve(&hall_panel);
    assert_offer_refused(1, &poll, pb_REASON_POLL_NUMBER);

    for (uint8_t id = 1; id <= 7; id++) {
        serve_another_panel(100 + id, false);
        serve_another_panel(id, true);
    }
    serve(&hall_panel);
    assert_offer_refused(1, &poll, pb_REASON_POLL_NUMBER);
    serve_another_panel(8, true);
    serve(&hall_panel);
    assert_int_equal(hall_status(1, NULL)->last_poll, 2);
}

static void a_number_past_the_limit_or_none(void **state) {
    (void)state;
    pb_Charter poll = poll_numbered(hall_panel.most_polls + 1);
    assert_offer_refused(1, &poll, pb_REASON_POLL_NUMBER);
    poll.poll = 0;
    assert_offer_refused(1, &poll, pb_REASON_BAD_CHARTER);
    poll.poll = hall_panel.most_polls;
    assert_int_equal(hall_offer(1, &poll), pb_REASON_NONE);
}

static void an_approval_moved_to_another_poll(void **state) {
    (void)state;
    const pb_Charter trivial = hall_live_poll(1);
    const pb_Charter important = hall_live_poll(2);
    hall_count count = hall_count_of(&trivial, 9);
    assert_int_equal(hall_command(1, &count.approval), pb_REASON_NONE);
    assert_false(hall_status(1, NULL)->polls[1].approved);

    bm_charter_digest(count.lock.charter, &important);
    assert_int_equal(hall_order(1, &count.lock), pb_REASON_TOO_FEW_APPROVALS);
    assert_int_equal(hall_stage(1, &important), pb_STAGE_LIVE);
}

static void a_decryption_moved_to_another_poll(void **state) {
    (void)state;
    const pb_Charter trivial = hall_live_poll(1);
    const pb_Charter important = hall_live_poll(2);
    hall_count count = hall_count_of(&trivial, 9);
    assert_int_equal(hall_order(1, &count.lock), pb_REASON_NONE);
    bm_charter_digest(count.decrypt.charter, &important);
    assert_int_equal(hall_order(1, &count.decrypt), pb_REASON_WRONG_STAGE);

    const hall_count own = hall_count_of(&important, 10);
    assert_int_equal(hall_order(1, &own.lock), pb_REASON_NONE);
    assert_int_equal(hall_order(1, &count.decrypt), pb_REASON_OTHER_REQUEST);
}

/* A guardian that holds back its Confirm leaves the others with a key that never goes live. */
static void polls_until_the_store_is_full(void **state) {
    (void)state;
    const pb_Charter open = hall_live_poll(1);
    pb_Charter last = open;
    for (uint32_t number = 2; number <= BM_MAX_POLLS; number++) {
        last = hall_begin(number, BM_ENTRY_CONFIRM);
        assert_int_equal(hall_status(1, NULL)->free_slots, BM_MAX_POLLS - number);
    }
    const pb_Charter next = poll_numbered(BM_MAX_POLLS + 1);
    assert_offer_refused(1, &next, pb_REASON_STORE_FULL);
    assert_int_equal(hall_stage(1, &last), pb_STAGE_CONFIRMED);

    const pb_Charter abandoned = poll_numbered(2);
    assert_int_equal(hall_stage(1, &abandoned), pb_STAGE_ABANDONED);
    assert_int_equal(hall_destroy(1, &abandoned), pb_REASON_NONE);
    assert_int_equal(hall_offer(1, &next), pb_REASON_NONE);
    const pb_Charter after = poll_numbered(BM_MAX_POLLS + 2);
    assert_int_equal(hall_offer(1, &after), pb_REASON_NONE);
    assert_int_equal(hall_stage(1, &open), pb_STAGE_LIVE);
}

static void another_panel_or_election_in_place_of_a_key(void **state) {
    (void)state;
    static pair lone;
    const pb_Charter poll = hall_live_poll(1);
    hall_begin(2, BM_ENTRY_COMMIT);
    pb_Panel other = hall_panel;
    other.panel_id[0] ^= 1;
    assert_int_equal(hall_approve_panel(1, &other), pb_REASON_HOLDS_KEY);

    lone.charter = pair_poll(&hall_panel, 0, 0x19);
    lone.charter.election_id[0] = 1;
    lone.charter.policy = pb_POLICY_BUTTON;
    memset(lone.charter.panel_digest, 0, BM_DIGEST_SIZE);
    for (size_t i = 0; i < lone.charter.roster_count; i++) {
        lone.charter.roster[i].panel_number = 0;
    }
    memcpy(lone.tallier_seed, hall_tallier().seed, BM_SEED_SIZE);
    const pb_Message approval = pair_charter_approval(&lone, &lone.charter);
    assert_int_equal(hall_command(1, &approval), pb_REASON_HOLDS_KEY);
    assert_int_equal(hall_stage(1, &poll), pb_STAGE_LIVE);

    /* This board holds no key. A stray press must still not take it off the panel. */
    assert_offer_refused(4, &lone.charter, pb_REASON_USB_ONLY);
    assert_int_equal(hall_command(4, &approval), pb_REASON_NONE);
    const pb_Charter next = pair_poll(&hall_panel, 3, 0x19);
    assert_offer_refused(4, &next, pb_REASON_OTHER_PANEL);
}

#define CHEAT(name) cmocka_unit_test_setup(name, hall_open)

int main(void) {
    const struct CMUnitTest tests[] = {
        CHEAT(a_poll_that_somebody_else_signed),
        CHEAT(a_signed_poll_under_another_number_or_panel),
        CHEAT(a_poll_of_a_panel_that_the_holder_has_not_approved),
        CHEAT(a_panel_or_a_destruction_over_the_mesh),
        CHEAT(a_panel_that_is_forged_or_unsound),
        CHEAT(a_poll_with_changed_terms),
        CHEAT(a_stranger_among_the_guardians),
        CHEAT(no_guardian_to_spare),
        CHEAT(a_twin_of_a_poll),
        CHEAT(twins_on_two_halves_of_the_panel),
        CHEAT(a_replayed_poll),
        CHEAT(a_number_used_again_after_its_key_is_destroyed),
        CHEAT(a_number_used_again_after_a_wipe_and_other_panels),
        CHEAT(a_number_past_the_limit_or_none),
        CHEAT(an_approval_moved_to_another_poll),
        CHEAT(a_decryption_moved_to_another_poll),
        CHEAT(polls_until_the_store_is_full),
        CHEAT(another_panel_or_election_in_place_of_a_key),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
