/* Floods at node 0 must not starve node 1. They cannot grow memory: the endpoint lies in an
 * allocation of exactly frag_memory_size, under AddressSanitizer. */
#include "../src/wire.h"
#include "network.h"

#define FLOODER 1000U

static uint8_t zeros[FRAG_MAX_MESSAGE];

static void inject(frag_address from, const uint8_t *bytes, size_t size) {
    frag_input(net.nodes[0].endpoint, net.now_ms, from, bytes, size);
}

static void inject_first_fragment(frag_address from, frag_kind kind, uint32_t ticket,
                                  uint32_t sequence, uint32_t size) {
    frag_data data = {
        .ticket = ticket,
        .lane = (uint8_t)(sequence % 2),
        .sequence = sequence / 2,
        .shape = frag_shape_for(size, NET_MTU),
    };
    uint8_t bytes[NET_MTU];
    inject(from, bytes, frag_wire_write_data(bytes, kind, &data, zeros));
}

static void inject_hello(frag_address from) {
    uint8_t bytes[NET_MTU];
    inject(from, bytes, frag_wire_write_handshake(bytes, FRAG_KIND_HELLO, &(frag_handshake){0}));
}

/* Call it when node 0 has nothing else to send. */
static uint32_t get_ticket(frag_address from) {
    inject_hello(from);
    uint8_t bytes[NET_MTU];
    frag_address to = 0;
    size_t size = frag_output(net.nodes[0].endpoint, net.now_ms, &to, bytes);
    frag_datagram grant;
    assert_true(frag_wire_parse(&grant, bytes, size));
    assert_int_equal(grant.kind, FRAG_KIND_GRANT);
    return grant.handshake.ticket;
}

/* Returns how long five honest messages took. */
static uint32_t send_during(void (*flood)(uint32_t round)) {
    net_start(1, 2, &board_config);
    uint32_t round = 0;
    for (; net.arrived < 5; round++) {
        assert_in_range(round, 0, 10000);
        flood(round);
        if (round > 10 && net.sent < 5) {
            net_try_send(1, 0, FRAG_LANE_BULK, BOARD_MESSAGE);
        }
        net_run(5);
    }
    assert_int_equal(net.taken, 5);
    assert_int_equal(net.unknown, 0);
    return round * 5;
}

static void from_strangers(uint32_t round) {
    for (uint32_t i = 0; i < 40; i++) {
        frag_address from = FLOODER + round * 40 + i;
        inject_hello(from);
        inject_first_fragment(from, FRAG_KIND_DATA, from, 0, BOARD_MESSAGE);
    }
}

TEST(strangers_take_no_slot_and_no_room) {
    assert_in_range(send_during(from_strangers), 0, 400);
    frag_peer_status status;
    assert_false(frag_query_peer(net.nodes[0].endpoint, FLOODER, &status));
    assert_true(net_counter(0, "dropped_stale") > 1000);
    assert_true(net_counter(0, "dropped_no_reply_slot") > 0);
}

static void first_fragments_in_one_session(uint32_t round) {
    static uint32_t ticket;
    ticket = round == 0 ? get_ticket(FLOODER) : ticket;
    for (uint32_t sequence = 0; sequence < 40; sequence++) {
        inject_first_fragment(FLOODER, FRAG_KIND_DATA, ticket, sequence, BOARD_MESSAGE);
    }
}

TEST(a_member_that_finishes_nothing_leaves_room) {
    assert_in_range(send_during(first_fragments_in_one_session), 0, 1000);
    assert_true(net_counter(0, "dropped_no_room") > 0);
    assert_true(net_counter(0, "dropped_out_of_window") > 0);
}

static void first_fragments_in_new_sessions(uint32_t round) {
    uint32_t ticket = get_ticket(FLOODER + round % 4);
    for (uint32_t sequence = 0; sequence < 8; sequence++) {
        inject_first_fragment(FLOODER + round % 4, FRAG_KIND_DATA, ticket, sequence, BOARD_MESSAGE);
    }
}

TEST(members_that_keep_starting_over_wait_their_turn) {
    assert_in_range(send_during(first_fragments_in_new_sessions), 0, 2000);
}

static void oversized(uint32_t round) {
    static uint32_t ticket;
    ticket = round == 0 ? get_ticket(FLOODER) : ticket;
    inject_first_fragment(FLOODER, FRAG_KIND_DATA, ticket, 0, BOARD_MESSAGE + 1);
    inject_first_fragment(FLOODER, FRAG_KIND_BROADCAST, ticket, round, FRAG_MAX_MESSAGE);
}

TEST(oversized_lengths_take_nothing) {
    uint32_t took_ms = send_during(oversized);
    assert_in_range(took_ms, 0, 400);
    assert_int_equal(net_counter(0, "dropped_too_large"), 2 * took_ms / 5);
}

static void unfinished_broadcasts_of_many(uint32_t round) {
    for (uint32_t i = 0; i < 40; i++) {
        inject_first_fragment(FLOODER + round * 40 + i, FRAG_KIND_BROADCAST, 1, 0, BOARD_MESSAGE);
    }
}

static void unfinished_broadcasts_of_a_few(uint32_t round) {
    inject_first_fragment(FLOODER + round % 4, FRAG_KIND_BROADCAST, 1, 0, BOARD_MESSAGE);
}

TEST(unfinished_broadcasts_give_way) {
    assert_in_range(send_during(unfinished_broadcasts_of_a_few), 0, 1000);
    assert_in_range(send_during(unfinished_broadcasts_of_many), 0, 1000);
}

static void noise_in_the_honest_name(uint32_t round) {
    for (uint32_t i = 0; i < 40; i++) {
        uint8_t bytes[40];
        for (size_t k = 0; k < sizeof bytes; k++) {
            bytes[k] = (uint8_t)random_below(&net.seed, 256);
        }
        inject(1, bytes, (round + i) % sizeof bytes);
    }
}

TEST(noise_is_counted_and_dropped) {
    assert_in_range(send_during(noise_in_the_honest_name), 0, 400);
    assert_true(net_counter(0, "dropped_version") > 0);
    assert_true(net_counter(0, "dropped_malformed") > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(strangers_take_no_slot_and_no_room),
        cmocka_unit_test(a_member_that_finishes_nothing_leaves_room),
        cmocka_unit_test(members_that_keep_starting_over_wait_their_turn),
        cmocka_unit_test(oversized_lengths_take_nothing),
        cmocka_unit_test(unfinished_broadcasts_give_way),
        cmocka_unit_test(noise_is_counted_and_dropped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
