/* Speed and thrift, in virtual time. */
#include "network.h"

#define LARGE 256000U
#define BYTES_PER_MS 250U

static void start_on_a_narrow_channel(uint32_t nodes, uint32_t queue_bytes) {
    frag_config large = {1370, LARGE, 18, 2 * LARGE, 5 * LARGE, GIVE_UP_MS};
    net_start(1, nodes, &large);
    net.bytes_per_ms = BYTES_PER_MS;
    net.queue_bytes = queue_bytes;
}

TEST(radio_loss_does_not_slow_the_sender) {
    start_on_a_narrow_channel(2, 16000);
    net.loss_percent = 30;
    net_send(0, 1, FRAG_LANE_BULK, LARGE);
    net_finish(10000);
    uint32_t fewest_bytes = LARGE * 100 / 70;
    assert_in_range(net.messages[1].delay_ms, 1, fewest_bytes / BYTES_PER_MS * 13 / 10);
    assert_in_range(net.wire_bytes, LARGE, fewest_bytes * 12 / 10);
    frag_peer_status status;
    assert_true(frag_query_peer(net.nodes[0].endpoint, 1, &status));
    assert_in_range(status.loss_percent, 20, 40);
    assert_in_range(status.round_trip_ms, 45, 110);
}

TEST(senders_back_off_from_a_full_queue) {
    const struct {
        uint32_t senders;
        uint32_t queue_bytes;
        uint32_t most_wire_percent;
    } cases[] = {{1, 6000, 150}, {1, 16000, 105}, {4, 16000, 140}, {4, 64000, 105}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        start_on_a_narrow_channel(1 + cases[i].senders, cases[i].queue_bytes);
        for (uint32_t from = 1; from <= cases[i].senders; from++) {
            net_send(from, 0, FRAG_LANE_BULK, LARGE);
        }
        uint32_t payload = cases[i].senders * LARGE;
        net_finish(payload / BYTES_PER_MS * 12 / 10);
        assert_in_range(net.wire_bytes, payload, payload / 100 * cases[i].most_wire_percent);
        assert_int_equal(net_counter(1, "congestion_events") > 0, net.overflows > 0);
    }
}

TEST(sixteen_boards_that_swamp_the_channel_still_get_everything_through) {
    for (uint32_t loss_percent = 0; loss_percent <= 66; loss_percent += 66) {
        net_start(1, 16, &board_config);
        net.bytes_per_ms = BYTES_PER_MS;
        net.queue_bytes = 16000;
        net.loss_percent = loss_percent;
        for (uint32_t step = 1; step < 16; step++) {
            for (uint32_t from = 0; from < 16; from++) {
                net_send(from, (from + step) % 16, FRAG_LANE_BULK, BOARD_MESSAGE);
            }
        }
        net_finish(60000);
        assert_int_equal(net.arrived, 16 * 15);
    }
}

TEST(control_does_not_wait_behind_bulk) {
    start_on_a_narrow_channel(2, 64000);
    net_send(0, 1, FRAG_LANE_BULK, LARGE);
    net_run(500);
    uint32_t control = net_send(0, 1, FRAG_LANE_CONTROL, 100);
    net_finish(10000);
    assert_in_range(net.messages[control].delay_ms, 20, 60);
}

static void warm_up(void) {
    for (uint32_t i = 0; i < 20; i++) {
        net_send(0, 1, FRAG_LANE_BULK, BOARD_MESSAGE);
        net_finish(10000);
    }
}

TEST(a_lost_last_fragment_costs_about_a_round_trip) {
    net_start(1, 2, &board_config);
    warm_up();
    assert_int_equal(net_counter(0, "repairs_sent"), 0);
    net.lose_mask = 1U << 1;
    uint32_t number = net_send(0, 1, FRAG_LANE_BULK, BOARD_MESSAGE);
    net_finish(1000);
    assert_in_range(net.messages[number].delay_ms, 60, 70);
}

TEST(on_a_lossy_path_a_lost_fragment_costs_no_round_trip) {
    net_start(1, 2, &board_config);
    net.loss_percent = 25;
    warm_up();
    net_run(100);
    net.loss_percent = 0;
    net.lose_mask = 3;
    uint32_t number = net_send(0, 1, FRAG_LANE_BULK, BOARD_MESSAGE);
    net_finish(1000);
    assert_in_range(net.messages[number].delay_ms, 20, 25);
}

TEST(speed_returns_after_a_move_to_a_longer_route) {
    start_on_a_narrow_channel(2, 32000);
    net.delay_ms = 2;
    net_send(0, 1, FRAG_LANE_BULK, LARGE);
    net_finish(10000);
    net.delay_ms = 60;
    uint32_t number = 0;
    for (uint32_t i = 0; i < 10; i++) {
        number = net_send(0, 1, FRAG_LANE_BULK, LARGE);
        net_finish(20000);
    }
    assert_in_range(net.messages[number].delay_ms, 1, LARGE / BYTES_PER_MS * 13 / 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(radio_loss_does_not_slow_the_sender),
        cmocka_unit_test(senders_back_off_from_a_full_queue),
        cmocka_unit_test(sixteen_boards_that_swamp_the_channel_still_get_everything_through),
        cmocka_unit_test(control_does_not_wait_behind_bulk),
        cmocka_unit_test(a_lost_last_fragment_costs_about_a_round_trip),
        cmocka_unit_test(on_a_lossy_path_a_lost_fragment_costs_no_round_trip),
        cmocka_unit_test(speed_returns_after_a_move_to_a_longer_route),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
