#include "mesh_station_state.h"

#include <string.h>

#include "bridge.h"
#include "bytes.h"
#include "router.h"
#include "serial.h"
#include "tree.h"

/* One pump does only so much of each job, so that a flood at one cannot starve the others. */
#define TURNS_PER_PUMP 32
#define SERIAL_BYTES_PER_TURN 256
#define FULL_QUEUE_IDLE_MS 2U

bool mesh_station_init(mesh_station *station, const mesh_io *io, void *io_context, uint32_t mtu,
                       uint32_t boot_id) {
    if (mtu < MESH_MTU_MIN || mtu > MESH_MTU_DEFAULT) {
        return false;
    }
    memset(station, 0, sizeof *station);
    station->io = io;
    station->io_context = io_context;
    station->mtu = mtu;
    station->boot_id = boot_id;
    station->loss_state = boot_id | 1U;
    const frag_config config = {.mtu = mtu - MESH_OVERHEAD,
                                .max_message = MESH_MAX_MESSAGE,
                                .max_peers = MESH_MAX_PEERS,
                                .send_bytes = MESH_SEND_BYTES,
                                .receive_bytes = MESH_RECEIVE_BYTES,
                                .give_up_ms = MESH_GIVE_UP_MS};
    station->endpoint =
        frag_init(station->endpoint_memory, sizeof station->endpoint_memory, &config, boot_id);
    return station->endpoint != NULL;
}

void mesh_station_join(mesh_station *station, uint32_t now_ms, const mesh_membership *membership) {
    station->joined = membership != NULL;
    station->membership = station->joined ? *membership : (mesh_membership){0};
    memset(&station->duplicates, 0, sizeof station->duplicates);
    mesh_tree_reset(station, now_ms);
}

/* Xorshift: good enough to pick the injected losses, and used for nothing else. */
static bool injects_loss(mesh_station *station) {
    uint32_t state = station->loss_state;
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
    station->loss_state = state;
    return state % 100 < station->loss_percent;
}

/* Each of the three jobs returns how long it may idle. */
static uint32_t drain_radio(mesh_station *station, uint32_t now_ms) {
    for (unsigned turn = 0; turn < TURNS_PER_PUMP; turn++) {
        mesh_neighbour from = 0;
        size_t size = station->io->radio_receive(station->io_context, &from, station->datagram,
                                                 sizeof station->datagram);
        if (size == 0) {
            return UINT32_MAX;
        }
        if (!station->joined) {
            station->counters[MESH_COUNT_UNAUTHENTIC]++;
        } else if (station->loss_percent > 0 && injects_loss(station)) {
            station->counters[MESH_COUNT_INJECTED_LOSS]++;
        } else {
            mesh_router_receive(station, now_ms, from, size);
        }
    }
    return 0;
}

static uint32_t drain_serial(mesh_station *station, uint32_t now_ms) {
    for (unsigned turn = 0; turn < TURNS_PER_PUMP; turn++) {
        uint8_t bytes[SERIAL_BYTES_PER_TURN];
        size_t size = station->io->serial_read(station->io_context, bytes, sizeof bytes);
        if (size == 0) {
            return UINT32_MAX;
        }
        mesh_bridge_receive(station, now_ms, bytes, size);
    }
    return 0;
}

static uint32_t drain_endpoint(mesh_station *station, uint32_t now_ms) {
    uint8_t *payload = station->datagram + MESH_HEADER_SIZE;
    uint32_t refused = station->counters[MESH_COUNT_QUEUE_FULL];
    for (unsigned turn = 0; turn < TURNS_PER_PUMP; turn++) {
        frag_address peer = 0;
        size_t size = frag_output(station->endpoint, now_ms, &peer, payload);
        if (size == 0) {
            return frag_idle_ms(station->endpoint, now_ms);
        }
        if (peer == MESH_USB_HOST) {
            mesh_serial_send(station, MESH_USB_BOARD, MESH_USB_HOST, payload, size);
        } else {
            mesh_router_originate(station, now_ms, station->membership.address, peer, payload,
                                  size);
        }
        /* What came next would be lost too. */
        if (station->counters[MESH_COUNT_QUEUE_FULL] != refused) {
            return FULL_QUEUE_IDLE_MS;
        }
    }
    return 0;
}

uint32_t mesh_station_pump(mesh_station *station, uint32_t now_ms) {
    uint32_t idle_ms = drain_radio(station, now_ms);
    idle_ms = mesh_min(idle_ms, drain_serial(station, now_ms));
    if (station->joined) {
        idle_ms = mesh_min(idle_ms, mesh_tree_poll(station, now_ms));
    }
    return mesh_min(idle_ms, drain_endpoint(station, now_ms));
}

frag_endpoint *mesh_station_endpoint(mesh_station *station) {
    return station->endpoint;
}

mesh_place mesh_station_place(const mesh_station *station) {
    return station->uplink.place;
}

void mesh_station_set_loss(mesh_station *station, uint32_t percent) {
    station->loss_percent = percent;
}

const char *mesh_station_counter(const mesh_station *station, size_t index, uint32_t *value) {
    static const char *const names[MESH_COUNTERS] = {
        [MESH_COUNT_SENT] = "radio_sent",
        [MESH_COUNT_REPEATED] = "radio_repeated",
        [MESH_COUNT_MALFORMED] = "mesh_malformed",
        [MESH_COUNT_UNAUTHENTIC] = "unauthentic",
        [MESH_COUNT_FORBIDDEN] = "forbidden",
        [MESH_COUNT_DUPLICATE] = "mesh_duplicate",
        [MESH_COUNT_NO_ROUTE] = "no_route",
        [MESH_COUNT_HOP_LIMIT] = "hop_limit",
        [MESH_COUNT_QUEUE_FULL] = "queue_full",
        [MESH_COUNT_DAMAGED_FRAME] = "damaged_frame",
        [MESH_COUNT_INJECTED_LOSS] = "rehearsal_loss",
    };
    if (index >= MESH_COUNTERS) {
        return NULL;
    }
    *value = station->counters[index];
    return names[index];
}
