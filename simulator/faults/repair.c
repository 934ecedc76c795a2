#include "repair.h"

#include "world/board.h"
#include "world/radio.h"

static void repair(void *subject) {
    sim_board *board = subject;
    board->radio.severed = false;
    board->line.dead = false;
    if (board->radio.home != NULL) {
        sim_radio_attach(board, board->radio.home);
    }
}

void sim_repair_at(sim_board *board, uint64_t due_us) {
    sim_schedule(&board->world->events, due_us, repair, board);
}

void sim_repair_everything(sim_world *world) {
    world->on_datagram = NULL;
    for (uint32_t number = 0; number <= world->guardians; number++) {
        repair(&world->boards[number]);
        sim_board_switch_on(&world->boards[number]);
    }
    sim_board_switch_off(&world->boards[world->guardians + 1]);
}
