/* One node frozen in each stage of its life, and one sound message of each kind, to fuzz from. */
#ifndef STAGES_H
#define STAGES_H

#include "pair.h"

#define MOST_STAGES 16
#define MOST_SAMPLES 24
/* Far more than a ceremony of two can write. */
#define FROZEN_SIZE (offsetof(pair_board, machine.flash) + 16 * BM_FLASH_SECTOR_SIZE)

typedef struct {
    pair both;
    size_t stage_count;
    /* Of both.first. A node points into itself, so it is thawed where it was frozen. */
    uint8_t frozen[MOST_STAGES][FROZEN_SIZE];
    size_t sample_count;
    pb_Message samples[MOST_SAMPLES];
} stages;

/* Aborts unless the node did reach every stage. */
void stages_prepare(stages *all);

pair_board *stages_thaw(stages *all, size_t index);

#endif
