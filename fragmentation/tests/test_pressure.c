/* Busy receivers, full buffers and dead peers. */
#include "network.h"

static void keep_sending_to_node_0(uint32_t senders, uint32_t duration_ms) {
    for (uint32_t elapsed_ms = 0; elapsed_ms < duration_ms; elapsed_ms += 50) {
        for (uint32_t from = 1; from <= senders; from++) {
            net_try_send(from, 0, FRAG_LANE_BULK, BOARD_MESSAGE);
        }
        net_run(50);
    }
}

TEST(a_receiver_may_be_busy_for_longer_than_the_give_up_time) {
    net_start(1, 18, &board_config);
    net.nodes[0].config.receive_bytes = BOARD_MESSAGE;
    net_reboot(0);
    net.loss_percent = 30;
    net.jitter_ms = 30;
    net.nodes[0].is_busy = true;
    keep_sending_to_node_0(17, GIVE_UP_MS + 5000);
    frag_peer_status status;
    assert_true(frag_query_peer(net.nodes[17].endpoint, 0, &status));
    assert_true(status.busy);
    assert_int_equal(net.arrived, 1);
    net.nodes[0].is_busy = false;
    net_finish(60000);
    assert_true(net.sent >= 34);
    assert_int_equal(net.arrived, net.sent);
}

TEST(senders_share_a_small_buffer_evenly_and_waste_little) {
    net_start(1, 18, &board_config);
    keep_sending_to_node_0(17, 10000);
    uint32_t taken_from[18] = {0};
    for (uint32_t number = 1; number <= net.sent; number++) {
        taken_from[net.messages[number].from] += net.messages[number].deliveries;
    }
    assert_true(net.taken > 400);
    for (uint32_t from = 1; from <= 17; from++) {
        assert_in_range(taken_from[from], net.taken / 17 * 3 / 4, net.taken / 17 * 5 / 4);
    }
    assert_in_range(net.wire_bytes, 0, net.taken * BOARD_MESSAGE * 13 / 10);
}

TEST(later_messages_cannot_take_the_room_that_the_first_needs) {
    net_start(1, 2, &board_config);
    net.nodes[0].config.send_bytes = 20 * BOARD_MESSAGE;
    net_reboot(0);
    net.lose_mask = 3U << 2; /* both fragments of the first */
    for (uint32_t i = 0; i < 10; i++) {
        net_send(0, 1, FRAG_LANE_BULK, BOARD_MESSAGE);
    }
    net_finish(2000);
    assert_int_equal(net.arrived, 10);
}

TEST(control_passes_full_buffers_at_both_ends) {
    net_start(1, 5, &board_config);
    net.nodes[0].is_busy = true;
    keep_sending_to_node_0(2, 1000);
    net.nodes[3].is_cut_off = net.nodes[4].is_cut_off = true;
    net_send(1, 3, FRAG_LANE_BULK, BOARD_MESSAGE);
    assert_int_equal(net_try_send(1, 4, FRAG_LANE_BULK, 400), 0);
    uint32_t control = net_try_send(1, 0, FRAG_LANE_CONTROL, 400);
    net_run(45);
    assert_true(net.messages[control].arrived);
}

TEST(a_silent_peer_is_given_up_on_time_and_served_when_it_returns) {
    net_start(1, 2, &board_config);
    net_send(0, 1, FRAG_LANE_BULK, 100);
    net_finish(100);
    net.nodes[1].is_cut_off = true;
    net_send(0, 1, FRAG_LANE_BULK, BOARD_MESSAGE);
    net_run(GIVE_UP_MS - 1);
    assert_int_equal(frag_unsettled(net.nodes[0].endpoint, 1), 1);
    net_run(GIVE_UP_MS / 100);
    assert_int_equal(net.unknown, 1);
    assert_in_range(net.wire_bytes, 0, 4 * BOARD_MESSAGE);
    assert_int_equal(frag_idle_ms(net.nodes[0].endpoint, net.now_ms), UINT32_MAX);
    net.nodes[1].is_cut_off = false;
    net_send(0, 1, FRAG_LANE_BULK, BOARD_MESSAGE);
    net_finish(200);
    assert_int_equal(net.arrived, 2);
}

TEST(one_dead_peer_delays_nobody) {
    net_start(1, 3, &board_config);
    net.nodes[1].is_cut_off = true;
    while (net_try_send(0, 1, FRAG_LANE_BULK, BOARD_MESSAGE) != 0) {
    }
    uint32_t live = net_try_send(0, 2, FRAG_LANE_BULK, BOARD_MESSAGE);
    net_run(100);
    assert_true(net.messages[live].arrived);
}

TEST(many_dead_peers_that_are_tried_again_and_again_do_not_starve_a_live_one) {
    net_start(1, 2, &board_config);
    for (uint32_t elapsed_ms = 0; elapsed_ms < GIVE_UP_MS; elapsed_ms += 10) {
        for (uint32_t dead = 2; dead < 6; dead++) {
            net_try_send(0, dead, FRAG_LANE_BULK, BOARD_MESSAGE);
        }
        net_try_send(0, 1, FRAG_LANE_BULK, BOARD_MESSAGE);
        net_run(10);
    }
    assert_in_range(net.arrived, 30, net.sent);
}

TEST(dead_peers_do_not_keep_their_slots_from_a_live_one) {
    net_start(1, 2, &board_config);
    for (uint32_t dead = 0; dead < board_config.max_peers; dead++) {
        net_send(0, 100 + dead, FRAG_LANE_BULK, 10);
    }
    net_run(GIVE_UP_MS / 2);
    assert_int_not_equal(net_try_send(0, 1, FRAG_LANE_BULK, 10), 0);
}

TEST(a_sender_whose_half_message_was_dropped_for_room_still_delivers_it) {
    net_start(1, 3, &board_config);
    net.nodes[0].config.receive_bytes = BOARD_MESSAGE;
    net_reboot(0);
    net.lose_mask = 1U << 3;
    net_send(1, 0, FRAG_LANE_BULK, BOARD_MESSAGE);
    net_run(85);
    net.nodes[1].is_cut_off = true;
    net_send(2, 0, FRAG_LANE_BULK, BOARD_MESSAGE);
    net_run(GIVE_UP_MS / 3);
    assert_true(net.messages[2].arrived);
    assert_int_equal(net_counter(0, "dropped_unfinished"), 1);
    net.nodes[1].is_cut_off = false;
    net_finish(2000);
    assert_int_equal(net.arrived, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_receiver_may_be_busy_for_longer_than_the_give_up_time),
        cmocka_unit_test(senders_share_a_small_buffer_evenly_and_waste_little),
        cmocka_unit_test(later_messages_cannot_take_the_room_that_the_first_needs),
        cmocka_unit_test(control_passes_full_buffers_at_both_ends),
        cmocka_unit_test(a_silent_peer_is_given_up_on_time_and_served_when_it_returns),
        cmocka_unit_test(one_dead_peer_delays_nobody),
        cmocka_unit_test(many_dead_peers_that_are_tried_again_and_again_do_not_starve_a_live_one),
        cmocka_unit_test(dead_peers_do_not_keep_their_slots_from_a_live_one),
        cmocka_unit_test(a_sender_whose_half_message_was_dropped_for_room_still_delivers_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
