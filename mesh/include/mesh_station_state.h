/* A station's memory, so that callers can give it static storage. Only the mesh looks inside. */
#ifndef MESH_STATION_STATE_H
#define MESH_STATION_STATE_H

#include "mesh_station.h"

#include "../src/duplicates.h"
#include "../src/frame.h"
#include "../src/routes.h"
#include "../src/uplink.h"

/* The other fifteen guardians, the tallier, the computer on the USB port, and one to spare. */
#define MESH_MAX_PEERS 18U
#define MESH_SEND_BYTES (3U * MESH_MAX_MESSAGE)
#define MESH_RECEIVE_BYTES (3U * MESH_MAX_MESSAGE)
#define MESH_GIVE_UP_MS 20000U

typedef enum {
    MESH_COUNT_SENT,
    MESH_COUNT_REPEATED,
    MESH_COUNT_MALFORMED,
    MESH_COUNT_UNAUTHENTIC,
    MESH_COUNT_FORBIDDEN,
    MESH_COUNT_DUPLICATE,
    MESH_COUNT_NO_ROUTE,
    MESH_COUNT_HOP_LIMIT,
    MESH_COUNT_QUEUE_FULL,
    MESH_COUNT_DAMAGED_FRAME,
    MESH_COUNT_INJECTED_LOSS,
    MESH_COUNTERS,
} mesh_counter;

struct mesh_station {
    const mesh_io *io;
    void *io_context;
    uint32_t mtu;
    uint32_t boot_id;
    uint32_t sequence;

    bool joined;
    mesh_membership membership; /* all zero until joined */
    mesh_uplink uplink;
    mesh_routes routes;
    mesh_duplicates duplicates;

    uint32_t loss_percent;
    uint32_t loss_state;
    uint32_t counters[MESH_COUNTERS];

    mesh_frame_reader reader;
    /* The one datagram and the one frame in hand. Neither is kept from one to the next. */
    uint8_t datagram[MESH_MTU_DEFAULT];
    uint8_t frame[MESH_FRAME_MAX_SIZE];

    frag_endpoint *endpoint;
    uint8_t endpoint_memory[FRAG_MEMORY_SIZE(MESH_MAX_PEERS, MESH_SEND_BYTES, MESH_RECEIVE_BYTES)];
};

_Static_assert(sizeof(struct mesh_station) <= 28U * 1024U, "the mesh's share of a board's RAM");

#endif
