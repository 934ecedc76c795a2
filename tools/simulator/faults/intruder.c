/* Mishaps with one board too many: a spare root of this mesh, or a board of another. */
#include "mishaps.h"
#include "world/firmware.h"

#define CHATTER_MS 100U
#define CHATTER_SIZE 300

static void start_root(sim_board *board) {
    sim_start_station(board, true, board->world->link_key);
}

static void start_neighbour(sim_board *board) {
    static const uint8_t other_key[MESH_KEY_SIZE] = {1};
    sim_start_station(board, false, other_key);
}

static uint32_t relay(sim_board *board) {
    return mesh_station_pump(&board->node.station, sim_board_now_ms(board));
}

/* A run fails if it is ever given one of these messages. */
static uint32_t chatter(sim_board *board) {
    uint8_t message[CHATTER_SIZE];
    sim_fill(&board->entropy, message, sizeof message);
    frag_broadcast(mesh_station_endpoint(&board->node.station), sim_board_now_ms(board), message,
                   sizeof message);
    relay(board);
    sim_board_spend(board, CHATTER_MS * 1000);
    return 0;
}

static sim_board *bring_in(sim_world *world, const sim_program *program, frag_address address) {
    sim_board *intruder = &world->boards[world->guardians + 1];
    if (intruder->program != program) {
        sim_board_switch_off(intruder);
    }
    intruder->program = program;
    intruder->address = address;
    intruder->radio.parent = NULL;
    sim_board_switch_on(intruder);
    return intruder;
}

static void lure(sim_world *world, sim_board *intruder) {
    sim_board *board = sim_any_guardian(world);
    sim_radio_attach(board, intruder);
    sim_mend_at(board, sim_some_time_in(world, 500, 4000));
}

void sim_raise_second_root(sim_storm *storm) {
    static const sim_program second_root = {start_root, relay};
    sim_fault(storm->world, "a second root, with no tallier, takes part of the tree");
    lure(storm->world, bring_in(storm->world, &second_root, MESH_FIRST_BOARD));
}

/* It even has the address of one of ours. */
void sim_meet_neighbour(sim_storm *storm) {
    static const sim_program neighbour = {start_neighbour, chatter};
    sim_world *world = storm->world;
    sim_fault(world, "a board of another mesh mingles with this one");
    sim_board *intruder = bring_in(world, &neighbour, sim_any_guardian(world)->address);
    sim_radio_attach(intruder, sim_any_guardian(world));
    if (sim_chance(&world->random, 30)) {
        lure(world, intruder);
    }
}
