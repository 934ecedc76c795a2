/* What the ceremony, the count and the node all use: the port, the mesh, the arithmetic, the key
 * store, and the message being handled. */
#ifndef BM_RUNTIME_H
#define BM_RUNTIME_H

#include "crypto/workspace.h"
#include "mesh_station_state.h"
#include "protocol/envelope.h"
#include "protocol/key_state.h"
#include "storage/key_store.h"

_Static_assert(pb_Envelope_size <= MESH_MAX_MESSAGE, "every message must fit the transport");

#define BM_IDLE_FOREVER UINT32_MAX
/* How soon to look again for room in the transport. */
#define BM_IDLE_WHEN_FULL_MS 20U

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

typedef struct bm_runtime {
    const bm_port *port;
    void *port_context;

    mesh_station station;
    bm_inbox inbox;
    bm_outbox outbox;
    /* The message being handled or, between messages, the journal entry last read. */
    bm_signed_message received;

    bm_crypto crypto;
    bm_self_test self_test;
    bm_key_store store;
    uint8_t identity_key[BM_IDENTITY_KEY_SIZE];
} bm_runtime;

static inline uint32_t bm_now_ms(const bm_runtime *runtime) {
    return runtime->port->now_ms(runtime->port_context);
}

/* Lets the mesh and other tasks run. Also called between signatures, since each takes some 20 ms
 * and a message may hold many. */
static inline void bm_yield(bm_runtime *runtime) {
    runtime->crypto.hooks.yield(runtime->crypto.hooks.context);
}

/* How much is left of a period. The clock may have wrapped. */
static inline uint32_t bm_remaining_ms(const bm_runtime *runtime, uint32_t since_ms,
                                       uint32_t period_ms) {
    uint32_t elapsed_ms = bm_now_ms(runtime) - since_ms;
    return elapsed_ms < period_ms ? period_ms - elapsed_ms : 0;
}

static inline uint32_t bm_sooner(uint32_t a_ms, uint32_t b_ms) {
    return a_ms < b_ms ? a_ms : b_ms;
}

static inline pb_Role bm_role(const bm_runtime *runtime) {
    return runtime->store.contents.enrolment.role;
}

/* The loaded poll: the one that the message in hand or the running job names, or else the newest.
 * All zeros, and so BM_KEY_NONE, on a board that has none. */
static inline const pb_StoredElection *bm_election(const bm_runtime *runtime) {
    return &runtime->store.election;
}

static inline const pb_Charter *bm_charter(const bm_runtime *runtime) {
    return &bm_election(runtime)->charter;
}

static inline bool bm_key_is(const bm_runtime *runtime, bm_key_state state) {
    return bm_key_state_of(bm_election(runtime)->stage) == state;
}

/* For an event that changes nothing of the loaded poll but its key's state. */
static inline bool bm_store_key_event(bm_runtime *runtime, bm_key_event event) {
    pb_StoredElection next = *bm_election(runtime);
    bool stored = bm_key_apply(&next, event) && bm_key_store_update(&runtime->store, &next);
    bm_wipe(&next, sizeof next);
    return stored;
}

static inline bm_binding bm_bind(const bm_runtime *runtime, uint32_t guardian, uint32_t subject) {
    return (bm_binding){bm_election(runtime)->charter_digest, guardian, subject};
}

#endif
