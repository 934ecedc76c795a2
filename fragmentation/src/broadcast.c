#include "broadcast.h"

#include "inbox.h"
#include "outbox.h"
#include "peers.h"

#define FRAGMENTS_PER_REPAIR 4U
/* Nobody answers, so there is nothing to measure a pace by. */
#define DATAGRAM_GAP_MS 5U

frag_status frag_broadcast_queue(frag_endpoint *endpoint, const uint8_t *data, uint32_t size) {
    frag_outgoing *message =
        frag_outbox_add(endpoint, FRAG_EVERYONE, FRAG_LANE_BULK, false, data, size);
    if (message == NULL) {
        return FRAG_FULL;
    }
    message->sequence = endpoint->broadcast_sequence++;
    endpoint->counters.broadcasts_sent++;
    return FRAG_OK;
}

uint32_t frag_broadcast_idle_ms(const frag_endpoint *endpoint, uint32_t now_ms) {
    const frag_outgoing *message = frag_outbox_next(endpoint, FRAG_EVERYONE, NULL);
    if (message == NULL) {
        return UINT32_MAX;
    }
    return frag_excess(DATAGRAM_GAP_MS, now_ms - endpoint->broadcast_ms);
}

size_t frag_broadcast_output(frag_endpoint *endpoint, frag_address *to, uint8_t *out) {
    if (frag_broadcast_idle_ms(endpoint, endpoint->now_ms) > 0) {
        return 0;
    }
    frag_outgoing *message = frag_outbox_next(endpoint, FRAG_EVERYONE, NULL);
    frag_block *block = &message->blocks[message->first_block];
    frag_data data = {
        .ticket = endpoint->boot,
        .lane = FRAG_LANE_BULK,
        .sequence = message->sequence,
        .shape = message->shape,
        .block = message->first_block,
        .symbol = block->next_symbol,
    };
    size_t size =
        frag_wire_write_data(out, FRAG_KIND_BROADCAST, &data, frag_outbox_message(message));
    *to = FRAG_EVERYONE;
    endpoint->broadcast_ms = endpoint->now_ms;

    uint32_t fragments = frag_block_fragments(message->shape, message->first_block);
    block->next_symbol = frag_erasure_next_symbol(block->next_symbol, fragments);
    if (++block->in_flight == fragments + fragments / FRAGMENTS_PER_REPAIR &&
        ++message->first_block == frag_block_count(message->shape)) {
        frag_pool_remove(&endpoint->outbox, message);
    }
    return size;
}

static frag_assembly *unfinished_broadcast(const frag_endpoint *endpoint, frag_address from) {
    FRAG_POOL_EACH(frag_assembly, assembly, &endpoint->inbox) {
        if (assembly->peer == from && assembly->is_broadcast && !assembly->is_ready) {
            return assembly;
        }
    }
    return NULL;
}

static void abandon(frag_endpoint *endpoint, frag_address from) {
    frag_assembly *assembly = unfinished_broadcast(endpoint, from);
    if (assembly != NULL) {
        frag_pool_remove(&endpoint->inbox, assembly);
        endpoint->counters.dropped_unfinished++;
    }
}

/* Only the broadcast last heard from a peer is put together. False for one that is over.
 * Nothing says which of two boots is the later, so a stray from one must not shut out the other. */
static bool follow_latest(frag_endpoint *endpoint, frag_peer *peer, const frag_data *data) {
    frag_broadcaster *known = peer->broadcasts;
    frag_broadcaster heard = {data->ticket, data->sequence};
    for (size_t i = 0; i < 2; i++) {
        if (known[i].boot == heard.boot && frag_is_after(known[i].next_sequence, data->sequence)) {
            endpoint->counters.dropped_duplicate++;
            return false;
        }
    }
    if (known[0].boot != heard.boot || known[0].next_sequence != heard.next_sequence) {
        abandon(endpoint, peer->address);
    }
    if (known[0].boot != heard.boot) {
        known[1] = known[0];
    }
    known[0] = heard;
    return true;
}

void frag_broadcast_on_data(frag_endpoint *endpoint, frag_address from, const frag_data *data) {
    frag_peer *peer = frag_peers_claim(endpoint, from);
    if (peer == NULL) {
        endpoint->counters.dropped_no_peer_slot++;
        return;
    }
    if (!follow_latest(endpoint, peer, data)) {
        return;
    }
    frag_assembly *assembly = unfinished_broadcast(endpoint, from);
    if (assembly == NULL) {
        assembly = frag_inbox_admit_broadcast(endpoint, from, data);
    }
    if (assembly == NULL) {
        endpoint->counters.dropped_no_room++;
    } else if (assembly->shape.size != data->shape.size ||
               assembly->shape.fragments != data->shape.fragments) {
        endpoint->counters.dropped_malformed++;
    } else if (!frag_assembly_add(assembly, data)) {
        endpoint->counters.dropped_duplicate++;
    } else if (assembly->missing == 0) {
        frag_inbox_make_ready(endpoint, assembly);
        peer->broadcasts[0].next_sequence++;
    }
}
