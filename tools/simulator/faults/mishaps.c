#include "mishaps.h"

void sim_any_mishap(sim_storm *storm) {
    static const sim_mishap mishaps[] = {
        sim_change_parent,   sim_form_loop,     sim_hold_up_hop,  sim_raise_second_root,
        sim_meet_neighbour,  sim_reboot_root,   sim_reboot_relay, sim_reboot_sender,
        sim_reboot_receiver, sim_cut_any_power, sim_stall_board,  sim_kill_line,
    };
    uint32_t count = sizeof mishaps / sizeof mishaps[0];
    mishaps[sim_between(&storm->world->random, 0, count - 1)](storm);
}

static void mend(void *subject) {
    sim_board *board = subject;
    board->radio.severed = false;
    board->line.dead = false;
    if (board->radio.home != NULL) {
        sim_radio_attach(board, board->radio.home);
    }
}

void sim_mend_at(sim_board *board, uint64_t due_us) {
    sim_book(&board->world->agenda, due_us, mend, board);
}

void sim_mend_everything(sim_world *world) {
    world->eavesdrop = NULL;
    for (uint32_t number = 0; number <= world->guardians; number++) {
        mend(&world->boards[number]);
        sim_board_switch_on(&world->boards[number]);
    }
    sim_board_switch_off(&world->boards[world->guardians + 1]);
}
