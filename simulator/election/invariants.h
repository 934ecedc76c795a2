/* The safety checks of an election, made after each step of a board and on each of its messages. */
#ifndef SIM_INVARIANTS_H
#define SIM_INVARIANTS_H

#include "election_state.h"

void sim_check_board(sim_election *election, const sim_board *board);

void sim_check_message(sim_election *election, uint32_t number, const bm_signed_message *opened);

#endif
