/* All of a node's memory. It is the same size whatever the election. */
#ifndef BM_NODE_STATE_H
#define BM_NODE_STATE_H

#include "crypto/suite.h"
#include "crypto/workspace.h"
#include "envelope.h"
#include "journal.h"
#include "key_store.h"
#include "mesh_station.h"
#include "mesh_station_state.h"

_Static_assert(pb_Envelope_size <= MESH_MAX_MESSAGE, "every message must fit the transport");

#define BM_REST_FOREVER UINT32_MAX
/* How soon to look again for room in the transport. */
#define BM_REST_WHEN_FULL_MS 20U

typedef struct bm_node bm_node;

typedef struct {
    bool full;
    frag_message origin;
    uint8_t bytes[MESH_MAX_MESSAGE];
} bm_inbox;

typedef struct {
    pb_Message draft;
    uint8_t bytes[MESH_MAX_MESSAGE];
    /* Nonzero while `bytes` waits for room in the transport. */
    size_t held_size;
    frag_address held_for;
} bm_outbox;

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
} bm_ceremony;

/* Entries of one author that somebody has asked for. */
typedef struct {
    frag_address asker;
    uint32_t author;
    uint64_t positions;
    bool in_flight;
} bm_order;

typedef struct {
    uint64_t unpublished;
    /* One for each guardian, after one that the tallier and the USB port share. */
    bm_order orders[1 + BM_MAX_GUARDIANS];
    uint32_t quiet_since_ms;
    uint32_t fruitless_asks;
} bm_gossip;

/* What a press of the button would approve. */
typedef struct {
    enum {
        BM_PROPOSES_NOTHING,
        BM_PROPOSES_CHARTER,
        BM_PROPOSES_REQUEST,
    } kind;
    union {
        pb_Charter charter;
        pb_Request request;
    };
} bm_proposal;

/* An answer that takes several messages. No other message is read until it is finished. */
typedef struct {
    /* Drafts the next message and takes its dealers out of the set. */
    bool (*draft_next)(bm_node *node);
    frag_address asker;
    uint32_t dealers;
    uint32_t index;
    /* The request's digest, or the drill's nonce. */
    uint8_t subject[BM_DIGEST_SIZE];
} bm_job;

typedef struct {
    uint32_t loss_percent;
    uint32_t started_ms;
    uint32_t duration_ms;
} bm_rehearsal;

struct bm_node {
    const bm_port *port;
    void *port_context;
    uint32_t started_ms;
    uint32_t pumped_ms;
    uint32_t messages_refused;
    bm_light light;

    mesh_station station;
    bm_inbox inbox;
    bm_outbox outbox;
    /* The message being handled or, between messages, the journal entry last read. */
    bm_letter letter;

    bm_crypto crypto;
    bm_self_test self_test;
    bm_key_store store;
    uint8_t identity_key[BM_IDENTITY_KEY_SIZE];
    bm_journal journal;

    bm_ceremony ceremony;
    bm_gossip gossip;
    bm_proposal proposal;
    bm_job job;
    bm_rehearsal rehearsal;
};

static inline uint32_t bm_now_ms(const bm_node *node) {
    return node->port->now_ms(node->port_context);
}

/* Between signatures too, since an ESP32 or an S3 takes up to half a second over each. */
static inline void bm_breathe(bm_node *node) {
    node->crypto.hooks.breathe(node->crypto.hooks.context);
}

/* How much is left of a period. The clock may have wrapped. */
static inline uint32_t bm_remaining_ms(const bm_node *node, uint32_t since_ms, uint32_t period_ms) {
    uint32_t elapsed_ms = bm_now_ms(node) - since_ms;
    return elapsed_ms < period_ms ? period_ms - elapsed_ms : 0;
}

static inline uint32_t bm_sooner(uint32_t a_ms, uint32_t b_ms) {
    return a_ms < b_ms ? a_ms : b_ms;
}

static inline pb_Role bm_role(const bm_node *node) {
    return node->store.contents.enrolment.role;
}

/* All zeros, and so STAGE_IDLE, on a board that has none. */
static inline const pb_StoredElection *bm_election(const bm_node *node) {
    return &node->store.contents.election;
}

static inline const pb_Charter *bm_charter(const bm_node *node) {
    return &bm_election(node)->charter;
}

static inline bool bm_key_is_live(const bm_node *node) {
    return bm_election(node)->stage == pb_STAGE_LIVE || bm_election(node)->stage == pb_STAGE_LOCKED;
}

static inline bool bm_holds_key(const bm_node *node) {
    return bm_election(node)->stage == pb_STAGE_CONFIRMED || bm_key_is_live(node);
}

static inline bm_binding bm_bind(const bm_node *node, uint32_t guardian, uint32_t subject) {
    return (bm_binding){bm_election(node)->charter_digest, guardian, subject};
}

#endif
