/* Runs the ceremony's rounds in turn, and ends the attempt when somebody cheats. */
#ifndef BM_CEREMONY_H
#define BM_CEREMONY_H

#include "node_state.h"

/* Takes up whatever election the key store holds: at start-up, and after it changes. */
void bm_ceremony_resume(bm_node *node);

/* Takes one step. Returns how long it may rest. */
uint32_t bm_ceremony_work(bm_node *node);

uint32_t bm_ceremony_waiting_for(const bm_node *node);

#endif
