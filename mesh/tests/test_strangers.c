/* Datagrams that are damaged, replayed, from another mesh, or from an address they may not use. */
#include "network.h"

#include <string.h>

#include "../src/router.h"

static const uint8_t note[] = "note";

/* Requires that a datagram changes nothing but a counter and the buffer it came in. */
static void assert_ignored(int index, const packet *stray, mesh_counter counter) {
    static mesh_station expected;
    mesh_station *station = &net.boards[index].station;
    memcpy(station->datagram, stray->bytes, stray->size);
    memcpy(&expected, station, sizeof expected);
    expected.counters[counter]++;
    mesh_router_receive(station, net.now_ms, stray->from, stray->size);
    assert_memory_equal(station, &expected, sizeof expected);
}

static void a_changed_bit_or_length_touches_no_state(void **state) {
    (void)state;
    start_chain(3, MESH_MTU_DEFAULT);
    assert_boards_talk(1, 0, 10);
    for (int kind = MESH_KIND_DATA; kind <= MESH_KIND_RECEIPT; kind++) {
        const packet *genuine = &net.boards[1].last_sent[kind];
        assert_true(genuine->size > MESH_OVERHEAD);
        for (size_t at = 0; at < genuine->size; at++) {
            packet changed = *genuine;
            changed.bytes[at] ^= (uint8_t)(1U << at % 8);
            assert_ignored(0, &changed, at == 0 ? MESH_COUNT_MALFORMED : MESH_COUNT_UNAUTHENTIC);
            changed = *genuine;
            changed.size = at;
            assert_ignored(0, &changed,
                           at <= MESH_OVERHEAD ? MESH_COUNT_MALFORMED : MESH_COUNT_UNAUTHENTIC);
        }
    }
}

static void the_usb_addresses_cannot_be_used_even_with_the_key(void **state) {
    (void)state;
    start_chain(2, MESH_MTU_DEFAULT);
    converge();
    for (int index = 0; index < 2; index++) {
        const frag_address pairs[][2] = {
            {MESH_USB_HOST, address_of(index)},
            {MESH_USB_HOST, MESH_USB_BOARD},
            {MESH_USB_HOST, FRAG_EVERYONE},
            {MESH_USB_BOARD, MESH_TALLIER},
            {77, MESH_USB_HOST},
            {77, MESH_USB_BOARD},
            {FRAG_EVERYONE, address_of(index)},
            {0, address_of(index)},
            {address_of(index), FRAG_EVERYONE},
        };
        for (size_t i = 0; i < sizeof pairs / sizeof pairs[0]; i++) {
            const mesh_datagram datagram = {
                {MESH_KIND_DATA, 5, pairs[i][0], pairs[i][1], 1, 1}, note, sizeof note};
            packet forged = {.from = net.boards[1 - index].radio};
            forged.size = mesh_datagram_seal(forged.bytes, &datagram, link_key);
            assert_ignored(index, &forged, MESH_COUNT_FORBIDDEN);
        }
    }
}

static void replayed_data_and_receipts_touch_no_state(void **state) {
    (void)state;
    start_chain(3, MESH_MTU_DEFAULT);
    assert_boards_talk(0, 2, 10);
    run_ms(100);
    for (int copy = 0; copy < 6; copy++) {
        assert_ignored(1, &net.boards[0].last_sent[MESH_KIND_DATA], MESH_COUNT_DUPLICATE);
        assert_ignored(1, &net.boards[0].last_sent[MESH_KIND_RECEIPT], MESH_COUNT_DUPLICATE);
    }
    /* After a reboot it numbers its announcements from 1 again, and waits for that very number. */
    packet old_receipt = net.boards[0].last_sent[MESH_KIND_RECEIPT];
    net.boards[0].on = false;
    boot(1);
    run_ms(5000);
    assert_ignored(1, &old_receipt, MESH_COUNT_DUPLICATE);
}

static void assert_teaches_nothing(int index, mesh_neighbour from, const packet *announcement) {
    mesh_station *station = &net.boards[index].station;
    mesh_routes before;
    memcpy(&before, &station->routes, sizeof before);
    memcpy(station->datagram, announcement->bytes, announcement->size);
    mesh_router_receive(station, net.now_ms, from, announcement->size);
    assert_memory_equal(&station->routes, &before, sizeof before);
}

static void a_recorded_announcement_draws_no_traffic(void **state) {
    (void)state;
    start_chain(3, MESH_MTU_DEFAULT);
    run_ms(500);
    packet recorded = net.boards[1].last_sent[MESH_KIND_ANNOUNCEMENT];
    run_ms(1500);
    assert_teaches_nothing(0, recorded.from, &recorded);

    net.boards[1].on = false;
    converge();
    assert_teaches_nothing(0, STRANGER, &recorded);
    run_ms(10000);
    assert_teaches_nothing(0, recorded.from, &recorded);

    net.boards[1].on = true;
    run_ms(2000);
    recorded = net.boards[1].last_sent[MESH_KIND_ANNOUNCEMENT];
    boot(0);
    assert_teaches_nothing(0, recorded.from, &recorded);
}

static void a_board_of_another_mesh_gets_no_answer(void **state) {
    (void)state;
    static const uint8_t other_key[MESH_KEY_SIZE] = {1, 2, 4};
    start_chain(2, MESH_MTU_DEFAULT);
    join(1, false, other_key);
    run_ms(2000);
    assert_true(counted(0, MESH_COUNT_UNAUTHENTIC) > 0);
    assert_int_equal(counted(0, MESH_COUNT_SENT), 0);
    assert_int_equal(route_at(0, 1), 0);
}

static void a_board_that_left_does_not_take_the_zero_key(void **state) {
    (void)state;
    static const uint8_t zero_key[MESH_KEY_SIZE];
    start_chain(2, MESH_MTU_DEFAULT);
    mesh_station_join(&net.boards[0].station, net.now_ms, NULL);
    join(1, false, zero_key);
    run_ms(2000);
    assert_memory_equal(net.boards[0].station.membership.link_key, zero_key, MESH_KEY_SIZE);
    assert_true(counted(0, MESH_COUNT_UNAUTHENTIC) > 0);
    assert_int_equal(counted(0, MESH_COUNT_SENT), 0);
}

static size_t endless_noise(void *context, mesh_neighbour *from, uint8_t *out, size_t capacity) {
    (void)context;
    (void)capacity;
    *from = STRANGER;
    memset(out, MESH_DATAGRAM_VERSION, 60);
    return 60;
}

static void an_endless_flood_does_not_starve_the_usb_port(void **state) {
    (void)state;
    static mesh_io flooded;
    start_chain(1, MESH_MTU_DEFAULT);
    flooded = *net.boards[0].station.io;
    flooded.radio_receive = endless_noise;
    net.boards[0].station.io = &flooded;
    assert_carries(terminal_endpoint(), MESH_USB_BOARD, endpoint_of(0), MESH_USB_HOST, 2000);
    assert_true(counted(0, MESH_COUNT_UNAUTHENTIC) > 0);
}

static void a_flood_does_not_starve_an_honest_peer(void **state) {
    (void)state;
    start_chain(3, MESH_MTU_DEFAULT);
    uint8_t noise[100];
    memset(noise, MESH_DATAGRAM_VERSION, sizeof noise);
    assert_int_equal(
        frag_send(endpoint_of(0), net.now_ms, address_of(2), FRAG_LANE_BULK, note, sizeof note, 0),
        FRAG_OK);
    for (int tick = 0; tick < 400; tick++) {
        for (int i = 0; i < 25; i++) {
            inject(1, STRANGER, noise, sizeof noise);
        }
        run_ms(TICK_MS);
    }
    assert_int_equal(take_messages(endpoint_of(2)), 1);
    assert_int_equal(counted(1, MESH_COUNT_UNAUTHENTIC), 400 * 25);
}

static void a_root_hears_the_tallier_only_on_its_own_cable(void **state) {
    (void)state;
    start_chain(2, MESH_MTU_DEFAULT);
    const mesh_datagram datagram = {
        {MESH_KIND_DATA, 5, MESH_TALLIER, FRAG_EVERYONE, 1, 1}, note, sizeof note};
    packet stray = {.from = net.boards[1].radio};
    stray.size = mesh_datagram_seal(stray.bytes, &datagram, link_key);
    assert_ignored(0, &stray, MESH_COUNT_FORBIDDEN);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_changed_bit_or_length_touches_no_state),
        cmocka_unit_test(the_usb_addresses_cannot_be_used_even_with_the_key),
        cmocka_unit_test(replayed_data_and_receipts_touch_no_state),
        cmocka_unit_test(a_recorded_announcement_draws_no_traffic),
        cmocka_unit_test(a_board_of_another_mesh_gets_no_answer),
        cmocka_unit_test(a_board_that_left_does_not_take_the_zero_key),
        cmocka_unit_test(an_endless_flood_does_not_starve_the_usb_port),
        cmocka_unit_test(a_flood_does_not_starve_an_honest_peer),
        cmocka_unit_test(a_root_hears_the_tallier_only_on_its_own_cable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
