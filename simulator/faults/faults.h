/* Faults that happen at one moment. Each is a sim_fault. */
#ifndef SIM_FAULTS_H
#define SIM_FAULTS_H

#include "injector.h"

/* topology.c */
void sim_change_parent(sim_injector *injector);
void sim_form_loop(sim_injector *injector);
void sim_partition(sim_injector *injector);
void sim_hold_up_hop(sim_injector *injector);
void sim_lose_board(sim_injector *injector);

/* extra_board.c */
void sim_add_second_root(sim_injector *injector);
void sim_add_foreign_board(sim_injector *injector);

/* outages.c */
void sim_reboot_root(sim_injector *injector);
void sim_reboot_relay(sim_injector *injector);
void sim_reboot_sender(sim_injector *injector);
void sim_reboot_receiver(sim_injector *injector);
void sim_cut_any_power(sim_injector *injector);
void sim_stall_board(sim_injector *injector);
void sim_kill_line(sim_injector *injector);

/* Any of the above that is over within a few seconds. */
void sim_any_fault(sim_injector *injector);

#endif
