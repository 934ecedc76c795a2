#include "outbox.h"

#include <string.h>

static uint32_t body_offset(uint32_t size) {
    uint32_t most_blocks = frag_block_count(frag_shape_for(size, FRAG_MIN_MTU));
    return (uint32_t)(sizeof(frag_outgoing) + most_blocks * sizeof(frag_block));
}

const uint8_t *frag_outbox_message(const frag_outgoing *message) {
    return (const uint8_t *)message + body_offset(message->shape.size);
}

frag_outgoing *frag_outbox_next(const frag_endpoint *endpoint, frag_address peer,
                                const frag_outgoing *previous) {
    frag_outgoing *message = frag_pool_next(&endpoint->outbox, previous);
    while (message != NULL && (message->peer != peer || message->fate != FRAG_UNSETTLED)) {
        message = frag_pool_next(&endpoint->outbox, message);
    }
    return message;
}

static bool lane_is_busy(const frag_endpoint *endpoint, frag_address peer, frag_lane lane) {
    FRAG_OUTBOX_EACH(message, endpoint, peer) {
        if (message->lane == lane) {
            return true;
        }
    }
    return false;
}

static bool leaves_room(const frag_endpoint *endpoint, uint32_t record_size) {
    uint32_t largest = body_offset(endpoint->config.max_message) + endpoint->config.max_message;
    uint32_t to_leave = frag_min(largest + FRAG_POOL_ALIGNMENT, endpoint->outbox.capacity / 2);
    return endpoint->outbox.used == 0 ||
           record_size + to_leave <= frag_pool_room(&endpoint->outbox);
}

frag_outgoing *frag_outbox_add(frag_endpoint *endpoint, frag_address peer, frag_lane lane,
                               bool is_doubted, const uint8_t *data, uint32_t size) {
    uint32_t record_size = body_offset(size) + size;
    bool yields = is_doubted || lane_is_busy(endpoint, peer, lane);
    if (yields && !leaves_room(endpoint, record_size)) {
        return NULL;
    }
    frag_outgoing *message =
        frag_pool_add(&endpoint->outbox, record_size, lane == FRAG_LANE_CONTROL && !yields);
    if (message == NULL) {
        return NULL;
    }
    message->peer = peer;
    message->lane = (uint8_t)lane;
    message->shape = frag_shape_for(size, endpoint->config.mtu);
    if (size > 0) {
        memcpy((uint8_t *)message + body_offset(size), data, size);
    }
    return message;
}

void frag_outbox_settle(frag_endpoint *endpoint, frag_peer *peer, frag_outgoing *message,
                        frag_fate fate) {
    message->fate = (uint8_t)fate;
    frag_pool_shrink(&endpoint->outbox, message, sizeof *message);
    peer->out.unsettled--;
    if (fate == FRAG_ARRIVED) {
        endpoint->counters.messages_arrived++;
    } else {
        endpoint->counters.messages_unknown++;
    }
}

bool frag_next_outcome(frag_endpoint *endpoint, frag_outcome *outcome) {
    FRAG_POOL_EACH(frag_outgoing, message, &endpoint->outbox) {
        if (message->fate != FRAG_UNSETTLED) {
            *outcome = (frag_outcome){message->peer, message->token, message->fate == FRAG_ARRIVED};
            frag_pool_remove(&endpoint->outbox, message);
            return true;
        }
    }
    return false;
}
