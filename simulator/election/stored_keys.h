/* The invariants of a board's key store, checked after each step that wrote to it or restarted. */
#ifndef SIM_STORED_KEYS_H
#define SIM_STORED_KEYS_H

#include "election_state.h"

void sim_check_stored_keys(sim_election *election, const sim_board *board);

void sim_expect_one_key(sim_world *world, sim_poll *poll, uint32_t number,
                        const uint8_t *fingerprint);

#endif
