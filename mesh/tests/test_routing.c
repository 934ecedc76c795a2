#include "network.h"

#include "../src/router.h"

static const uint8_t note[] = "note";

static void every_board_reaches_every_other(void **state) {
    (void)state;
    start_tree(MAX_BOARDS, MESH_MTU_DEFAULT);
    assert_in_range(converge(), 0, 300);
    for (int from = 0; from < net.count; from++) {
        for (int to = 0; to < net.count; to++) {
            if (from != to) {
                assert_boards_talk(from, to, 100);
            }
        }
    }
    assert_int_equal(counted_by_all(MESH_COUNT_NO_ROUTE), 0);
}

static void boards_learn_their_place(void **state) {
    (void)state;
    start_tree(MAX_BOARDS, MESH_MTU_DEFAULT);
    run_ms(2000);
    assert_int_equal(mesh_station_place(&net.boards[0].station).level, 1);
    assert_int_equal(mesh_station_place(&net.boards[0].station).parent, 0);
    assert_int_equal(mesh_station_place(&net.boards[16].station).level, 6);
    assert_int_equal(mesh_station_place(&net.boards[16].station).parent, address_of(8));

    net.boards[8].on = false;
    run_ms(11000);
    assert_int_equal(mesh_station_place(&net.boards[16].station).level, 0);
    assert_int_equal(mesh_station_place(&net.boards[16].station).parent, 0);
}

static void routes_hold_while_half_is_lost_on_each_hop(void **state) {
    (void)state;
    start_tree(MAX_BOARDS, MESH_MTU_MIN);
    net.loss_percent = 50;
    assert_in_range(converge(), 0, 10000);
    for (int second = 0; second < 120; second++) {
        run_ms(1000);
        assert_int_equal(converge(), TICK_MS);
    }
    assert_boards_talk(0, 4, MESH_MAX_MESSAGE);
    assert_boards_talk(2, 3, MESH_MAX_MESSAGE);
}

static void a_broadcast_crosses_each_link_once(void **state) {
    (void)state;
    start_tree(MAX_BOARDS, MESH_MTU_DEFAULT);
    converge();
    const mesh_datagram datagram = {
        {MESH_KIND_DATA, MESH_HOP_LIMIT, 77, FRAG_EVERYONE, 1, 1}, note, sizeof note};
    inject_sealed(9, STRANGER, &datagram);
    run_ms(200);
    unsigned copies = 0;
    for (int i = 0; i < net.count; i++) {
        copies += net.boards[i].sent[MESH_KIND_DATA];
    }
    assert_int_equal(copies, net.count - 1);

    assert_int_equal(frag_broadcast(endpoint_of(9), net.now_ms, note, sizeof note), FRAG_OK);
    run_ms(500);
    for (int i = 0; i < net.count; i++) {
        assert_int_equal(take_messages(endpoint_of(i)), i != 9);
    }
    assert_int_equal(take_messages(terminal_endpoint()), 1);
}

static void a_subtree_that_moves_is_found_at_once(void **state) {
    (void)state;
    start_tree(MAX_BOARDS, MESH_MTU_DEFAULT);
    run_ms(3000);
    net.boards[4].parent = 7;
    net.boards[4].radio = 555;
    run_ms(500);
    /* The old branch still lists it, and must not win it back. */
    for (uint32_t waited_ms = 0; waited_ms < MESH_CHILD_TIMEOUT_MS; waited_ms += TICK_MS) {
        assert_int_equal(route_at(1, 16), net.boards[3].radio);
        run_ms(TICK_MS);
    }
    assert_int_equal(converge(), TICK_MS);
    assert_boards_talk(5, 16, 2000);
}

static void a_child_may_take_over_anothers_radio_address(void **state) {
    (void)state;
    start_tree(8, MESH_MTU_DEFAULT);
    converge();
    net.boards[2].on = false;
    net.boards[3].radio = net.boards[2].radio;
    net.boards[2].radio = 555;
    assert_in_range(converge(), 0, 1500);
    assert_boards_talk(0, 7, 100);
}

static void a_rebooted_relay_or_root_relearns_within_a_period(void **state) {
    (void)state;
    for (int victim = 0; victim < 4; victim++) {
        start_chain(5, MESH_MTU_DEFAULT);
        run_ms(2000);
        boot(victim);
        assert_in_range(converge(), 0, 1300);
        assert_boards_talk(0, 4, 2000);
    }
}

static void a_board_that_never_returns_is_forgotten(void **state) {
    (void)state;
    start_chain(5, MESH_MTU_DEFAULT);
    converge();
    net.boards[3].on = false;
    assert_in_range(converge(), 0, MESH_CHILD_TIMEOUT_MS + 1200);
    assert_int_equal(
        frag_send(endpoint_of(1), net.now_ms, address_of(4), FRAG_LANE_BULK, note, sizeof note, 0),
        FRAG_OK);
    run_ms(MESH_GIVE_UP_MS + 2000);
    frag_outcome outcome;
    assert_true(frag_next_outcome(endpoint_of(1), &outcome));
    assert_false(outcome.arrived);
    assert_true(counted(0, MESH_COUNT_NO_ROUTE) > 0);
}

static void a_partition_of_a_minute_heals(void **state) {
    (void)state;
    start_chain(5, MESH_MTU_DEFAULT);
    converge();
    net.boards[2].parent = NOBODY;
    run_ms(60000);
    assert_boards_talk(4, 2, 100);
    net.boards[2].parent = 1;
    assert_in_range(converge(), 0, 500);
    assert_boards_talk(0, 4, 2000);
}

static void a_loop_of_parents_is_quiet_and_heals(void **state) {
    (void)state;
    start_chain(5, MESH_MTU_DEFAULT);
    converge();
    net.boards[1].parent = 3;
    run_ms(1000);
    net.boards[4].on = false;
    uint32_t sent_before = counted_by_all(MESH_COUNT_SENT);
    const mesh_datagram datagram = {
        {MESH_KIND_DATA, MESH_HOP_LIMIT, 77, MESH_TALLIER, 1, 1}, note, sizeof note};
    inject_sealed(2, STRANGER, &datagram);
    run_ms(40000);
    for (int i = 1; i <= 3; i++) {
        assert_int_equal(net.boards[i].sent[MESH_KIND_DATA], 1);
        assert_int_equal(mesh_station_place(&net.boards[i].station).level, 0);
        assert_int_equal(route_at(i, 4), 0);
    }
    assert_in_range(counted_by_all(MESH_COUNT_SENT) - sent_before, 0, 3 * 40 * 10);

    net.boards[1].parent = 0;
    assert_in_range(converge(), 0, MESH_CHILD_TIMEOUT_MS + 1200);
    assert_boards_talk(0, 3, 2000);
}

static void the_hop_limit_ends_a_journey(void **state) {
    (void)state;
    start_chain(5, MESH_MTU_DEFAULT);
    converge();
    const mesh_datagram datagram = {{MESH_KIND_DATA, 2, 77, MESH_TALLIER, 1, 1}, note, sizeof note};
    inject_sealed(4, STRANGER, &datagram);
    run_ms(100);
    assert_int_equal(counted(2, MESH_COUNT_HOP_LIMIT), 1);
    assert_int_equal(net.boards[2].sent[MESH_KIND_DATA], 0);
}

static void a_injects_loss_the_share_asked_for(void **state) {
    (void)state;
    start_chain(1, MESH_MTU_DEFAULT);
    mesh_station_set_loss(&net.boards[0].station, 30);
    for (int i = 0; i < 10000; i++) {
        inject(0, STRANGER, note, sizeof note);
        run_ms(TICK_MS);
    }
    assert_in_range(counted(0, MESH_COUNT_INJECTED_LOSS), 2800, 3200);
}

static void a_datagram_is_not_sent_back_where_it_came_from(void **state) {
    (void)state;
    start_chain(2, MESH_MTU_DEFAULT);
    converge();
    const mesh_datagram datagram = {{MESH_KIND_DATA, 5, 77, 88, 1, 1}, note, sizeof note};
    inject_sealed(1, net.boards[0].radio, &datagram);
    run_ms(100);
    assert_int_equal(counted(1, MESH_COUNT_NO_ROUTE), 1);
    assert_int_equal(net.boards[1].sent[MESH_KIND_DATA], 0);
}

static bool refuse(void *context, mesh_neighbour to, const uint8_t *datagram, size_t size) {
    (void)context, (void)to, (void)datagram, (void)size;
    return false;
}

static void a_full_radio_queue_costs_one_datagram_of_a_burst(void **state) {
    (void)state;
    static const uint8_t message[MESH_MAX_MESSAGE];
    static mesh_io full;
    start_chain(2, MESH_MTU_MIN);
    assert_boards_talk(0, 1, MESH_MAX_MESSAGE);
    run_ms(100);
    mesh_station *station = &net.boards[0].station;
    full = *station->io;
    full.radio_send = refuse;
    station->io = &full;
    net.boards[0].queued = 0;
    assert_int_equal(frag_send(endpoint_of(0), net.now_ms, address_of(1), FRAG_LANE_BULK, message,
                               sizeof message, 0),
                     FRAG_OK);
    assert_in_range(mesh_station_pump(station, net.now_ms), 1, 10);
    assert_int_equal(counted(0, MESH_COUNT_QUEUE_FULL), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_board_reaches_every_other),
        cmocka_unit_test(boards_learn_their_place),
        cmocka_unit_test(routes_hold_while_half_is_lost_on_each_hop),
        cmocka_unit_test(a_broadcast_crosses_each_link_once),
        cmocka_unit_test(a_subtree_that_moves_is_found_at_once),
        cmocka_unit_test(a_child_may_take_over_anothers_radio_address),
        cmocka_unit_test(a_rebooted_relay_or_root_relearns_within_a_period),
        cmocka_unit_test(a_board_that_never_returns_is_forgotten),
        cmocka_unit_test(a_partition_of_a_minute_heals),
        cmocka_unit_test(a_loop_of_parents_is_quiet_and_heals),
        cmocka_unit_test(the_hop_limit_ends_a_journey),
        cmocka_unit_test(a_injects_loss_the_share_asked_for),
        cmocka_unit_test(a_datagram_is_not_sent_back_where_it_came_from),
        cmocka_unit_test(a_full_radio_queue_costs_one_datagram_of_a_burst),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
