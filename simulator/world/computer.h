/* The computer on a board's USB port: the tallier at the root, and a holder's at a guardian. */
#ifndef SIM_COMPUTER_H
#define SIM_COMPUTER_H

#include "world_state.h"

void sim_computer_init(sim_computer *computer, sim_board *board);

/* Starts its terminal afresh, whether or not it was plugged in. */
void sim_computer_plug_in(sim_computer *computer);
void sim_computer_unplug(sim_computer *computer);

/* Has it look at once for something to do. */
void sim_computer_wake(sim_computer *computer);

uint32_t sim_computer_now_ms(const sim_computer *computer);

#endif
