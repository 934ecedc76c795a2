#include "link.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

/* More than the queue and the air can hold of the smallest packets. */
#define RING 1024

typedef struct {
    link_packet packets[RING];
    size_t first;
    size_t count;
    uint64_t busy_until_us;
    unsigned short random[3];
} direction;

static struct {
    link_settings settings;
    direction from[2];
    bool real_time;
    uint32_t loss_percent;
    uint64_t virtual_us;
    uint64_t wire_bytes;
    uint64_t taken;
    uint64_t lateness_us;
} state;

void link_open(const link_settings *settings, bool real_time) {
    state.settings = *settings;
    state.real_time = real_time;
    state.virtual_us = 1000000;
}

void link_set_loss(uint32_t percent, unsigned seed) {
    state.loss_percent = percent;
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < 3; i++) {
            state.from[side].random[i] = (unsigned short)rand_r(&seed);
        }
    }
}

uint64_t link_now_us(void) {
    if (!state.real_time) {
        return state.virtual_us;
    }
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
}

uint32_t link_now_ms(void) {
    return (uint32_t)(link_now_us() / 1000);
}

void link_advance(void) {
    uint64_t tick_us = (state.virtual_us / 1000 + 1) * 1000;
    uint64_t arrival_us = link_next_arrival_us();
    state.virtual_us = arrival_us > state.virtual_us && arrival_us < tick_us ? arrival_us : tick_us;
}

static uint64_t airtime_us(uint64_t bytes) {
    return bytes * 8000000 / state.settings.bits_per_second;
}

void link_send(link_side from, const void *bytes, size_t size, size_t headers) {
    direction *way = &state.from[from];
    uint64_t now_us = link_now_us();
    uint64_t start_us = way->busy_until_us > now_us ? way->busy_until_us : now_us;
    uint64_t end_us = start_us + airtime_us(size + headers);
    state.wire_bytes += size + headers;
    if (size + headers > LINK_MTU || way->count == RING) {
        abort();
    }
    if (end_us - now_us > airtime_us(state.settings.queue_bytes)) {
        return;
    }
    way->busy_until_us = end_us;
    if (erand48(way->random) * 100 < state.loss_percent) {
        return;
    }
    link_packet *packet = &way->packets[(way->first + way->count++) % RING];
    packet->arrival_us = end_us + state.settings.round_trip_us / 2;
    packet->size = size;
    memcpy(packet->bytes, bytes, size);
}

static uint64_t arrival_us(const direction *way) {
    return way->count > 0 ? way->packets[way->first].arrival_us : UINT64_MAX;
}

const link_packet *link_receive(link_side at) {
    direction *way = &state.from[!at];
    uint64_t now_us = link_now_us();
    if (arrival_us(way) > now_us) {
        return NULL;
    }
    const link_packet *packet = &way->packets[way->first];
    way->first = --way->count == 0 ? 0 : (way->first + 1) % RING;
    state.taken++;
    state.lateness_us += now_us - packet->arrival_us;
    return packet;
}

uint64_t link_next_arrival_us(void) {
    uint64_t there_us = arrival_us(&state.from[SENDER]);
    uint64_t back_us = arrival_us(&state.from[RECEIVER]);
    return there_us < back_us ? there_us : back_us;
}

uint64_t link_wire_bytes(void) {
    return state.wire_bytes;
}

uint64_t link_mean_lateness_us(void) {
    return state.taken > 0 ? state.lateness_us / state.taken : 0;
}
