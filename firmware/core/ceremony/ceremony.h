/* Runs the ceremony's rounds in turn, and ends the attempt when somebody cheats. */
#ifndef BM_CEREMONY_H
#define BM_CEREMONY_H

#include <stdbool.h>
#include <stdint.h>

typedef struct bm_ceremony bm_ceremony;

/* Takes up the last poll that the board joined: at start-up, and after that changes. */
void bm_ceremony_resume(bm_ceremony *ceremony);

/* Whether the loaded poll is the ceremony's. The journal and the rounds say nothing of others. */
bool bm_ceremony_is_loaded(const bm_ceremony *ceremony);

/* Takes one step. Returns how long it may idle. */
uint32_t bm_ceremony_work(bm_ceremony *ceremony);

uint32_t bm_ceremony_waiting_for(const bm_ceremony *ceremony);

#endif
