/* A ceremony's memory, so that the node can give it static storage. */
#ifndef BM_CEREMONY_STATE_H
#define BM_CEREMONY_STATE_H

#include "crypto/suite.h"
#include "storage/journal.h"

typedef struct bm_runtime bm_runtime;

/* How far the checking has come. A restart loses it, and the journal gives it back. */
typedef struct {
    pb_Round round;
    uint8_t coefficients_checked[BM_MAX_GUARDIANS];
    uint32_t announcements_checked;
    uint32_t backups_opened;
    uint8_t transcript[BM_DIGEST_SIZE];
    uint8_t backups[BM_MAX_GUARDIANS][BM_SCALAR_SIZE];
    bool paused;
    uint32_t paused_at_ms;
} bm_progress;

/* Entries of one author that somebody has asked for. */
typedef struct {
    uint64_t positions;
    frag_address asker;
    uint8_t author;
    bool in_flight;
} bm_pending_want;

typedef struct {
    uint64_t unpublished;
    /* One for each guardian, after one that the tallier and the USB port share. */
    bm_pending_want pending_wants[1 + BM_MAX_GUARDIANS];
    uint32_t quiet_since_ms;
    uint32_t unanswered_asks;
} bm_gossip;

typedef struct bm_ceremony {
    bm_runtime *runtime;
    /* The poll whose entries the journal holds: the last that the board joined. Zeros for none. */
    uint8_t charter_digest[BM_DIGEST_SIZE];
    bm_journal journal;
    bm_progress progress;
    bm_gossip gossip;
} bm_ceremony;

#endif
