/* Messages get through a bad network. network.c checks each one that does. */
#include "network.h"

static void exchange_random_messages(uint32_t nodes, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t from = random_below(&net.seed, nodes);
        uint32_t to = (from + 1 + random_below(&net.seed, nodes - 1)) % nodes;
        uint32_t largest = random_below(&net.seed, 2) ? BOARD_MESSAGE : 100;
        net_send(from, to, (frag_lane)random_below(&net.seed, 2),
                 4 + random_below(&net.seed, largest - 3));
    }
    net_finish(120000);
    assert_int_equal(net.arrived, count);
}

TEST(survives_loss_duplication_and_reordering) {
    for (uint32_t seed = 0; seed < 40; seed++) {
        net_start(seed, 3, &board_config);
        net.loss_percent = seed % 4 * 22;
        net.duplicate_percent = seed % 3 * 30;
        net.replay_percent = 10;
        net.jitter_ms = seed % 5 * 25;
        exchange_random_messages(3, 40);
    }
}

TEST(survives_three_quarters_lost_each_way) {
    frag_config patient = board_config;
    patient.give_up_ms = 120000;
    net_start(1, 2, &patient);
    net.loss_percent = 75;
    exchange_random_messages(2, 100);
}

TEST(uses_the_smaller_of_two_mtus) {
    net_start(1, 2, &board_config);
    net.nodes[1].config.mtu = FRAG_MIN_MTU;
    net_reboot(1);
    net.loss_percent = 30;
    exchange_random_messages(2, 200);
}

TEST(carries_every_size_in_the_least_memory) {
    frag_config least = {FRAG_MIN_MTU, 3000, 1, 3000, 3000, GIVE_UP_MS};
    net_start(1, 2, &least);
    net.delay_ms = 1;
    net.loss_percent = 10;
    for (uint32_t size = 4; size <= least.max_message; size++) {
        net_send(0, 1, FRAG_LANE_BULK, size);
    }
    net_finish(10000);
    assert_int_equal(net.arrived, net.sent);
}

TEST(carries_large_messages_of_many_blocks) {
    const uint32_t mtus[] = {FRAG_MIN_MTU, 1370};
    for (size_t i = 0; i < COUNT(mtus); i++) {
        frag_config large = {mtus[i], 256000, 2, 600000, 600000, GIVE_UP_MS};
        net_start(i, 2, &large);
        net.loss_percent = 30;
        net.jitter_ms = 5;
        net_send(0, 1, FRAG_LANE_BULK, 256000);
        net_send(0, 1, FRAG_LANE_BULK, 100001);
        net_finish(120000);
        assert_int_equal(net.arrived, 2);
    }
}

TEST(survives_every_pattern_of_loss_among_the_first_datagrams) {
    for (uint64_t mask = 0; mask < 256; mask++) {
        net_start(1, 2, &board_config);
        net.lose_mask = mask;
        net_send(0, 1, FRAG_LANE_BULK, BOARD_MESSAGE);
        net_finish(2000);
        assert_int_equal(net.arrived, 1);
    }
}

TEST(keeps_order_past_sixteen_bits_of_messages) {
    net_start(1, 2, &board_config);
    net.delay_ms = 0;
    net.replay_percent = 5;
    for (uint32_t i = 0; i < 66000; i++) {
        net_send(0, 1, FRAG_LANE_BULK, 4);
        net_run(1);
    }
    net_finish(1000);
    assert_int_equal(net.arrived, 66000);
}

TEST(resumes_after_weeks_of_silence) {
    net_start(1, 2, &board_config);
    for (uint32_t i = 0; i < 6; i++) {
        net_send(0, 1, FRAG_LANE_BULK, BOARD_MESSAGE);
        net_finish(100);
        net.now_ms += 0x30000000U * i;
    }
    assert_int_equal(net.arrived, 6);
}

TEST(a_broadcast_reaches_each_node_once) {
    net_start(1, 4, &board_config);
    net.duplicate_percent = 50;
    net_broadcast(0, BOARD_MESSAGE);
    net_broadcast(0, 10);
    net_run(100);
    net_replay_all();
    net_run(100);
    assert_int_equal(net.messages[1].deliveries, 3);
    assert_int_equal(net.messages[2].deliveries, 3);
}

TEST(a_broadcast_of_many_fragments_survives_a_lost_one) {
    frag_config narrow = board_config;
    narrow.mtu = 210;
    net_start(1, 2, &narrow);
    net.lose_mask = 1U << 2;
    net_broadcast(0, BOARD_MESSAGE);
    net_run(200);
    assert_int_equal(net.broadcasts_taken, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(survives_loss_duplication_and_reordering),
        cmocka_unit_test(survives_three_quarters_lost_each_way),
        cmocka_unit_test(uses_the_smaller_of_two_mtus),
        cmocka_unit_test(carries_every_size_in_the_least_memory),
        cmocka_unit_test(carries_large_messages_of_many_blocks),
        cmocka_unit_test(survives_every_pattern_of_loss_among_the_first_datagrams),
        cmocka_unit_test(keeps_order_past_sixteen_bits_of_messages),
        cmocka_unit_test(resumes_after_weeks_of_silence),
        cmocka_unit_test(a_broadcast_reaches_each_node_once),
        cmocka_unit_test(a_broadcast_of_many_fragments_survives_a_lost_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
