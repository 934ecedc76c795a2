/* Faults that change the shape of the tree. */
#include "faults.h"
#include "repair.h"
#include "world/board.h"
#include "world/log.h"
#include "world/radio.h"

#define PARTITION_MS 60000U
#define SPIKE_MS 2000U
#define AFTER_SPIKE_MS 1000U
#define TRIES 16

void sim_change_parent(sim_injector *injector) {
    sim_world *world = injector->world;
    for (unsigned i = 0; i < TRIES; i++) {
        sim_board *board = sim_any_guardian(world);
        sim_board *parent = &world->boards[sim_between(&world->random, 0, world->guardians)];
        if (!parent->gone && parent != board->radio.home &&
            !sim_radio_descends_from(parent, board)) {
            sim_log_fault(world, "board %u changes parent", board->number);
            sim_radio_rehome(board, parent);
            return;
        }
    }
}

void sim_form_loop(sim_injector *injector) {
    sim_world *world = injector->world;
    for (unsigned i = 0; i < TRIES; i++) {
        sim_board *board = sim_any_guardian(world);
        sim_board *below = sim_any_guardian(world);
        if (below != board && sim_radio_descends_from(below, board)) {
            sim_log_fault(world, "board %u takes its descendant as its parent", board->number);
            sim_radio_attach(board, below);
            sim_repair_at(board, sim_some_time_in(world, 500, 4000));
            return;
        }
    }
}

void sim_partition(sim_injector *injector) {
    sim_board *board = sim_any_guardian(injector->world);
    sim_log_fault(injector->world, "board %u and all below it are cut off", board->number);
    board->radio.severed = true;
    sim_repair_at(board, sim_now_us(injector->world) + sim_us(PARTITION_MS));
}

/* One at a time and with a pause between, or they would add up to a partition. */
void sim_hold_up_hop(sim_injector *injector) {
    if (sim_now_us(injector->world) < injector->next_spike_us) {
        return;
    }
    injector->next_spike_us = sim_now_us(injector->world) + sim_us(SPIKE_MS + AFTER_SPIKE_MS);
    sim_board *board = sim_any_guardian(injector->world);
    sim_log_fault(injector->world, "the hop above board %u holds everything back", board->number);
    board->radio.held_until_us = sim_now_us(injector->world) + sim_us(SPIKE_MS);
}

void sim_lose_board(sim_injector *injector) {
    sim_world *world = injector->world;
    sim_board *board = sim_any_guardian(world);
    if (world->expendable > 0 && !board->gone) {
        world->expendable--;
        sim_log_fault(world, "board %u dies", board->number);
        sim_board_remove(board);
    }
}
