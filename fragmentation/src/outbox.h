/* Messages on their way out, and their outcomes. */
#ifndef FRAG_OUTBOX_H
#define FRAG_OUTBOX_H

#include "state.h"

typedef enum {
    FRAG_UNSETTLED,
    FRAG_ARRIVED,
    FRAG_UNKNOWN,
} frag_fate;

typedef struct {
    uint32_t last_position; /* of its latest symbol */
    uint8_t missing;        /* as the receiver last told */
    uint8_t in_flight;
    uint8_t next_symbol;
} frag_block;

typedef struct {
    frag_record record;
    frag_address peer;
    uint32_t token;
    uint32_t sequence;
    frag_shape shape;
    uint32_t started_ms;
    uint16_t first_block; /* all before it are whole */
    uint8_t lane;
    uint8_t fate;
    bool is_started; /* a symbol has left in this session */
    bool has_room;   /* at the receiver */
    bool has_asked;
    frag_block blocks[]; /* as many as the smallest MTU would need, then the message */
} frag_outgoing;

/* A copy of the message, or NULL if there is no room for it now. It must leave room for others if
 * its lane already has one under way, or if it is in doubt whether the peer is alive. */
frag_outgoing *frag_outbox_add(frag_endpoint *endpoint, frag_address peer, frag_lane lane,
                               bool is_doubted, const uint8_t *data, uint32_t size);

const uint8_t *frag_outbox_message(const frag_outgoing *message);

/* The unsettled message to `peer` that follows `previous`, or the first after NULL. */
frag_outgoing *frag_outbox_next(const frag_endpoint *endpoint, frag_address peer,
                                const frag_outgoing *previous);

/* Frees the body and keeps the outcome. `message` stays where it is; later ones move. */
void frag_outbox_settle(frag_endpoint *endpoint, frag_peer *peer, frag_outgoing *message,
                        frag_fate fate);

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares `name`. */
#define FRAG_OUTBOX_EACH(name, endpoint, peer)                                                     \
    for (frag_outgoing *name = frag_outbox_next(endpoint, peer, NULL); (name) != NULL;             \
         (name) = frag_outbox_next(endpoint, peer, name))
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
