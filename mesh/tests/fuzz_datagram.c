/* Datagrams from the radio: raw, and with a true tag so that the code behind the tag is reached. */
#include "fuzz_station.h"

#include <string.h>

#include "../src/bytes.h"
#include "../src/router.h"

#define WITH_TRUE_TAG 0x80U
#define NEIGHBOUR_BITS 0x07U

static size_t load(mesh_station *station, const fuzz_step *step) {
    size_t size = mesh_min((uint32_t)step->size, MESH_MTU_DEFAULT);
    const uint8_t *bytes = step->bytes;
    if ((step->choices & WITH_TRUE_TAG) == 0 || size < MESH_HEADER_SIZE) {
        memcpy(station->datagram, bytes, size);
        return size;
    }
    const mesh_datagram datagram = {{(mesh_kind)bytes[1], bytes[2], mesh_get32(bytes + 3),
                                     mesh_get32(bytes + 7), mesh_get32(bytes + 11),
                                     mesh_get32(bytes + 15)},
                                    bytes + MESH_HEADER_SIZE,
                                    mesh_min((uint32_t)size - MESH_HEADER_SIZE, MESH_MAX_PAYLOAD)};
    return mesh_datagram_seal(station->datagram, &datagram, fuzz_key);
}

static void require_sound_routes(const mesh_station *station) {
    const mesh_route *slots = station->routes.slots;
    for (size_t i = 0; i < MESH_MAX_ROUTES; i++) {
        if (slots[i].address == 0) {
            REQUIRE(slots[i].via == 0 && !slots[i].is_child);
            continue;
        }
        REQUIRE(mesh_is_board(slots[i].address) && slots[i].address != MESH_FIRST_BOARD);
        unsigned same_address = 0;
        unsigned children_there = 0;
        for (size_t j = 0; j < MESH_MAX_ROUTES; j++) {
            same_address += slots[j].address == slots[i].address;
            children_there += slots[j].is_child && slots[j].via == slots[i].via;
        }
        REQUIRE(same_address == 1 && children_there == 1);
    }
}

static void require_bounded_repeats(const mesh_station *station) {
    uint32_t repeats = station->counters[MESH_COUNT_REPEATED];
    REQUIRE(repeats <= MESH_MOST_REPEATS * (station->counters[MESH_COUNT_SENT] - repeats));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    mesh_station *station = fuzz_station(size > 0 ? (uint8_t)(data[0] >> 3) : 0);
    uint32_t now_ms = 0;
    fuzz_step step;
    while (fuzz_next_step(&step, &data, &size)) {
        now_ms += step.delay_ms;
        mesh_station_pump(station, now_ms);
        mesh_router_receive(station, now_ms, step.choices & NEIGHBOUR_BITS, load(station, &step));
        require_sound_routes(station);
        require_bounded_repeats(station);

        uint8_t bytes[MESH_MAX_MESSAGE];
        frag_message message;
        while (frag_receive(station->endpoint, &message, bytes)) {
            REQUIRE(message.peer == MESH_TALLIER || mesh_is_board(message.peer));
        }
    }
    return 0;
}
