/* Undoes faults. */
#ifndef SIM_REPAIR_H
#define SIM_REPAIR_H

#include "world/world_state.h"

/* Undoes, at `due_us`, whatever has been done to the board's hop, parent and serial line. */
void sim_repair_at(sim_board *board, uint64_t due_us);
void sim_repair_everything(sim_world *world);

#endif
