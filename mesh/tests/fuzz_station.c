#include "fuzz_station.h"

#include "../src/bytes.h"

#define STEP_HEADER_SIZE 4

const uint8_t fuzz_key[MESH_KEY_SIZE] = {1};

static mesh_station station;

static mesh_neighbour radio_parent(void *context) {
    (void)context;
    return FUZZ_PARENT;
}

static bool radio_send(void *context, mesh_neighbour to, const uint8_t *bytes, size_t size) {
    (void)context;
    mesh_datagram datagram;
    REQUIRE(to != 0 && size <= station.mtu);
    REQUIRE(mesh_datagram_open(&datagram, bytes, size, fuzz_key) == MESH_DATAGRAM_OK);
    REQUIRE(datagram.header.source == MESH_TALLIER || mesh_is_board(datagram.header.source));
    REQUIRE(datagram.header.destination != MESH_USB_HOST &&
            datagram.header.destination != MESH_USB_BOARD);
    return true;
}

static size_t radio_receive(void *context, mesh_neighbour *from, uint8_t *out, size_t capacity) {
    (void)context, (void)from, (void)out, (void)capacity;
    return 0;
}

static bool serial_write(void *context, const uint8_t *bytes, size_t size) {
    (void)context;
    static mesh_frame_reader reader;
    mesh_frame frame;
    for (size_t i = 0; i + 1 < size; i++) {
        REQUIRE(mesh_frame_read(&reader, &frame, bytes[i]) == MESH_FRAME_PENDING);
    }
    REQUIRE(mesh_frame_read(&reader, &frame, bytes[size - 1]) == MESH_FRAME_READY);
    REQUIRE(station.membership.is_root || frame.source == MESH_USB_BOARD);
    return true;
}

static size_t serial_read(void *context, uint8_t *out, size_t capacity) {
    (void)context, (void)out, (void)capacity;
    return 0;
}

bool fuzz_next_step(fuzz_step *step, const uint8_t **data, size_t *size) {
    if (*size < STEP_HEADER_SIZE) {
        return false;
    }
    const uint8_t *header = *data;
    size_t wanted = mesh_get16(header + 2);
    size_t left = *size - STEP_HEADER_SIZE;
    *step = (fuzz_step){.choices = header[0],
                        .delay_ms = (uint32_t)header[1] * header[1],
                        .bytes = header + STEP_HEADER_SIZE,
                        .size = wanted < left ? wanted : left};
    *data = step->bytes + step->size;
    *size = left - step->size;
    return true;
}

mesh_station *fuzz_station(uint8_t choices) {
    static const mesh_io io = {radio_parent, radio_send, radio_receive, serial_write, serial_read};
    uint32_t mtu = (choices & 1U) != 0 ? MESH_MTU_MIN : MESH_MTU_DEFAULT;
    REQUIRE(mesh_station_init(&station, &io, NULL, mtu, 0));
    const mesh_membership membership = {
        .address = MESH_FIRST_BOARD, .is_root = (choices & 2U) != 0, .link_key = {fuzz_key[0]}};
    mesh_station_join(&station, 0, &membership);
    /* Chance alone takes too long to make a hop seem lossy. */
    if ((choices & 4U) != 0) {
        mesh_station_pump(&station, 0);
        station.uplink.history = UINT32_MAX;
    }
    return &station;
}
