/* Runs a board's program on the virtual clock. */
#ifndef SIM_PROCESSOR_H
#define SIM_PROCESSOR_H

#include "world_state.h"

void sim_processor_init(sim_board *board);
/* Runs the program from its beginning. */
void sim_processor_start(sim_board *board);
void sim_processor_stop(sim_board *board);

/* Something has arrived: wakes an idle board, and does not interrupt a busy one. */
void sim_board_wake(sim_board *board);

/* From the board's own code: the world goes on for this long while the board does not. */
void sim_board_spend(sim_board *board, uint32_t duration_us);

/* The board whose code is running, or NULL. */
sim_board *sim_board_running(void);

uint32_t sim_board_now_ms(const sim_board *board);

#endif
