/* How long routes take to come right, on the virtual clock. Prints the figures in docs/mesh.md. */
#include "network.h"

#include <stdlib.h>

#define RUNS 100

static int compare(const void *a, const void *b) {
    uint32_t left = *(const uint32_t *)a;
    uint32_t right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

static void converge_at_any_moment(void) {
    converge();
    run_ms(1000 + next_random() % 1000);
}

static uint32_t cold_start(void) {
    return converge();
}

static uint32_t relay_reboots(void) {
    converge_at_any_moment();
    boot(2);
    return converge();
}

/* Until the root has a path to the moved subtree's deepest board. */
static uint32_t relay_changes_parent(void) {
    static const int path[] = {0, 1, 3, 7, 4, 8, 16};
    converge_at_any_moment();
    net.boards[4].parent = 7;
    uint32_t start_ms = net.now_ms;
    for (size_t hop = 0; hop + 1 < sizeof path / sizeof path[0];) {
        assert_true(net.now_ms - start_ms < 60000);
        if (route_at(path[hop], 16) == net.boards[path[hop + 1]].radio) {
            hop++;
        } else {
            hop = 0;
            run_ms(TICK_MS);
        }
    }
    return net.now_ms - start_ms;
}

static uint32_t worst_ms(const char *name, uint32_t (*event)(void), uint32_t loss_percent) {
    uint32_t times_ms[RUNS];
    for (size_t run = 0; run < RUNS; run++) {
        start_tree(MAX_BOARDS, MESH_MTU_MIN);
        net.loss_percent = loss_percent;
        times_ms[run] = event();
    }
    qsort(times_ms, RUNS, sizeof times_ms[0], compare);
    print_message("%s, %u%% loss: median %u ms, worst %u ms\n", name, loss_percent,
                  times_ms[RUNS / 2], times_ms[RUNS - 1]);
    return times_ms[RUNS - 1];
}

static void without_loss_it_takes_a_period_at_most(void **state) {
    (void)state;
    assert_in_range(worst_ms("cold start", cold_start, 0), 0, 300);
    assert_in_range(worst_ms("relay reboots", relay_reboots, 0), 0, 1200);
    assert_in_range(worst_ms("relay changes parent", relay_changes_parent, 0), 0, 400);
}

static void at_half_loss_it_takes_far_less_than_a_sender_waits(void **state) {
    (void)state;
    assert_in_range(worst_ms("cold start", cold_start, 50), 0, MESH_GIVE_UP_MS / 2);
    assert_in_range(worst_ms("relay reboots", relay_reboots, 50), 0, MESH_GIVE_UP_MS / 2);
    assert_in_range(worst_ms("relay changes parent", relay_changes_parent, 50), 0,
                    MESH_GIVE_UP_MS / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_loss_it_takes_a_period_at_most),
        cmocka_unit_test(at_half_loss_it_takes_far_less_than_a_sender_waits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
