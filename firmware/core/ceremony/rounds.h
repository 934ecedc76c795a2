/* The five rounds of the key ceremony. Each looks at the journal and does the next thing that it
 * allows, so the order in which entries arrive, and restarts in between, change nothing. */
#ifndef BM_ROUNDS_H
#define BM_ROUNDS_H

#include "ballotmesh.pb.h"

typedef struct bm_ceremony bm_ceremony;

typedef struct {
    enum {
        BM_STEP_WORKED,
        BM_STEP_WAITING,
        BM_STEP_ROUND_OVER,
        /* Our own trouble, with storage or randomness. */
        BM_STEP_STUCK,
        BM_STEP_FAULT,
    } kind;
    uint32_t accused;
    pb_Fault fault;
} bm_step;

/* At most one costly operation of the round that the ceremony is in. */
bm_step bm_round_step(bm_ceremony *ceremony);

/* The positions that this round needs from every other guardian. */
uint64_t bm_round_needs(const bm_ceremony *ceremony);

#endif
