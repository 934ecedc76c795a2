/* Faults with one board too many: a spare root of this mesh, or a board of another. */
#include "faults.h"
#include "repair.h"
#include "world/board.h"
#include "world/firmware.h"
#include "world/log.h"
#include "world/processor.h"
#include "world/radio.h"

#define NOISE_MS 100U
#define NOISE_SIZE 300

static void start_root(sim_board *board) {
    sim_start_station(board, true, board->world->link_key);
}

static void start_neighbour(sim_board *board) {
    static const uint8_t other_key[MESH_KEY_SIZE] = {1};
    sim_start_station(board, false, other_key);
}

static uint32_t relay(sim_board *board) {
    return mesh_station_pump(&board->node.runtime.station, sim_board_now_ms(board));
}

/* A run fails if it is ever given one of these messages. */
static uint32_t broadcast_noise(sim_board *board) {
    uint8_t message[NOISE_SIZE];
    sim_fill(&board->entropy, message, sizeof message);
    frag_broadcast(mesh_station_endpoint(&board->node.runtime.station), sim_board_now_ms(board),
                   message, sizeof message);
    relay(board);
    sim_board_spend(board, NOISE_MS * 1000);
    return 0;
}

static sim_board *add_board(sim_world *world, const sim_program *program, frag_address address) {
    sim_board *extra = &world->boards[world->guardians + 1];
    if (extra->program != program) {
        sim_board_switch_off(extra);
    }
    extra->program = program;
    extra->address = address;
    extra->radio.parent = NULL;
    sim_board_switch_on(extra);
    return extra;
}

static void take_child(sim_world *world, sim_board *extra) {
    sim_board *board = sim_any_guardian(world);
    sim_radio_attach(board, extra);
    sim_repair_at(board, sim_some_time_in(world, 500, 4000));
}

void sim_add_second_root(sim_injector *injector) {
    static const sim_program second_root = {start_root, relay};
    sim_log_fault(injector->world, "a second root, with no tallier, takes part of the tree");
    take_child(injector->world, add_board(injector->world, &second_root, MESH_FIRST_BOARD));
}

/* It has the address of one of ours. */
void sim_add_foreign_board(sim_injector *injector) {
    static const sim_program neighbour = {start_neighbour, broadcast_noise};
    sim_world *world = injector->world;
    sim_log_fault(world, "a board of another mesh mingles with this one");
    sim_board *extra = add_board(world, &neighbour, sim_any_guardian(world)->address);
    sim_radio_attach(extra, sim_any_guardian(world));
    if (sim_chance(&world->random, 30)) {
        take_child(world, extra);
    }
}
