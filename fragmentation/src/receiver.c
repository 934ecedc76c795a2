#include "receiver.h"

#include "inbox.h"
#include "peers.h"

#include <string.h>

/* A peer has one reply queued at the most, so it cannot crowd out those to others. */
static void queue_reply(frag_endpoint *endpoint, frag_reply reply) {
    uint32_t i = 0;
    while (i < endpoint->reply_count && endpoint->replies[i].peer != reply.peer) {
        i++;
    }
    if (i == endpoint->config.max_peers) {
        endpoint->counters.dropped_no_reply_slot++;
        return;
    }
    endpoint->replies[i] = reply;
    endpoint->reply_count = frag_max(endpoint->reply_count, i + 1);
}

void frag_receiver_on_hello(frag_endpoint *endpoint, frag_address from,
                            const frag_handshake *hello) {
    queue_reply(endpoint, (frag_reply){from, hello->nonce, hello->time_ms, FRAG_KIND_GRANT});
}

/* The peer, if the ticket names its session or may open one. */
static frag_peer *check_ticket(frag_endpoint *endpoint, frag_address from, uint32_t ticket) {
    uint32_t serial = ticket - endpoint->boot;
    frag_peer *peer = frag_peers_find(endpoint, from);
    if (peer != NULL && peer->in.is_open && serial == peer->in.ticket_serial) {
        return peer;
    }
    uint32_t spent = peer != NULL ? peer->in.ticket_serial : endpoint->last_forgotten_ticket;
    if (serial <= spent || serial > endpoint->tickets_issued) {
        endpoint->counters.dropped_stale++;
        queue_reply(endpoint, (frag_reply){from, ticket, 0, FRAG_KIND_REFUSE});
        return NULL;
    }
    peer = frag_peers_claim(endpoint, from);
    if (peer == NULL) {
        endpoint->counters.dropped_no_peer_slot++;
        return NULL;
    }
    frag_inbox_drop_unfinished(endpoint, from);
    peer->in = (frag_receiving){.is_open = true, .ticket_serial = serial};
    return peer;
}

static void release_in_order(frag_endpoint *endpoint, frag_peer *peer, uint8_t lane) {
    uint32_t *next_sequence = &peer->in.lanes[lane].next_sequence;
    for (;; ++*next_sequence) {
        frag_assembly *assembly = frag_inbox_find(endpoint, peer->address, lane, *next_sequence);
        if (assembly == NULL || assembly->missing > 0) {
            return;
        }
        frag_inbox_make_ready(endpoint, assembly);
    }
}

/* NULL if the datagram is of no use, and then a counter says why. */
static frag_assembly *assembly_for(frag_endpoint *endpoint, frag_peer *peer,
                                   const frag_data *data) {
    uint32_t next_sequence = peer->in.lanes[data->lane].next_sequence;
    if (frag_is_after(next_sequence, data->sequence)) {
        endpoint->counters.dropped_duplicate++;
        return NULL;
    }
    if (data->sequence - next_sequence >= FRAG_MESSAGE_WINDOW) {
        endpoint->counters.dropped_out_of_window++;
        return NULL;
    }
    frag_assembly *assembly = frag_inbox_find(endpoint, peer->address, data->lane, data->sequence);
    if (assembly == NULL) {
        assembly = frag_inbox_admit(endpoint, peer, data);
    }
    if (assembly == NULL) {
        endpoint->counters.dropped_no_room++;
        return NULL;
    }
    if (assembly->shape.size != data->shape.size ||
        assembly->shape.fragments != data->shape.fragments) {
        endpoint->counters.dropped_malformed++;
        return NULL;
    }
    return assembly;
}

/* True if the symbol was news. */
static bool take_symbol(frag_endpoint *endpoint, frag_peer *peer, frag_assembly *assembly,
                        const frag_data *data) {
    if (!frag_assembly_add(assembly, data)) {
        endpoint->counters.dropped_duplicate++;
        return false;
    }
    assembly->progress_ms = endpoint->now_ms;
    if (assembly->missing == 0) {
        release_in_order(endpoint, peer, data->lane);
    }
    return true;
}

void frag_receiver_on_data(frag_endpoint *endpoint, frag_address from,
                           const frag_datagram *datagram) {
    const frag_data *data = &datagram->data;
    frag_peer *peer = check_ticket(endpoint, from, data->ticket);
    if (peer == NULL) {
        return;
    }
    frag_receiving *in = &peer->in;
    in->heard_ms = endpoint->now_ms;

    bool has_symbol = datagram->kind == FRAG_KIND_DATA;
    frag_assembly *assembly = assembly_for(endpoint, peer, data);
    bool is_news = assembly != NULL && has_symbol && take_symbol(endpoint, peer, assembly, data);
    if (frag_is_after(data->position, in->position)) {
        in->position = data->position;
        in->clock_offset_ms = (uint16_t)(data->time_ms - endpoint->now_ms);
        is_news = true;
    }
    if (is_news) {
        in->received += frag_cost(has_symbol ? frag_fragment_size(data->shape) : 0);
        in->ack_is_due = true;
    }
}

static size_t write_reply(frag_endpoint *endpoint, frag_address *to, uint8_t *out) {
    frag_reply reply = endpoint->replies[0];
    endpoint->reply_count--;
    memmove(endpoint->replies, endpoint->replies + 1, endpoint->reply_count * sizeof reply);
    frag_handshake handshake = {.ticket = reply.subject};
    if (reply.kind == FRAG_KIND_GRANT) {
        handshake = (frag_handshake){
            .nonce = reply.subject,
            .time_ms = reply.time_ms,
            .ticket = endpoint->boot + ++endpoint->tickets_issued,
            .mtu = (uint16_t)endpoint->config.mtu,
            .max_message = endpoint->config.max_message,
        };
    }
    *to = reply.peer;
    return frag_wire_write_handshake(out, (frag_kind)reply.kind, &handshake);
}

static bool is_unfinished(const frag_assembly *assembly, const frag_peer *peer) {
    return assembly->peer == peer->address && !assembly->is_ready && !assembly->is_broadcast;
}

static uint32_t offset_in_lane(const frag_assembly *assembly, const frag_peer *peer) {
    return assembly->sequence - peer->in.lanes[assembly->lane].next_sequence;
}

/* Reports either each lane's next message or the later ones. */
static size_t write_reports(const frag_endpoint *endpoint, const frag_peer *peer, bool next,
                            uint8_t *out, size_t capacity) {
    size_t size = 0;
    FRAG_POOL_EACH(const frag_assembly, assembly, &endpoint->inbox) {
        if (is_unfinished(assembly, peer) && assembly->missing > 0 &&
            (offset_in_lane(assembly, peer) == 0) == next) {
            frag_report report = {.lane = assembly->lane,
                                  .offset = (uint8_t)offset_in_lane(assembly, peer)};
            frag_assembly_report(assembly, &report);
            size += frag_wire_write_report(out + size, capacity - size, &report);
        }
    }
    return size;
}

/* An acknowledgement tells the whole state, so any one makes up for all that were lost. */
static size_t write_ack(const frag_endpoint *endpoint, frag_peer *peer, uint8_t *out) {
    frag_receiving *in = &peer->in;
    frag_ack ack = {
        .ticket = endpoint->boot + in->ticket_serial,
        .serial = ++in->ack_serial,
        .position = in->position,
        .received = in->received,
        .echo_ms = (uint16_t)(endpoint->now_ms + in->clock_offset_ms),
    };
    for (uint32_t lane = 0; lane < FRAG_LANES; lane++) {
        ack.lanes[lane].next_sequence = in->lanes[lane].next_sequence;
        ack.lanes[lane].ask_first = in->lanes[lane].ask_first;
    }
    FRAG_POOL_EACH(const frag_assembly, assembly, &endpoint->inbox) {
        if (is_unfinished(assembly, peer) && assembly->missing == 0) {
            ack.lanes[assembly->lane].whole |= (uint16_t)(1U << offset_in_lane(assembly, peer));
        }
    }
    /* It fits any peer's MTU. The reports that progress depends on go in first. */
    size_t size = frag_wire_write_ack(out, &ack);
    size += write_reports(endpoint, peer, true, out + size, FRAG_MIN_MTU - size);
    size += write_reports(endpoint, peer, false, out + size, FRAG_MIN_MTU - size);
    return size;
}

static frag_peer *peer_owed_an_ack(const frag_endpoint *endpoint) {
    for (uint32_t i = 0; i < endpoint->config.max_peers; i++) {
        if (endpoint->peers[i].in.ack_is_due) {
            return &endpoint->peers[i];
        }
    }
    return NULL;
}

bool frag_receiver_has_output(const frag_endpoint *endpoint) {
    return endpoint->reply_count > 0 || peer_owed_an_ack(endpoint) != NULL;
}

size_t frag_receiver_output(frag_endpoint *endpoint, frag_address *to, uint8_t *out) {
    frag_peer *peer = peer_owed_an_ack(endpoint);
    if (peer != NULL) {
        peer->in.ack_is_due = false;
        *to = peer->address;
        return write_ack(endpoint, peer, out);
    }
    return endpoint->reply_count > 0 ? write_reply(endpoint, to, out) : 0;
}
