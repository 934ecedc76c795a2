#include "inbox.h"

#include <string.h>

typedef struct {
    frag_peer *peer; /* NULL for nobody */
    uint8_t lane;
} waiter;

frag_assembly *frag_inbox_find(const frag_endpoint *endpoint, frag_address peer, uint32_t lane,
                               uint32_t sequence) {
    FRAG_POOL_EACH(frag_assembly, assembly, &endpoint->inbox) {
        if (assembly->peer == peer && assembly->lane == lane && assembly->sequence == sequence &&
            !assembly->is_ready && !assembly->is_broadcast) {
            return assembly;
        }
    }
    return NULL;
}

static frag_assembly *add(frag_endpoint *endpoint, frag_address peer, uint8_t lane,
                          uint32_t sequence, frag_shape shape) {
    frag_assembly *assembly =
        frag_pool_add(&endpoint->inbox, frag_assembly_size(shape), lane == FRAG_LANE_CONTROL);
    if (assembly != NULL) {
        assembly->peer = peer;
        assembly->lane = lane;
        assembly->sequence = sequence;
        assembly->shape = shape;
        assembly->missing = shape.fragments;
        assembly->progress_ms = endpoint->now_ms;
    }
    return assembly;
}

/* One that has fallen silent keeps its place, but holds up nobody. */
static waiter longest_waiting(const frag_endpoint *endpoint) {
    waiter first = {0};
    uint32_t first_turn = 0;
    for (uint32_t i = 0; i < endpoint->config.max_peers; i++) {
        frag_peer *peer = &endpoint->peers[i];
        for (uint8_t lane = 0; lane < FRAG_LANES; lane++) {
            const frag_receiving_lane *state = &peer->in.lanes[lane];
            if (state->waiting_fragments != 0 &&
                endpoint->now_ms - peer->in.heard_ms <= frag_patience_ms(endpoint) &&
                (first.peer == NULL || frag_is_after(first_turn, state->waiting_turn))) {
                first = (waiter){peer, lane};
                first_turn = state->waiting_turn;
            }
        }
    }
    return first;
}

/* A sender loses nothing but time by this: the next acknowledgement shows what is gone. */
static bool drop_one_stalled(frag_endpoint *endpoint) {
    FRAG_POOL_EACH(frag_assembly, assembly, &endpoint->inbox) {
        if (!assembly->is_ready &&
            (assembly->is_broadcast ||
             endpoint->now_ms - assembly->progress_ms > frag_patience_ms(endpoint))) {
            frag_pool_remove(&endpoint->inbox, assembly);
            endpoint->counters.dropped_unfinished++;
            return true;
        }
    }
    return false;
}

static void serve_waiting(frag_endpoint *endpoint) {
    for (waiter next = longest_waiting(endpoint); next.peer != NULL;
         next = longest_waiting(endpoint)) {
        frag_receiving_lane *lane = &next.peer->in.lanes[next.lane];
        frag_shape shape = {lane->waiting_size, lane->waiting_fragments};
        if (add(endpoint, next.peer->address, next.lane, lane->next_sequence, shape) != NULL) {
            lane->waiting_fragments = 0;
            next.peer->in.ack_is_due = true;
        } else if (!drop_one_stalled(endpoint)) {
            return;
        }
    }
}

static bool has_room_to_spare(const frag_endpoint *endpoint, uint32_t size) {
    /* No shape of the largest message takes more: the most fragments, each padded by a byte. */
    frag_shape finest = frag_shape_for(endpoint->config.max_message, FRAG_MIN_MTU);
    uint32_t largest = (uint32_t)sizeof(frag_assembly) + finest.size + 2 * finest.fragments;
    return frag_pool_room(&endpoint->inbox) >= size + largest + FRAG_POOL_ALIGNMENT &&
           longest_waiting(endpoint).peer == NULL;
}

frag_assembly *frag_inbox_admit(frag_endpoint *endpoint, frag_peer *peer, const frag_data *data) {
    frag_receiving_lane *lane = &peer->in.lanes[data->lane];
    uint32_t size = frag_assembly_size(data->shape);
    bool is_next = data->sequence == lane->next_sequence;
    bool is_urgent =
        data->lane == FRAG_LANE_CONTROL && frag_pool_reserve_fits(&endpoint->inbox, size);
    if (is_urgent || has_room_to_spare(endpoint, size)) {
        if (is_next) {
            lane->waiting_fragments = 0;
        }
        lane->ask_first = false;
        return add(endpoint, peer->address, data->lane, data->sequence, data->shape);
    }
    if (is_next) {
        if (lane->waiting_fragments == 0) {
            lane->waiting_turn = endpoint->turns++;
        }
        lane->waiting_size = data->shape.size;
        lane->waiting_fragments = (uint16_t)data->shape.fragments;
        serve_waiting(endpoint);
    }
    frag_assembly *assembly = frag_inbox_find(endpoint, peer->address, data->lane, data->sequence);
    lane->ask_first = lane->ask_first || assembly == NULL;
    return assembly;
}

frag_assembly *frag_inbox_admit_broadcast(frag_endpoint *endpoint, frag_address peer,
                                          const frag_data *data) {
    if (longest_waiting(endpoint).peer != NULL) {
        return NULL;
    }
    frag_assembly *assembly = NULL;
    do {
        assembly = add(endpoint, peer, FRAG_LANE_BULK, data->sequence, data->shape);
    } while (assembly == NULL && drop_one_stalled(endpoint));
    if (assembly != NULL) {
        assembly->is_broadcast = true;
    }
    return assembly;
}

void frag_inbox_make_ready(frag_endpoint *endpoint, frag_assembly *assembly) {
    assembly->is_ready = true;
    assembly->turn = endpoint->turns++;
    endpoint->counters.messages_received++;
}

void frag_inbox_drop_unfinished(frag_endpoint *endpoint, frag_address peer) {
    frag_assembly *assembly = frag_pool_next(&endpoint->inbox, NULL);
    while (assembly != NULL) {
        if (assembly->peer == peer && !assembly->is_ready) {
            endpoint->counters.dropped_unfinished++;
            assembly = frag_pool_remove(&endpoint->inbox, assembly);
        } else {
            assembly = frag_pool_next(&endpoint->inbox, assembly);
        }
    }
}

static bool goes_before(const frag_assembly *a, const frag_assembly *b) {
    return a->lane != b->lane ? a->lane == FRAG_LANE_CONTROL : frag_is_after(b->turn, a->turn);
}

bool frag_receive(frag_endpoint *endpoint, frag_message *message, uint8_t *out) {
    frag_assembly *first = NULL;
    FRAG_POOL_EACH(frag_assembly, assembly, &endpoint->inbox) {
        if (assembly->is_ready && (first == NULL || goes_before(assembly, first))) {
            first = assembly;
        }
    }
    if (first == NULL) {
        return false;
    }
    *message = (frag_message){first->peer, (frag_lane)first->lane, first->shape.size};
    memcpy(out, frag_assembly_message(first), message->size);
    frag_pool_remove(&endpoint->inbox, first);
    serve_waiting(endpoint);
    return true;
}
