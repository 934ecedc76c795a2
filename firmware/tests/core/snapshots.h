/* A snapshot of one node in each pb_Stage, alone and on a panel, and sound messages of each kind,
 * to fuzz from. */
#ifndef SNAPSHOTS_H
#define SNAPSHOTS_H

#include "pair.h"

#define MOST_SNAPSHOTS 32
#define MOST_SAMPLES 64
/* Far more than a ceremony of two can write. */
#define SNAPSHOT_SIZE (offsetof(pair_board, machine.flash) + 16 * BM_FLASH_SECTOR_SIZE)

typedef struct {
    pair both;
    size_t snapshot_count;
    /* Of both.first. A node points into itself, so it is restored where it was saved. */
    uint8_t saved[MOST_SNAPSHOTS][SNAPSHOT_SIZE];
    size_t sample_count;
    pb_Message samples[MOST_SAMPLES];
} snapshots;

/* Aborts unless the node did reach every stage. */
void snapshots_prepare(snapshots *all);

pair_board *snapshots_restore(snapshots *all, size_t index);

#endif
