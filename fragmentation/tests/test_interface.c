/* The promises of frag.h that need no faulty network. */
#include "network.h"

#include <stdlib.h>

TEST(the_static_size_is_enough_at_any_alignment) {
    const uint32_t peers[] = {1, 18, FRAG_MAX_PEERS};
    const uint32_t buffers[] = {1, 31, 2688, 8063, 1000001};
    for (size_t i = 0; i < COUNT(peers) * COUNT(buffers); i++) {
        uint32_t bytes = buffers[i % COUNT(buffers)];
        frag_config config = {1400, bytes, peers[i / COUNT(buffers)], bytes, bytes, 1000};
        size_t size = frag_memory_size(&config);
        assert_in_range(size, 1, FRAG_MEMORY_SIZE(config.max_peers, bytes, bytes));
        uint8_t *memory = malloc(size + i);
        assert_null(frag_init(memory + i, size - 1, &config, 1));
        assert_non_null(frag_init(memory + i, size, &config, 1));
        free(memory);
    }
}

TEST(settings_out_of_range_are_refused) {
    const frag_config wrong[] = {
        {FRAG_MIN_MTU - 1, 100, 1, 100, 100, 1000},
        {FRAG_MAX_MTU + 1, 100, 1, 100, 100, 1000},
        {1400, 0, 1, 100, 100, 1000},
        {1400, FRAG_MAX_MESSAGE + 1, 1, FRAG_MAX_BUFFER, FRAG_MAX_BUFFER, 1000},
        {1400, 100, 0, 100, 100, 1000},
        {1400, 100, UINT32_MAX, 100, 100, 1000},
        {1400, 100, 1, 99, 100, 1000},
        {1400, 100, 1, 100, 99, 1000},
        {1400, 100, 1, UINT32_MAX, 100, 1000},
        {1400, 100, 1, 100, UINT32_MAX, 1000},
        {1400, 100, 1, 100, 100, 0},
    };
    static uint8_t memory[8192];
    for (size_t i = 0; i < COUNT(wrong); i++) {
        assert_int_equal(frag_memory_size(&wrong[i]), 0);
        assert_null(frag_init(memory, sizeof memory, &wrong[i], 1));
    }
}

TEST(bad_arguments_are_refused) {
    static const uint8_t data[BOARD_MESSAGE + 1];
    net_start(1, 1, &board_config);
    frag_endpoint *end = net.nodes[0].endpoint;
    assert_int_equal(frag_send(end, 0, 1, FRAG_LANE_BULK, data, sizeof data, 0), FRAG_INVALID);
    assert_int_equal(frag_send(end, 0, 1, (frag_lane)2, data, 1, 0), FRAG_INVALID);
    assert_int_equal(frag_send(end, 0, 1, FRAG_LANE_BULK, NULL, 1, 0), FRAG_INVALID);
    assert_int_equal(frag_send(end, 0, FRAG_EVERYONE, FRAG_LANE_BULK, data, 1, 0), FRAG_INVALID);
    assert_int_equal(frag_broadcast(end, 0, data, sizeof data), FRAG_INVALID);
    assert_int_equal(frag_idle_ms(end, 0), UINT32_MAX);
}

TEST(a_message_too_large_for_its_receiver_fails_alone) {
    net_start(1, 2, &board_config);
    net.nodes[1].config.max_message = 1000;
    net_reboot(1);
    net_send(0, 1, FRAG_LANE_BULK, 1001);
    net_send(0, 1, FRAG_LANE_BULK, 1000);
    net_finish(100);
    assert_false(net.messages[1].arrived);
    assert_true(net.messages[2].arrived);
    assert_int_equal(net_counter(0, "dropped_too_large"), 1);
}

/* The datagram comes in at one time by the receiver's clock, and `from` sends at its own. */
static void pass(uint32_t from, uint32_t sent_ms, uint32_t received_ms) {
    uint8_t bytes[NET_MTU];
    frag_address to = 0;
    size_t size = frag_output(net.nodes[from].endpoint, sent_ms, &to, bytes);
    assert_int_equal(to, !from);
    assert_int_not_equal(size, 0);
    frag_input(net.nodes[!from].endpoint, received_ms, from, bytes, size);
}

TEST(an_empty_message_crosses_between_clocks_that_disagree) {
    net_start(1, 2, &board_config);
    frag_endpoint *sender = net.nodes[0].endpoint;
    assert_int_equal(frag_send(sender, 500, 1, FRAG_LANE_CONTROL, NULL, 0, 77), FRAG_OK);
    pass(0, 500, 9000);
    pass(1, 9000, 500);
    pass(0, 499, 9000); /* a stale reading */
    pass(1, 9001, 500); /* the receiver's clock has ticked, and the sender's not yet */

    frag_message message;
    uint8_t bytes[BOARD_MESSAGE];
    assert_true(frag_receive(net.nodes[1].endpoint, &message, bytes));
    assert_int_equal(message.size, 0);
    frag_outcome outcome;
    assert_true(frag_next_outcome(sender, &outcome));
    assert_true(outcome.arrived && outcome.token == 77);
    frag_peer_status status;
    assert_true(frag_query_peer(sender, 1, &status));
    assert_int_equal(status.round_trip_ms, 1);
}

TEST(a_pause_of_our_own_is_not_the_peers_silence) {
    net_start(1, 2, &board_config);
    net_send(0, 1, FRAG_LANE_BULK, 100);
    net.now_ms += 2 * GIVE_UP_MS;
    net_finish(100);
    assert_int_equal(net.arrived, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_static_size_is_enough_at_any_alignment),
        cmocka_unit_test(settings_out_of_range_are_refused),
        cmocka_unit_test(bad_arguments_are_refused),
        cmocka_unit_test(a_message_too_large_for_its_receiver_fails_alone),
        cmocka_unit_test(an_empty_message_crosses_between_clocks_that_disagree),
        cmocka_unit_test(a_pause_of_our_own_is_not_the_peers_silence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
