#include "sender.h"

#include "outbox.h"
#include "peers.h"

#define LEAST_PROBES 8U
#define PROBES_TO_SHOW_LIFE 3U
/* With two thirds lost each way, this many go unanswered once in 2,000 times. */
#define PROBES_ON_A_LOSSY_PATH 64U
/* Less than FRAG_SESSION_MEMORY_MS by more than two clocks can differ. */
#define SAFE_TO_REPEAT_MS (FRAG_SESSION_MEMORY_MS * 4 / 5)

static void restart_silence(const frag_endpoint *endpoint, frag_sending *out) {
    out->heard_ms = endpoint->now_ms;
    out->probes = 0;
}

static void close_session(frag_endpoint *endpoint, frag_sending *out) {
    out->is_open = false;
    out->session = endpoint->boot + ++endpoint->nonces_used;
    restart_silence(endpoint, out);
}

bool frag_sender_is_ignored(const frag_sending *out, uint32_t now_ms, uint32_t silence_ms) {
    return out->probes >= LEAST_PROBES && now_ms - out->heard_ms >= silence_ms;
}

void frag_sender_give_up(frag_endpoint *endpoint, frag_peer *peer) {
    FRAG_OUTBOX_EACH(message, endpoint, peer->address) {
        frag_outbox_settle(endpoint, peer, message, FRAG_UNKNOWN);
    }
    close_session(endpoint, &peer->out);
    peer->out.presumed_dead = true;
}

/* Gives a message its place in the open session. */
static void enrol(frag_endpoint *endpoint, frag_peer *peer, frag_outgoing *message) {
    if (message->shape.size > peer->out.max_message) {
        endpoint->counters.dropped_too_large++;
        frag_outbox_settle(endpoint, peer, message, FRAG_UNKNOWN);
        return;
    }
    message->sequence = peer->out.next_sequence[message->lane]++;
    message->shape = frag_shape_for(message->shape.size, peer->out.path.mtu);
    message->first_block = 0;
    message->is_started = false;
    message->has_room = false;
    message->has_asked = false;
    for (uint32_t i = 0; i < frag_block_count(message->shape); i++) {
        message->blocks[i] =
            (frag_block){.missing = (uint8_t)frag_block_fragments(message->shape, i)};
    }
}

/* A peer that was given up before has only a moment to show that it is back. */
static bool seems_dead(const frag_endpoint *endpoint, const frag_sending *out) {
    if (out->unsettled == 0) {
        return false;
    }
    if (out->presumed_dead) {
        return out->probes >= PROBES_TO_SHOW_LIFE;
    }
    return frag_sender_is_ignored(out, endpoint->now_ms, frag_patience_ms(endpoint)) &&
           (frag_path_is_clean(&out->path) || out->probes >= PROBES_ON_A_LOSSY_PATH);
}

static bool give_up_a_dead_peer(frag_endpoint *endpoint) {
    for (uint32_t i = 0; i < endpoint->config.max_peers; i++) {
        frag_peer *peer = &endpoint->peers[i];
        if (seems_dead(endpoint, &peer->out)) {
            frag_sender_give_up(endpoint, peer);
            return true;
        }
    }
    return false;
}

frag_status frag_sender_queue(frag_endpoint *endpoint, frag_address to, frag_lane lane,
                              const uint8_t *data, uint32_t size, uint32_t token) {
    frag_peer *peer = frag_peers_claim(endpoint, to);
    while (peer == NULL && give_up_a_dead_peer(endpoint)) {
        peer = frag_peers_claim(endpoint, to);
    }
    if (peer == NULL) {
        return FRAG_FULL;
    }
    frag_sending *out = &peer->out;
    bool is_doubted = out->presumed_dead || seems_dead(endpoint, out);
    frag_outgoing *message = frag_outbox_add(endpoint, to, lane, is_doubted, data, size);
    while (message == NULL && !is_doubted && give_up_a_dead_peer(endpoint)) {
        message = frag_outbox_add(endpoint, to, lane, false, data, size);
    }
    if (message == NULL) {
        return FRAG_FULL;
    }
    message->token = token;
    endpoint->counters.messages_sent++;
    if (out->unsettled++ == 0) {
        restart_silence(endpoint, out);
        /* What the peer last said of its room is old by now. */
        out->ask_first[lane] = false;
        if (!out->is_open) {
            close_session(endpoint, out);
        }
    }
    if (out->is_open) {
        enrol(endpoint, peer, message);
    }
    return FRAG_OK;
}

static bool on_grant(frag_endpoint *endpoint, frag_peer *peer, const frag_handshake *grant) {
    frag_sending *out = &peer->out;
    if (out->is_open || out->unsettled == 0 || grant->nonce != out->session) {
        return false;
    }
    *out = (frag_sending){
        .path = out->path,
        .session = grant->ticket,
        .max_message = grant->max_message,
        .unsettled = out->unsettled,
        .is_open = true,
    };
    frag_path_open(&out->path, endpoint->now_ms, frag_min(endpoint->config.mtu, grant->mtu),
                   grant->time_ms);
    FRAG_OUTBOX_EACH(message, endpoint, peer->address) {
        enrol(endpoint, peer, message);
    }
    return true;
}

/* The receiver has rebooted, or has forgotten the session. Had it taken a recent message, it could
 * not have forgotten yet, so sending that one again cannot deliver it twice in one boot. */
static bool on_refuse(frag_endpoint *endpoint, frag_peer *peer, const frag_handshake *refuse) {
    if (!peer->out.is_open || refuse->ticket != peer->out.session) {
        return false;
    }
    FRAG_OUTBOX_EACH(message, endpoint, peer->address) {
        if (message->is_started && endpoint->now_ms - message->started_ms >= SAFE_TO_REPEAT_MS) {
            frag_outbox_settle(endpoint, peer, message, FRAG_UNKNOWN);
        }
    }
    close_session(endpoint, &peer->out);
    endpoint->counters.sessions_refused++;
    return true;
}

static bool find_report(frag_ack ack, uint32_t lane, uint32_t offset, frag_report *report) {
    while (frag_wire_next_report(&ack, report)) {
        if (report->lane == lane && report->offset == offset) {
            return true;
        }
    }
    return false;
}

/* What the receiver says replaces what it said before, so it is free to drop what it held. */
static void update_blocks(frag_outgoing *message, const frag_ack *ack, uint32_t offset) {
    uint32_t blocks = frag_block_count(message->shape);
    frag_report report = {.first_block = (uint16_t)blocks};
    bool is_whole = offset > 0 && (ack->lanes[message->lane].whole >> offset & 1U) != 0;
    message->has_room = is_whole || find_report(*ack, message->lane, offset, &report);
    if (!message->has_room || (!is_whole && report.first_block >= blocks)) {
        report = (frag_report){0};
    }
    message->first_block = report.first_block;

    uint32_t cost = frag_cost(frag_fragment_size(message->shape));
    uint32_t end = frag_min(blocks, report.first_block + FRAG_BLOCK_WINDOW);
    for (uint32_t i = report.first_block; i < end; i++) {
        frag_block *block = &message->blocks[i];
        uint32_t listed = i - report.first_block;
        block->missing = listed < report.blocks ? report.missing[listed]
                                                : (uint8_t)frag_block_fragments(message->shape, i);
        /* No more of its symbols are in flight than fit between the two positions. */
        uint32_t beyond = frag_is_after(block->last_position, ack->position)
                              ? block->last_position - ack->position
                              : 0;
        block->in_flight = (uint8_t)frag_min(block->in_flight, frag_divide_up(beyond, cost));
    }
}

static bool is_current(const frag_sending *out, const frag_ack *ack) {
    bool is_newer = frag_is_after((uint32_t)ack->serial << 16, (uint32_t)out->ack_serial << 16);
    return out->is_open && ack->ticket == out->session &&
           ack->position - out->path.resolved <= frag_path_in_flight(&out->path) &&
           (is_newer || ack->position != out->path.resolved);
}

static bool on_ack(frag_endpoint *endpoint, frag_peer *peer, const frag_ack *ack) {
    frag_sending *out = &peer->out;
    if (!is_current(out, ack)) {
        return false;
    }
    out->ack_serial = ack->serial;
    if (frag_path_on_ack(&out->path, endpoint->now_ms, ack)) {
        endpoint->counters.congestion_events++;
    }
    bool advanced[FRAG_LANES] = {false};
    FRAG_OUTBOX_EACH(message, endpoint, peer->address) {
        uint32_t next_sequence = ack->lanes[message->lane].next_sequence;
        if (frag_is_after(next_sequence, message->sequence) && message->is_started) {
            frag_outbox_settle(endpoint, peer, message, FRAG_ARRIVED);
            advanced[message->lane] = true;
        } else if (message->sequence - next_sequence < FRAG_MESSAGE_WINDOW) {
            update_blocks(message, ack, message->sequence - next_sequence);
            message->has_asked = message->has_asked && !advanced[message->lane];
        }
    }
    for (uint32_t lane = 0; lane < FRAG_LANES; lane++) {
        out->ask_first[lane] = ack->lanes[lane].ask_first;
    }
    return true;
}

void frag_sender_on_answer(frag_endpoint *endpoint, frag_address from,
                           const frag_datagram *datagram) {
    frag_peer *peer = frag_peers_find(endpoint, from);
    bool accepted = false;
    if (peer != NULL && datagram->kind == FRAG_KIND_ACK) {
        accepted = on_ack(endpoint, peer, &datagram->ack);
    } else if (peer != NULL && datagram->kind == FRAG_KIND_GRANT) {
        accepted = on_grant(endpoint, peer, &datagram->handshake);
    } else if (peer != NULL) {
        accepted = on_refuse(endpoint, peer, &datagram->handshake);
    }
    if (accepted) {
        restart_silence(endpoint, &peer->out);
        peer->out.presumed_dead = false;
    } else {
        endpoint->counters.dropped_stale++;
    }
}
