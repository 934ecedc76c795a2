/* An endpoint's state. Each direction between two endpoints is a session of its own, named by a
 * ticket that the receiver issues. */
#ifndef FRAG_STATE_H
#define FRAG_STATE_H

#include "numbers.h"
#include "path.h"
#include "pool.h"
#include "wire.h"

/* A receiver keeps a session at least this long after its last datagram. Senders rely on it. */
#define FRAG_SESSION_MEMORY_MS 10000U

#define FRAG_COUNTERS(X)                                                                           \
    X(messages_sent)                                                                               \
    X(messages_arrived)                                                                            \
    X(messages_unknown)                                                                            \
    X(messages_received)                                                                           \
    X(broadcasts_sent)                                                                             \
    X(datagrams_sent)                                                                              \
    X(datagrams_received)                                                                          \
    X(repairs_sent)                                                                                \
    X(timeouts)                                                                                    \
    X(congestion_events)                                                                           \
    X(sessions_refused)                                                                            \
    X(dropped_version)                                                                             \
    X(dropped_malformed)                                                                           \
    X(dropped_too_large)                                                                           \
    X(dropped_stale)                                                                               \
    X(dropped_duplicate)                                                                           \
    X(dropped_out_of_window)                                                                       \
    X(dropped_no_room)                                                                             \
    X(dropped_no_peer_slot)                                                                        \
    X(dropped_no_reply_slot)                                                                       \
    X(dropped_unfinished)

typedef struct {
#define FRAG_COUNTER_FIELD(name) uint32_t name;
    FRAG_COUNTERS(FRAG_COUNTER_FIELD)
#undef FRAG_COUNTER_FIELD
} frag_counters;

typedef struct {
    frag_path path;
    uint32_t session; /* the ticket once open; until then, the nonce of our HELLO */
    uint32_t max_message;
    uint32_t next_sequence[FRAG_LANES];
    uint32_t unsettled;
    uint32_t heard_ms; /* or when the wait for an answer began */
    uint16_t ack_serial;
    uint8_t probes; /* since heard_ms */
    bool ask_first[FRAG_LANES];
    bool is_open;
    bool presumed_dead;
} frag_sending;

typedef struct {
    uint32_t next_sequence;
    /* While the next message waits for room: its shape, and its place in the queue. */
    uint32_t waiting_size;
    uint32_t waiting_turn;
    uint16_t waiting_fragments; /* 0 if it does not wait */
    bool ask_first;
} frag_receiving_lane;

typedef struct {
    frag_receiving_lane lanes[FRAG_LANES];
    uint32_t ticket_serial; /* of the open session; only a later ticket may open another */
    uint32_t position;
    uint32_t received;
    uint32_t heard_ms;
    uint16_t clock_offset_ms; /* the time in the furthest datagram, less ours when it came */
    uint16_t ack_serial;
    bool ack_is_due;
    bool is_open;
} frag_receiving;

typedef struct {
    uint32_t boot;
    uint32_t next_sequence;
} frag_broadcaster;

typedef struct {
    frag_address address; /* FRAG_EVERYONE in a free slot */
    frag_sending out;
    frag_receiving in;
    frag_broadcaster broadcasts[2]; /* the last two of its boots that were heard, latest first */
} frag_peer;

/* A GRANT or a REFUSE that is due. They take no peer slot, so strangers cannot fill those. */
typedef struct {
    frag_address peer;
    uint32_t subject; /* the nonce to answer, or the ticket to refuse */
    uint16_t time_ms;
    uint8_t kind;
} frag_reply;

struct frag_endpoint {
    frag_config config;
    frag_counters counters;
    frag_pool outbox;
    frag_pool inbox;
    frag_peer *peers;
    frag_reply *replies; /* max_peers of them */
    uint32_t reply_count;
    uint32_t now_ms;
    uint32_t boot; /* tickets and nonces count up from here */
    uint32_t nonces_used;
    uint32_t tickets_issued;
    uint32_t last_forgotten_ticket;
    uint32_t turns; /* orders messages that wait for room, and those that wait to be taken */
    uint32_t next_peer;
    uint32_t broadcast_sequence;
    uint32_t broadcast_ms;
    bool clock_is_set;
};

/* How long something may stand still before its room goes to one that can use it. */
static inline uint32_t frag_patience_ms(const frag_endpoint *endpoint) {
    return endpoint->config.give_up_ms / 4;
}

#endif
