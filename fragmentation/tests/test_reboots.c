/* Reboots, forgotten sessions, and the datagrams that outlive them. */
#include "network.h"

TEST(reboots_at_random_never_mix_or_double_a_message) {
    for (uint32_t seed = 0; seed < 60; seed++) {
        net_start(seed, 3, &board_config);
        net.loss_percent = seed % 3 * 20;
        net.replay_percent = 40;
        net.jitter_ms = seed % 4 * 60;
        for (uint32_t step = 0; step < 80; step++) {
            uint32_t node = random_below(&net.seed, 3);
            /* One size, so that a fragment of one message would fit another. */
            net_try_send(node, (node + 1 + step % 2) % 3, FRAG_LANE_BULK, BOARD_MESSAGE);
            net_run(random_below(&net.seed, 60));
            if (random_below(&net.seed, 8) == 0) {
                net_reboot(random_below(&net.seed, 3));
            }
        }
        net_finish(60000);
        uint32_t last = net_send(0, 1, FRAG_LANE_BULK, BOARD_MESSAGE);
        net_finish(60000);
        assert_true(net.messages[last].arrived);
    }
}

TEST(a_message_outlives_a_reboot_of_its_receiver_at_any_moment) {
    for (uint32_t moment_ms = 0; moment_ms < 100; moment_ms += 3) {
        net_start(1, 2, &board_config);
        net.lose_mask = 1U << 3;
        net_send(0, 1, FRAG_LANE_BULK, BOARD_MESSAGE);
        net_run(moment_ms);
        net_reboot(1);
        net_finish(2000);
        assert_true(net.messages[1].arrived);
        assert_true(net.taken >= 1);
    }
}

TEST(a_replay_of_earlier_boots_delivers_nothing_and_breaks_nothing) {
    for (uint32_t rebooted = 0; rebooted < 2; rebooted++) {
        net_start(1, 2, &board_config);
        for (uint32_t boot = 1; boot <= 4; boot++) {
            net_send(0, 1, FRAG_LANE_BULK, BOARD_MESSAGE);
            net_run(50);
            net_replay_all();
            net_finish(2000);
            net_reboot(rebooted);
            net_replay_all();
            net_run(100);
            assert_int_equal(net.taken, boot);
            assert_int_equal(net.arrived, boot);
        }
        assert_true(net_counter(1, "dropped_stale") > 0);
    }
}

TEST(what_has_arrived_stays_when_its_sender_reboots) {
    net_start(1, 2, &board_config);
    net.nodes[1].is_busy = true;
    net_send(0, 1, FRAG_LANE_BULK, BOARD_MESSAGE);
    net_finish(1000);
    net_reboot(0);
    net_send(0, 1, FRAG_LANE_BULK, BOARD_MESSAGE);
    net_finish(1000);
    net.nodes[1].is_busy = false;
    net_run(1);
    assert_int_equal(net.taken, 2);
}

static void start_with_one_slot_at_node_0(void) {
    net_start(1, 3, &board_config);
    net.nodes[0].config.max_peers = 1;
    net_reboot(0);
}

TEST(a_forgotten_peer_carries_on_and_its_replays_are_refused) {
    start_with_one_slot_at_node_0();
    for (uint32_t round = 1; round <= 4; round++) {
        net_send(1 + round % 2, 0, FRAG_LANE_CONTROL, 100);
        net_finish(1000);
        net_run(11000);
        net_replay_all();
        net_run(11000);
        assert_int_equal(net.arrived, round);
        assert_int_equal(net.taken, round);
    }
}

TEST(sending_to_a_forgotten_peer_does_not_revive_its_tickets) {
    start_with_one_slot_at_node_0();
    for (uint32_t from = 1; from <= 2; from++) {
        net_send(from, 0, FRAG_LANE_CONTROL, 100);
        net_run(11000);
    }
    net_send(0, 1, FRAG_LANE_CONTROL, 100);
    net_replay_all();
    net_finish(1000);
    assert_int_equal(net.messages[1].deliveries, 1);
}

TEST(a_message_that_a_forgetful_receiver_may_have_is_not_sent_again) {
    start_with_one_slot_at_node_0();
    net_send(1, 0, FRAG_LANE_CONTROL, 100);
    net_run(65); /* delivered, and the acknowledgement is in the air */
    assert_int_equal(net.taken, 1);
    net.nodes[1].is_cut_off = true;
    net_send(2, 0, FRAG_LANE_CONTROL, 100);
    net_run(12000);
    assert_true(net.messages[2].arrived);
    net_run(11000);
    net.nodes[1].is_cut_off = false;
    net_finish(2000);
    assert_false(net.messages[1].arrived);
    assert_int_equal(net.messages[1].deliveries, 1);
}

TEST(a_stray_broadcast_of_an_old_boot_does_not_shut_out_the_new_one) {
    net_start(1, 2, &board_config);
    net.lose_mask = 1;
    net_broadcast(0, 100);
    net_run(50);
    net_reboot(0);
    net_broadcast(0, 100);
    net_run(50);
    net_replay_all();
    net_broadcast(0, 100);
    net_run(50);
    assert_int_equal(net.messages[2].deliveries, 1);
    assert_int_equal(net.messages[3].deliveries, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reboots_at_random_never_mix_or_double_a_message),
        cmocka_unit_test(a_message_outlives_a_reboot_of_its_receiver_at_any_moment),
        cmocka_unit_test(a_replay_of_earlier_boots_delivers_nothing_and_breaks_nothing),
        cmocka_unit_test(what_has_arrived_stays_when_its_sender_reboots),
        cmocka_unit_test(a_forgotten_peer_carries_on_and_its_replays_are_refused),
        cmocka_unit_test(sending_to_a_forgotten_peer_does_not_revive_its_tickets),
        cmocka_unit_test(a_message_that_a_forgetful_receiver_may_have_is_not_sent_again),
        cmocka_unit_test(a_stray_broadcast_of_an_old_boot_does_not_shut_out_the_new_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
