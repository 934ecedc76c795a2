#include "network.h"

#include <stdlib.h>
#include <string.h>

#define IN_THE_AIR 2048
#define REMEMBERED 512
#define LARGEST 300000

const frag_config board_config = {
    .mtu = 1370,
    .max_message = BOARD_MESSAGE,
    .max_peers = 18,
    .send_bytes = 3 * BOARD_MESSAGE,
    .receive_bytes = 3 * BOARD_MESSAGE,
    .give_up_ms = GIVE_UP_MS,
};

network net;

static struct {
    net_datagram slots[IN_THE_AIR];
    uint32_t order[IN_THE_AIR]; /* the slots in the air as they were sent, then the free ones */
    uint32_t count;
    net_datagram history[REMEMBERED];
    uint32_t emitted;
    uint32_t queued_bytes;
    uint32_t nodes;
} air;

static uint8_t buffer[LARGEST];

/* A message is its number, then a stretch of noise that starts where the number says. */
static const uint8_t *noise_for(uint32_t number) {
    static uint8_t noise[LARGEST + NET_MESSAGES];
    static uint64_t seed;
    if (seed == 0) {
        for (size_t i = 0; i < sizeof noise; i++) {
            noise[i] = (uint8_t)random_below(&seed, 256);
        }
    }
    return noise + number;
}

void net_reboot(uint32_t node) {
    net_node *self = &net.nodes[node];
    size_t size = frag_memory_size(&self->config);
    free(self->memory);
    self->memory = malloc(size);
    self->endpoint = frag_init(self->memory, size, &self->config, ++self->boots * 100 + node);
    assert_non_null(self->endpoint);
    memset(self->last_taken, 0, sizeof self->last_taken);
}

void net_start(uint64_t seed, uint32_t nodes, const frag_config *config) {
    for (uint32_t i = 0; i < NET_NODES; i++) {
        free(net.nodes[i].memory);
    }
    memset(&net, 0, sizeof net);
    net.seed = seed;
    net.delay_ms = 20;
    net.now_ms = UINT32_MAX - 1000;
    air.count = air.emitted = air.queued_bytes = 0;
    air.nodes = nodes;
    for (uint32_t i = 0; i < IN_THE_AIR; i++) {
        air.order[i] = i;
    }
    for (uint32_t i = 0; i < nodes; i++) {
        net.nodes[i].config = *config;
        net_reboot(i);
    }
}

static uint32_t compose(uint32_t from, uint32_t to, frag_lane lane, uint32_t size) {
    uint32_t number = net.sent + 1;
    assert_true(number < NET_MESSAGES);
    net.messages[number] = (net_message){
        .from = from,
        .to = to,
        .lane = lane,
        .size = size,
        .sender_boot = net.nodes[from].boots,
        .receiver_boot = to < NET_NODES ? net.nodes[to].boots : 0,
        .sent_ms = net.now_ms,
        .is_settled = to == FRAG_EVERYONE,
    };
    memcpy(buffer, &number, sizeof number);
    memcpy(buffer + sizeof number, noise_for(number), size - sizeof number);
    return number;
}

uint32_t net_try_send(uint32_t from, uint32_t to, frag_lane lane, uint32_t size) {
    uint32_t number = compose(from, to, lane, size);
    frag_status status =
        frag_send(net.nodes[from].endpoint, net.now_ms, to, lane, buffer, size, number);
    assert_int_not_equal(status, FRAG_INVALID);
    return status == FRAG_OK ? ++net.sent : 0;
}

uint32_t net_send(uint32_t from, uint32_t to, frag_lane lane, uint32_t size) {
    for (uint32_t waited_ms = 0; net_try_send(from, to, lane, size) == 0; waited_ms += 5) {
        assert_true(waited_ms < 10 * GIVE_UP_MS);
        net_run(5);
    }
    return net.sent;
}

void net_broadcast(uint32_t from, uint32_t size) {
    net.sent = compose(from, FRAG_EVERYONE, FRAG_LANE_BULK, size);
    assert_int_equal(frag_broadcast(net.nodes[from].endpoint, net.now_ms, buffer, size), FRAG_OK);
}

static bool happens(uint32_t percent) {
    return random_below(&net.seed, 100) < percent;
}

static void launch(const net_datagram *datagram) {
    if (net.bytes_per_ms > 0 && air.queued_bytes + datagram->size > net.queue_bytes) {
        net.overflows++;
        return;
    }
    air.queued_bytes += net.bytes_per_ms > 0 ? (uint32_t)datagram->size : 0;
    if (happens(net.loss_percent) || air.count == IN_THE_AIR) {
        return;
    }
    net_datagram *slot = &air.slots[air.order[air.count++]];
    *slot = *datagram;
    slot->due_ms = net.now_ms + net.delay_ms + random_below(&net.seed, net.jitter_ms + 1) +
                   (net.bytes_per_ms > 0 ? air.queued_bytes / net.bytes_per_ms : 0);
}

static void transmit(const net_datagram *datagram) {
    air.history[air.emitted++ % REMEMBERED] = *datagram;
    net.wire_bytes += (uint32_t)datagram->size;
    if ((net.lose_mask & 1U) == 0) {
        launch(datagram);
    }
    net.lose_mask >>= 1;
    while (happens(net.duplicate_percent)) {
        launch(datagram);
    }
    if (happens(net.replay_percent)) {
        launch(&air.history[random_below(&net.seed, air.emitted) % REMEMBERED]);
    }
}

static void deliver(const net_datagram *datagram) {
    for (uint32_t to = 0; to < air.nodes; to++) {
        bool is_addressed =
            datagram->to == to || (datagram->to == FRAG_EVERYONE && datagram->from != to);
        if (is_addressed && !net.nodes[to].is_cut_off && !net.nodes[datagram->from].is_cut_off) {
            frag_input(net.nodes[to].endpoint, net.now_ms, datagram->from, datagram->bytes,
                       datagram->size);
        }
    }
}

void net_replay_all(void) {
    for (uint32_t i = 0; i < air.emitted && i < REMEMBERED; i++) {
        deliver(&air.history[i]);
    }
}

static void land_those_due(void) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < air.count; i++) {
        uint32_t slot = air.order[i];
        if ((int32_t)(net.now_ms - air.slots[slot].due_ms) >= 0) {
            deliver(&air.slots[slot]);
        } else {
            air.order[i] = air.order[kept];
            air.order[kept++] = slot;
        }
    }
    air.count = kept;
}

static void check_delivery(uint32_t node, const frag_message *got) {
    uint32_t number = 0;
    memcpy(&number, buffer, sizeof number);
    assert_in_range(number, 1, net.sent);
    net_message *message = &net.messages[number];
    assert_int_equal(got->peer, message->from);
    assert_int_equal(got->lane, message->lane);
    assert_int_equal(got->size, message->size);
    assert_true(memcmp(buffer + sizeof number, noise_for(number), got->size - sizeof number) == 0);
    message->deliveries++;
    message->delay_ms = net.now_ms - message->sent_ms;
    if (message->to == FRAG_EVERYONE) {
        net.broadcasts_taken++;
        return;
    }
    assert_int_equal(node, message->to);
    uint32_t *last = &net.nodes[node].last_taken[got->peer][got->lane];
    assert_true(number > *last);
    *last = number;
    net.taken++;
}

static void check_outcome(uint32_t node, const frag_outcome *outcome) {
    assert_in_range(outcome->token, 1, net.sent);
    net_message *message = &net.messages[outcome->token];
    assert_int_equal(node, message->from);
    assert_int_equal(outcome->peer, message->to);
    assert_false(message->is_settled);
    message->is_settled = true;
    message->arrived = outcome->arrived;
    net.arrived += outcome->arrived;
    net.unknown += !outcome->arrived;
}

/* Calls frag_output only when frag_idle_ms says so, which tests that too. */
static void pump(uint32_t node) {
    net_node *self = &net.nodes[node];
    frag_message message;
    while (!self->is_busy && frag_receive(self->endpoint, &message, buffer)) {
        check_delivery(node, &message);
    }
    while (frag_idle_ms(self->endpoint, net.now_ms) == 0) {
        net_datagram datagram = {.from = node};
        datagram.size = frag_output(self->endpoint, net.now_ms, &datagram.to, datagram.bytes);
        assert_true(datagram.size <= self->config.mtu);
        assert_true(datagram.to >= air.nodes || datagram.size <= net.nodes[datagram.to].config.mtu);
        if (datagram.size > 0) {
            transmit(&datagram);
        }
    }
    frag_outcome outcome;
    while (frag_next_outcome(self->endpoint, &outcome)) {
        check_outcome(node, &outcome);
    }
}

void net_run(uint32_t duration_ms) {
    for (uint32_t elapsed_ms = 0; elapsed_ms < duration_ms; elapsed_ms++) {
        land_those_due();
        for (uint32_t node = 0; node < air.nodes; node++) {
            pump(node);
        }
        air.queued_bytes -=
            air.queued_bytes < net.bytes_per_ms ? air.queued_bytes : net.bytes_per_ms;
        net.now_ms++;
    }
}

void net_finish(uint32_t limit_ms) {
    uint32_t start_ms = net.now_ms;
    for (uint32_t number = 1; number <= net.sent; number++) {
        const net_message *message = &net.messages[number];
        while (!message->is_settled && message->sender_boot == net.nodes[message->from].boots) {
            assert_true(net.now_ms - start_ms < limit_ms);
            net_run(1);
        }
        if (message->arrived && message->receiver_boot == net.nodes[message->to].boots &&
            !net.nodes[message->to].is_busy) {
            net_run(message->deliveries == 0);
            assert_int_equal(message->deliveries, 1);
        }
    }
}

uint32_t net_counter(uint32_t node, const char *name) {
    uint32_t value = 0;
    const char *found = NULL;
    for (size_t i = 0; (found = frag_counter(net.nodes[node].endpoint, i, &value)) != NULL; i++) {
        if (strcmp(found, name) == 0) {
            return value;
        }
    }
    fail_msg("there is no counter named %s", name);
    return 0;
}
