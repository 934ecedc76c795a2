/* The things that happen to a mesh. Each is a sim_mishap. */
#ifndef SIM_MISHAPS_H
#define SIM_MISHAPS_H

#include "storm.h"

/* topology.c */
void sim_change_parent(sim_storm *storm);
void sim_form_loop(sim_storm *storm);
void sim_partition(sim_storm *storm);
void sim_hold_up_hop(sim_storm *storm);
void sim_lose_board(sim_storm *storm);

/* intruder.c */
void sim_raise_second_root(sim_storm *storm);
void sim_meet_neighbour(sim_storm *storm);

/* outages.c */
void sim_reboot_root(sim_storm *storm);
void sim_reboot_relay(sim_storm *storm);
void sim_reboot_sender(sim_storm *storm);
void sim_reboot_receiver(sim_storm *storm);
void sim_cut_any_power(sim_storm *storm);
void sim_stall_board(sim_storm *storm);
void sim_kill_line(sim_storm *storm);

/* Any of the above that is over within a few seconds. */
void sim_any_mishap(sim_storm *storm);

/* Undoes, at `due_us`, whatever has been done to the board's hop, parent and serial line. */
void sim_mend_at(sim_board *board, uint64_t due_us);
void sim_mend_everything(sim_world *world);

#endif
