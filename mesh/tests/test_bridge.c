#include "network.h"

static const uint8_t note[] = "note";

static void assert_tallier_talks(int index, size_t size) {
    assert_carries(terminal_endpoint(), address_of(index), endpoint_of(index), MESH_TALLIER, size);
    assert_carries(endpoint_of(index), MESH_TALLIER, terminal_endpoint(), address_of(index), size);
}

static void assert_usb_works(int index) {
    plug_terminal(index);
    assert_carries(terminal_endpoint(), MESH_USB_BOARD, endpoint_of(index), MESH_USB_HOST,
                   MESH_MAX_MESSAGE);
    assert_carries(endpoint_of(index), MESH_USB_HOST, terminal_endpoint(), MESH_USB_BOARD,
                   MESH_MAX_MESSAGE);
}

static void the_tallier_reaches_every_board_at_any_mtu(void **state) {
    (void)state;
    const uint32_t mtus[] = {MESH_MTU_MIN, 777, MESH_MTU_DEFAULT};
    for (size_t i = 0; i < sizeof mtus / sizeof mtus[0]; i++) {
        start_tree(6, mtus[i]);
        for (int index = 0; index < net.count; index++) {
            assert_tallier_talks(index, MESH_MAX_MESSAGE);
        }
        assert_int_equal(mesh_terminal_mtu(net.terminal), mtus[i]);
    }
}

static void the_talliers_broadcast_reaches_all_and_does_not_come_back(void **state) {
    (void)state;
    start_tree(6, MESH_MTU_DEFAULT);
    converge();
    assert_int_equal(frag_broadcast(terminal_endpoint(), net.now_ms, note, sizeof note), FRAG_OK);
    run_ms(500);
    for (int index = 0; index < net.count; index++) {
        assert_int_equal(take_messages(endpoint_of(index)), 1);
    }
    assert_int_equal(take_messages(terminal_endpoint()), 0);
}

static void usb_works_on_a_root_a_guardian_and_a_blank_board(void **state) {
    (void)state;
    start_chain(3, MESH_MTU_DEFAULT);
    boot_blank(2);
    for (int index = 0; index < net.count; index++) {
        assert_usb_works(index);
        assert_int_equal(net.boards[index].sent[MESH_KIND_DATA], 0);
    }
}

static void only_a_root_bridges(void **state) {
    (void)state;
    start_chain(3, MESH_MTU_DEFAULT);
    converge();
    inject_frame(1, &(mesh_frame){MESH_FRAME_DATA, MESH_TALLIER, address_of(2), note, sizeof note});
    inject_frame(1, &(mesh_frame){MESH_FRAME_DATA, MESH_TALLIER, address_of(1), note, sizeof note});
    run_ms(100);
    assert_int_equal(counted(1, MESH_COUNT_FORBIDDEN), 2);
    assert_int_equal(net.boards[1].sent[MESH_KIND_DATA], 0);

    assert_int_equal(frag_broadcast(endpoint_of(2), net.now_ms, note, sizeof note), FRAG_OK);
    run_ms(500);
    assert_int_equal(take_messages(endpoint_of(1)), 1);
    assert_int_equal(net.boards[1].frames_written, 0);
}

static void a_root_bridges_only_the_talliers_own_frames(void **state) {
    (void)state;
    start_chain(2, MESH_MTU_MIN);
    converge();
    const frag_address pairs[][2] = {
        {MESH_USB_HOST, address_of(1)},
        {MESH_USB_HOST, FRAG_EVERYONE},
        {77, address_of(1)},
        {MESH_TALLIER, MESH_USB_BOARD},
        {MESH_TALLIER, MESH_USB_HOST},
        {MESH_TALLIER, MESH_TALLIER},
    };
    size_t count = sizeof pairs / sizeof pairs[0];
    for (size_t i = 0; i < count; i++) {
        inject_frame(0,
                     &(mesh_frame){MESH_FRAME_DATA, pairs[i][0], pairs[i][1], note, sizeof note});
    }
    static const uint8_t too_long[MESH_MTU_MIN - MESH_OVERHEAD + 1];
    inject_frame(
        0, &(mesh_frame){MESH_FRAME_DATA, MESH_TALLIER, address_of(1), too_long, sizeof too_long});
    run_ms(100);
    assert_int_equal(counted(0, MESH_COUNT_FORBIDDEN), count);
    assert_int_equal(counted(0, MESH_COUNT_MALFORMED), 1);
    assert_int_equal(net.boards[0].sent[MESH_KIND_DATA], 0);
}

static void the_root_may_reboot_in_the_middle_of_a_message(void **state) {
    (void)state;
    static const uint8_t message[MESH_MAX_MESSAGE] = {7};
    for (uint32_t after_ms = 0; after_ms < 100; after_ms += TICK_MS) {
        start_chain(3, MESH_MTU_MIN);
        converge();
        assert_int_equal(frag_send(terminal_endpoint(), net.now_ms, address_of(2), FRAG_LANE_BULK,
                                   message, sizeof message, 0),
                         FRAG_OK);
        run_ms(after_ms);
        boot(0);
        run_ms(8000);
        assert_int_equal(take_messages(endpoint_of(2)), 1);
        assert_int_equal(frag_unsettled(terminal_endpoint(), address_of(2)), 0);
    }
}

static void two_roots_each_serve_their_own_tree(void **state) {
    (void)state;
    start_chain(4, MESH_MTU_DEFAULT);
    converge();
    join(2, true, link_key);
    net.boards[2].parent = NOBODY;
    converge();
    assert_tallier_talks(1, 100);
    plug_terminal(2);
    assert_tallier_talks(3, 100);
    assert_int_equal(route_at(0, 3), 0);
}

static void the_terminal_knows_when_its_board_is_silent(void **state) {
    (void)state;
    start_chain(1, MESH_MTU_DEFAULT);
    assert_false(mesh_terminal_connected(net.terminal, net.now_ms));
    run_ms(10000);
    assert_true(mesh_terminal_connected(net.terminal, net.now_ms));
    net.boards[0].on = false;
    run_ms(3100);
    assert_false(mesh_terminal_connected(net.terminal, net.now_ms));

    net.mtu = MESH_MTU_MIN;
    boot(0);
    run_ms(200);
    assert_true(mesh_terminal_connected(net.terminal, net.now_ms));
    assert_tallier_talks(0, MESH_MAX_MESSAGE);
}

static void an_mtu_out_of_range_is_refused(void **state) {
    (void)state;
    static mesh_station station;
    static const mesh_io io;
    assert_false(mesh_station_init(&station, &io, NULL, MESH_MTU_MIN - 1, 1));
    assert_false(mesh_station_init(&station, &io, NULL, MESH_MTU_DEFAULT + 1, 1));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tallier_reaches_every_board_at_any_mtu),
        cmocka_unit_test(the_talliers_broadcast_reaches_all_and_does_not_come_back),
        cmocka_unit_test(usb_works_on_a_root_a_guardian_and_a_blank_board),
        cmocka_unit_test(only_a_root_bridges),
        cmocka_unit_test(a_root_bridges_only_the_talliers_own_frames),
        cmocka_unit_test(the_root_may_reboot_in_the_middle_of_a_message),
        cmocka_unit_test(two_roots_each_serve_their_own_tree),
        cmocka_unit_test(the_terminal_knows_when_its_board_is_silent),
        cmocka_unit_test(an_mtu_out_of_range_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
