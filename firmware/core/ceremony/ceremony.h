/* Runs the ceremony's rounds in turn, and ends the attempt when somebody cheats. */
#ifndef BM_CEREMONY_H
#define BM_CEREMONY_H

#include <stdint.h>

typedef struct bm_ceremony bm_ceremony;

/* Takes up whatever election the key store holds: at start-up, and after it changes. */
void bm_ceremony_resume(bm_ceremony *ceremony);

/* Takes one step. Returns how long it may idle. */
uint32_t bm_ceremony_work(bm_ceremony *ceremony);

uint32_t bm_ceremony_waiting_for(const bm_ceremony *ceremony);

#endif
