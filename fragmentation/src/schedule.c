#include "schedule.h"

#include "outbox.h"
#include "sender.h"

/* Back-off leaves about this many probes before giving up, for a path that loses most of them. */
#define PROBES_TO_GIVE_UP 128U

typedef enum {
    SEND_HELLO,
    SEND_SYMBOL,
    SEND_ASK,
    GIVE_UP,
} action;

typedef struct {
    action action;
    uint32_t wait_ms;
    bool is_probe;
    frag_outgoing *message;
    uint32_t block;
} plan;

typedef enum {
    NEEDED, /* symbols without which a block cannot be restored */
    SPARE,  /* those that make up for the expected loss */
    ANY,
} urgency;

static bool wants_symbol(const frag_path *path, const frag_block *block, urgency level) {
    if (block->missing == 0) {
        return false;
    }
    uint32_t missing = frag_min(block->missing, FRAG_BLOCK_FRAGMENTS);
    return level == ANY ||
           block->in_flight < (level == SPARE ? frag_path_symbols_for(path, missing) : missing);
}

static bool find_in_lane(const frag_endpoint *endpoint, const frag_peer *peer, uint32_t lane,
                         urgency level, plan *found) {
    uint32_t seen = 0;
    FRAG_OUTBOX_EACH(message, endpoint, peer->address) {
        if (message->lane != lane) {
            continue;
        }
        if (seen++ == FRAG_MESSAGE_WINDOW) {
            return false;
        }
        if (peer->out.ask_first[lane] && !message->has_room) {
            *found = (plan){.action = SEND_ASK, .message = message};
            return !message->has_asked;
        }
        uint32_t end =
            frag_min(frag_block_count(message->shape), message->first_block + FRAG_BLOCK_WINDOW);
        for (uint32_t block = message->first_block; block < end; block++) {
            if (wants_symbol(&peer->out.path, &message->blocks[block], level)) {
                *found = (plan){.action = SEND_SYMBOL, .message = message, .block = block};
                return true;
            }
        }
    }
    return false;
}

/* Within a lane, spare symbols take only time that nothing else needs. */
static bool find_work(const frag_endpoint *endpoint, const frag_peer *peer, plan *found) {
    for (uint32_t lane = 0; lane < FRAG_LANES; lane++) {
        if (find_in_lane(endpoint, peer, lane, NEEDED, found) ||
            find_in_lane(endpoint, peer, lane, SPARE, found)) {
            return true;
        }
    }
    return false;
}

static frag_outgoing *first_in_lane(const frag_endpoint *endpoint, const frag_peer *peer,
                                    uint32_t lane) {
    FRAG_OUTBOX_EACH(message, endpoint, peer->address) {
        if (message->lane == lane) {
            return message;
        }
    }
    return NULL;
}

/* While loss can explain the silence, a probe carries a symbol, which may be all that is missing.
 */
static bool probe_has_symbol(const frag_sending *out) {
    return out->is_open && !out->path.is_crowded &&
           out->probes < 1 + 8 * frag_path_loss(&out->path) / FRAG_CERTAIN;
}

static uint32_t probe_wait_ms(const frag_endpoint *endpoint, const frag_sending *out,
                              uint32_t now_ms) {
    uint32_t steady_ms = frag_divide_up(endpoint->config.give_up_ms, PROBES_TO_GIVE_UP);
    uint32_t timeout_ms =
        frag_min(frag_path_timeout_ms(&out->path), frag_patience_ms(endpoint) + 1);
    uint32_t interval_ms = frag_min(timeout_ms + timeout_ms * out->probes / 8, steady_ms);
    if (out->probes == 0 || probe_has_symbol(out)) {
        /* With all answered we only wait for room, and the receiver will say when there is some. */
        bool is_answered = out->is_open && frag_path_in_flight(&out->path) == 0;
        interval_ms = frag_max(timeout_ms, is_answered ? steady_ms : 0);
    }
    return frag_excess(interval_ms, now_ms - out->path.sent_ms);
}

/* Silence declares nothing lost. The answer to a probe tells what became of all before it. */
static plan plan_probe(const frag_endpoint *endpoint, const frag_peer *peer, uint32_t now_ms) {
    const frag_sending *out = &peer->out;
    uint32_t lane = (out->ack_serial + out->probes) % FRAG_LANES;
    if (first_in_lane(endpoint, peer, lane) == NULL) {
        lane = (lane + 1) % FRAG_LANES;
    }
    plan probe;
    if (!probe_has_symbol(out) || !find_in_lane(endpoint, peer, lane, ANY, &probe)) {
        probe = (plan){.action = SEND_ASK, .message = first_in_lane(endpoint, peer, lane)};
    }
    probe.is_probe = true;
    probe.wait_ms = probe_wait_ms(endpoint, out, now_ms);
    return probe;
}

/* For a peer with unsettled messages. */
static plan plan_for(const frag_endpoint *endpoint, const frag_peer *peer, uint32_t now_ms) {
    const frag_sending *out = &peer->out;
    if (frag_sender_is_ignored(out, now_ms, endpoint->config.give_up_ms)) {
        return (plan){.action = GIVE_UP};
    }
    if (!out->is_open) {
        uint32_t wait_ms = out->probes == 0 ? 0 : probe_wait_ms(endpoint, out, now_ms);
        return (plan){.action = SEND_HELLO, .wait_ms = wait_ms, .is_probe = true};
    }
    uint32_t pacing_ms = frag_path_wait_ms(&out->path, now_ms);
    plan work;
    if (pacing_ms != UINT32_MAX && find_work(endpoint, peer, &work)) {
        work.wait_ms = pacing_ms;
        return work;
    }
    return plan_probe(endpoint, peer, now_ms);
}

static size_t write_data(frag_endpoint *endpoint, frag_peer *peer, const plan *next, uint8_t *out) {
    frag_outgoing *message = next->message;
    frag_path *path = &peer->out.path;
    bool has_symbol = next->action == SEND_SYMBOL;
    frag_path_on_send(path, endpoint->now_ms,
                      frag_cost(has_symbol ? frag_fragment_size(message->shape) : 0));
    frag_data data = {
        .ticket = peer->out.session,
        .position = path->sent,
        .time_ms = (uint16_t)endpoint->now_ms,
        .lane = message->lane,
        .sequence = message->sequence,
        .shape = message->shape,
    };
    if (!has_symbol) {
        message->has_asked = true;
        return frag_wire_write_data(out, FRAG_KIND_ASK, &data, NULL);
    }
    frag_block *block = &message->blocks[next->block];
    data.block = (uint16_t)next->block;
    data.symbol = block->next_symbol;
    block->next_symbol =
        frag_erasure_next_symbol(data.symbol, frag_block_fragments(message->shape, next->block));
    block->last_position = path->sent;
    block->in_flight = (uint8_t)frag_min(block->in_flight + 1U, UINT8_MAX);
    if (!message->is_started) {
        message->is_started = true;
        message->started_ms = endpoint->now_ms;
    }
    endpoint->counters.repairs_sent += data.symbol >= FRAG_FIRST_REPAIR;
    return frag_wire_write_data(out, FRAG_KIND_DATA, &data, frag_outbox_message(message));
}

static size_t carry_out(frag_endpoint *endpoint, frag_peer *peer, const plan *next, uint8_t *out) {
    frag_sending *sending = &peer->out;
    if (next->is_probe) {
        endpoint->counters.timeouts +=
            sending->is_open ? frag_path_in_flight(&sending->path) > 0 : sending->probes > 0;
        sending->probes = (uint8_t)frag_min(sending->probes + 1U, UINT8_MAX);
    }
    /* Only a hello is about no message. */
    if (next->message != NULL) {
        return write_data(endpoint, peer, next, out);
    }
    sending->path.sent_ms = endpoint->now_ms;
    frag_handshake hello = {.nonce = sending->session, .time_ms = (uint16_t)endpoint->now_ms};
    return frag_wire_write_handshake(out, FRAG_KIND_HELLO, &hello);
}

uint32_t frag_schedule_idle_ms(const frag_endpoint *endpoint, uint32_t now_ms) {
    uint32_t idle_ms = UINT32_MAX;
    for (uint32_t i = 0; i < endpoint->config.max_peers; i++) {
        if (endpoint->peers[i].out.unsettled > 0) {
            idle_ms = frag_min(idle_ms, plan_for(endpoint, &endpoint->peers[i], now_ms).wait_ms);
        }
    }
    return idle_ms;
}

size_t frag_schedule_output(frag_endpoint *endpoint, frag_address *to, uint8_t *out) {
    for (uint32_t tried = 0; tried < endpoint->config.max_peers; tried++) {
        frag_peer *peer = &endpoint->peers[endpoint->next_peer];
        endpoint->next_peer = (endpoint->next_peer + 1) % endpoint->config.max_peers;
        if (peer->out.unsettled == 0) {
            continue;
        }
        plan next = plan_for(endpoint, peer, endpoint->now_ms);
        if (next.action == GIVE_UP) {
            frag_sender_give_up(endpoint, peer);
        } else if (next.wait_ms == 0) {
            *to = peer->address;
            return carry_out(endpoint, peer, &next, out);
        }
    }
    return 0;
}
