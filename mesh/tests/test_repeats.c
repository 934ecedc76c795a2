/* Data is repeated on the hops that lose much, and on no others. Prints figures for docs/mesh.md.
 */
#include "network.h"

#include "../src/router.h"

#define SETTLE_MS 40000U
/* A box of 225 kB, at the courier's pace. */
#define PIECES 170U
#define PIECE_SIZE 1320U
#define PIECE_GAP_MS 20U

static const uint8_t note[] = "note";

static void settle_at(uint32_t loss_percent) {
    net.loss_percent = loss_percent;
    run_ms(SETTLE_MS);
}

/* How often board `from` puts one datagram for board `to` on the air. */
static unsigned copies(int from, int to) {
    board *sender = &net.boards[from];
    unsigned before = sender->sent[MESH_KIND_DATA];
    mesh_router_originate(&sender->station, net.now_ms, address_of(from), address_of(to), note,
                          sizeof note);
    return sender->sent[MESH_KIND_DATA] - before;
}

static void copies_come_and_go_with_the_loss_in_both_directions(void **state) {
    (void)state;
    start_chain(2, MESH_MTU_DEFAULT);
    settle_at(5);
    assert_int_equal(copies(0, 1) + copies(1, 0), 2);
    settle_at(65);
    assert_int_equal(copies(0, 1), 1 + MESH_MOST_REPEATS);
    assert_int_equal(copies(1, 0), 1 + MESH_MOST_REPEATS);
    settle_at(0);
    assert_int_equal(copies(0, 1) + copies(1, 0), 2);
    assert_int_equal(counted_by_all(MESH_COUNT_REPEATED), 2 * MESH_MOST_REPEATS);
}

static void an_outage_is_not_taken_for_loss(void **state) {
    (void)state;
    start_chain(2, MESH_MTU_DEFAULT);
    settle_at(0);
    settle_at(100);
    net.loss_percent = 0;
    run_ms(1500);
    assert_int_equal(copies(0, 1), 1);
    assert_int_equal(copies(1, 0), 1);
}

static void only_the_lossy_hop_has_copies_and_a_relay_passes_on_one(void **state) {
    (void)state;
    start_chain(3, MESH_MTU_DEFAULT);
    settle_at(0);
    net.boards[1].station.uplink.history = UINT32_MAX;
    run_ms(1500);
    assert_int_equal(copies(0, 2), 1 + MESH_MOST_REPEATS);
    run_ms(100);
    assert_int_equal(net.boards[1].sent[MESH_KIND_DATA], 1);
    assert_int_equal(counted(1, MESH_COUNT_DUPLICATE), MESH_MOST_REPEATS);
}

static void a_child_that_asks_for_more_gets_only_the_most(void **state) {
    (void)state;
    start_chain(2, MESH_MTU_DEFAULT);
    settle_at(0);
    const packet *last = &net.boards[1].last_sent[MESH_KIND_ANNOUNCEMENT];
    mesh_datagram greedy;
    assert_int_equal(mesh_datagram_open(&greedy, last->bytes, last->size, link_key),
                     MESH_DATAGRAM_OK);
    greedy.header.sequence++;
    greedy.header.hops_left = UINT8_MAX;
    inject_sealed(0, last->from, &greedy);
    run_ms(TICK_MS);
    assert_int_equal(copies(0, 1), 1 + MESH_MOST_REPEATS);
}

static void assert_recordings_leave(mesh_hop_history history, unsigned expected_copies) {
    start_chain(2, MESH_MTU_DEFAULT);
    settle_at(0);
    packet announcement = net.boards[1].last_sent[MESH_KIND_ANNOUNCEMENT];
    packet receipt = net.boards[0].last_sent[MESH_KIND_RECEIPT];
    net.boards[1].station.uplink.history = history;
    run_ms(1500);
    for (int i = 0; i < 40; i++) {
        inject(0, announcement.from, announcement.bytes, announcement.size);
        inject(1, receipt.from, receipt.bytes, receipt.size);
        run_ms(TICK_MS);
    }
    assert_int_equal(copies(0, 1), expected_copies);
    assert_int_equal(copies(1, 0), expected_copies);
}

static void recordings_neither_start_copies_nor_end_them(void **state) {
    (void)state;
    assert_recordings_leave(0, 1);
    assert_recordings_leave(UINT32_MAX, 1 + MESH_MOST_REPEATS);
}

/* Floods each piece until every board has it, as the courier does. Returns how many floods. */
static unsigned flood_a_box(void) {
    static const uint8_t piece[PIECE_SIZE];
    unsigned floods = 0;
    for (unsigned i = 0; i < PIECES; i++) {
        for (uint32_t lacking = (1U << net.count) - 2; lacking != 0; floods++) {
            assert_int_equal(frag_broadcast(endpoint_of(0), net.now_ms, piece, sizeof piece),
                             FRAG_OK);
            run_ms(PIECE_GAP_MS);
            for (int j = 1; j < net.count; j++) {
                lacking &= ~((uint32_t)(take_messages(endpoint_of(j)) > 0) << j);
            }
        }
    }
    return floods;
}

static void a_box_reaches_five_holders_in_few_floods(void **state) {
    (void)state;
    for (uint32_t loss_percent = 0; loss_percent <= 40; loss_percent += 10) {
        net.random_state = 1;
        start_tree(6, MESH_MTU_DEFAULT);
        settle_at(loss_percent);
        uint32_t before = counted_by_all(MESH_COUNT_SENT);
        unsigned floods = flood_a_box();
        print_message("%u%% loss: %u ms, %u datagrams\n", loss_percent, floods * PIECE_GAP_MS,
                      counted_by_all(MESH_COUNT_SENT) - before);
        assert_in_range(floods, PIECES, loss_percent == 0 ? PIECES : 5 * PIECES / 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(copies_come_and_go_with_the_loss_in_both_directions),
        cmocka_unit_test(an_outage_is_not_taken_for_loss),
        cmocka_unit_test(only_the_lossy_hop_has_copies_and_a_relay_passes_on_one),
        cmocka_unit_test(a_child_that_asks_for_more_gets_only_the_most),
        cmocka_unit_test(recordings_neither_start_copies_nor_end_them),
        cmocka_unit_test(a_box_reaches_five_holders_in_few_floods),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
