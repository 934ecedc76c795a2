/* Lays out the caller's memory, checks arguments, and passes each call to the part that owns it. */
#include "broadcast.h"
#include "peers.h"
#include "receiver.h"
#include "schedule.h"
#include "sender.h"

#include <string.h>

#define ALIGNMENT _Alignof(frag_endpoint)
/* A time this little behind the last is a caller's stale reading, not a clock that went round. */
#define STALE_READING_MS 600000U

_Static_assert(sizeof(frag_peer) + sizeof(frag_reply) <=
                   FRAG_MEMORY_SIZE(1, 0, 0) - FRAG_MEMORY_SIZE(0, 0, 0),
               "FRAG_MEMORY_SIZE must cover a peer");

static bool is_valid(const frag_config *config) {
    return config != NULL && config->mtu >= FRAG_MIN_MTU && config->mtu <= FRAG_MAX_MTU &&
           config->max_message >= 1 && config->max_message <= FRAG_MAX_MESSAGE &&
           config->max_peers >= 1 && config->max_peers <= FRAG_MAX_PEERS &&
           config->send_bytes >= config->max_message && config->send_bytes <= FRAG_MAX_BUFFER &&
           config->receive_bytes >= config->max_message &&
           config->receive_bytes <= FRAG_MAX_BUFFER && config->give_up_ms >= 1;
}

size_t frag_memory_size(const frag_config *config) {
    if (!is_valid(config)) {
        return 0;
    }
    return ALIGNMENT + sizeof(frag_endpoint) +
           config->max_peers * (sizeof(frag_peer) + sizeof(frag_reply)) +
           frag_pool_memory_size(config->send_bytes) + frag_pool_memory_size(config->receive_bytes);
}

/* One to one, so that boot ids that lie close together still give tickets far apart. */
static uint32_t scatter(uint32_t value) {
    value = (value + 1) * 0x9E3779B1U;
    return value ^ value >> 15;
}

frag_endpoint *frag_init(void *memory, size_t size, const frag_config *config, uint32_t boot_id) {
    if (memory == NULL || !is_valid(config) || size < frag_memory_size(config)) {
        return NULL;
    }
    frag_endpoint *endpoint = (void *)((uint8_t *)memory + -(uintptr_t)memory % ALIGNMENT);
    *endpoint = (frag_endpoint){.config = *config, .boot = scatter(boot_id)};
    endpoint->peers = (void *)(endpoint + 1);
    for (uint32_t i = 0; i < config->max_peers; i++) {
        endpoint->peers[i] = (frag_peer){.address = FRAG_EVERYONE};
    }
    endpoint->replies = (void *)(endpoint->peers + config->max_peers);
    uint8_t *buffers = (void *)(endpoint->replies + config->max_peers);
    uint32_t outbox_size = frag_pool_memory_size(config->send_bytes);
    frag_pool_init(&endpoint->outbox, buffers, outbox_size);
    frag_pool_init(&endpoint->inbox, buffers + outbox_size,
                   frag_pool_memory_size(config->receive_bytes));
    return endpoint;
}

static uint32_t steady_ms(const frag_endpoint *endpoint, uint32_t now_ms) {
    bool is_stale = endpoint->clock_is_set && endpoint->now_ms - now_ms < STALE_READING_MS;
    return is_stale ? endpoint->now_ms : now_ms;
}

static void set_clock(frag_endpoint *endpoint, uint32_t now_ms) {
    if (!endpoint->clock_is_set) {
        endpoint->broadcast_ms = now_ms - STALE_READING_MS;
    }
    endpoint->now_ms = steady_ms(endpoint, now_ms);
    endpoint->clock_is_set = true;
}

static bool can_send(const frag_endpoint *endpoint, const uint8_t *data, size_t size) {
    return size <= endpoint->config.max_message && (data != NULL || size == 0);
}

frag_status frag_send(frag_endpoint *endpoint, uint32_t now_ms, frag_address peer, frag_lane lane,
                      const uint8_t *data, size_t size, uint32_t token) {
    if (peer == FRAG_EVERYONE || (uint32_t)lane >= FRAG_LANES || !can_send(endpoint, data, size)) {
        return FRAG_INVALID;
    }
    set_clock(endpoint, now_ms);
    return frag_sender_queue(endpoint, peer, lane, data, (uint32_t)size, token);
}

frag_status frag_broadcast(frag_endpoint *endpoint, uint32_t now_ms, const uint8_t *data,
                           size_t size) {
    if (!can_send(endpoint, data, size)) {
        return FRAG_INVALID;
    }
    set_clock(endpoint, now_ms);
    return frag_broadcast_queue(endpoint, data, (uint32_t)size);
}

size_t frag_unsettled(const frag_endpoint *endpoint, frag_address peer) {
    const frag_peer *found = frag_peers_find(endpoint, peer);
    return found != NULL ? found->out.unsettled : 0;
}

static void dispatch(frag_endpoint *endpoint, frag_address peer, const frag_datagram *datagram) {
    switch (datagram->kind) {
    case FRAG_KIND_HELLO:
        frag_receiver_on_hello(endpoint, peer, &datagram->handshake);
        break;
    case FRAG_KIND_GRANT:
    case FRAG_KIND_REFUSE:
    case FRAG_KIND_ACK:
        frag_sender_on_answer(endpoint, peer, datagram);
        break;
    case FRAG_KIND_DATA:
    case FRAG_KIND_ASK:
    case FRAG_KIND_BROADCAST:
        if (datagram->data.shape.size > endpoint->config.max_message) {
            endpoint->counters.dropped_too_large++;
        } else if (datagram->kind == FRAG_KIND_BROADCAST) {
            frag_broadcast_on_data(endpoint, peer, &datagram->data);
        } else {
            frag_receiver_on_data(endpoint, peer, datagram);
        }
        break;
    }
}

void frag_input(frag_endpoint *endpoint, uint32_t now_ms, frag_address peer,
                const uint8_t *datagram, size_t size) {
    set_clock(endpoint, now_ms);
    endpoint->counters.datagrams_received++;
    frag_datagram parsed;
    if (size > 0 && !frag_wire_is_our_version(datagram, size)) {
        endpoint->counters.dropped_version++;
    } else if (peer == FRAG_EVERYONE || !frag_wire_parse(&parsed, datagram, size)) {
        endpoint->counters.dropped_malformed++;
    } else {
        dispatch(endpoint, peer, &parsed);
    }
}

size_t frag_output(frag_endpoint *endpoint, uint32_t now_ms, frag_address *peer, uint8_t *out) {
    set_clock(endpoint, now_ms);
    size_t size = frag_receiver_output(endpoint, peer, out);
    if (size == 0) {
        size = frag_broadcast_output(endpoint, peer, out);
    }
    if (size == 0) {
        size = frag_schedule_output(endpoint, peer, out);
    }
    endpoint->counters.datagrams_sent += size > 0;
    return size;
}

uint32_t frag_idle_ms(const frag_endpoint *endpoint, uint32_t now_ms) {
    if (frag_receiver_has_output(endpoint)) {
        return 0;
    }
    now_ms = steady_ms(endpoint, now_ms);
    return frag_min(frag_broadcast_idle_ms(endpoint, now_ms),
                    frag_schedule_idle_ms(endpoint, now_ms));
}

bool frag_query_peer(const frag_endpoint *endpoint, frag_address peer, frag_peer_status *status) {
    const frag_peer *found = frag_peers_find(endpoint, peer);
    if (found == NULL || peer == FRAG_EVERYONE) {
        return false;
    }
    const frag_sending *out = &found->out;
    bool is_sending = out->is_open && out->unsettled > 0;
    *status = (frag_peer_status){
        .round_trip_ms = frag_divide_up(out->path.rtt_x8, 8),
        .loss_percent = (frag_path_loss(&out->path) * 100 + FRAG_CERTAIN / 2) / FRAG_CERTAIN,
        .in_flight_bytes = is_sending ? frag_path_in_flight(&out->path) : 0,
        .window_bytes = out->path.window,
        .busy = is_sending && (out->ask_first[FRAG_LANE_CONTROL] || out->ask_first[FRAG_LANE_BULK]),
    };
    return true;
}

const char *frag_counter(const frag_endpoint *endpoint, size_t index, uint32_t *value) {
    static const struct {
        const char *name;
        size_t offset;
    } counters[] = {
#define DESCRIBE(name) {#name, offsetof(frag_counters, name)},
        FRAG_COUNTERS(DESCRIBE)
#undef DESCRIBE
    };
    if (index >= sizeof counters / sizeof counters[0]) {
        return NULL;
    }
    memcpy(value, (const uint8_t *)&endpoint->counters + counters[index].offset, sizeof *value);
    return counters[index].name;
}
