#include "faults.h"

void sim_any_fault(sim_injector *injector) {
    static const sim_fault faults[] = {
        sim_change_parent,     sim_form_loop,     sim_hold_up_hop,  sim_add_second_root,
        sim_add_foreign_board, sim_reboot_root,   sim_reboot_relay, sim_reboot_sender,
        sim_reboot_receiver,   sim_cut_any_power, sim_stall_board,  sim_kill_line,
    };
    uint32_t count = sizeof faults / sizeof faults[0];
    faults[sim_between(&injector->world->random, 0, count - 1)](injector);
}
