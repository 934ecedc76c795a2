/* The safety checks of an election, made after each step of a board and on each of its messages. */
#ifndef SIM_WATCH_H
#define SIM_WATCH_H

#include "state.h"

void sim_watch_board(sim_election *election, const sim_board *board);

void sim_watch_message(sim_election *election, uint32_t number, const bm_letter *letter);

#endif
