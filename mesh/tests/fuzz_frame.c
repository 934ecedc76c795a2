/* Bytes on the serial line, to a board and to a terminal: raw, and framed with a true CRC. */
#include "fuzz_station.h"

#include <string.h>

#include "../src/bridge.h"
#include "../src/bytes.h"
#include "mesh_terminal.h"

#define FRAMED 0x80U

/* Whatever came before on the line, a whole frame must be read as it was written. */
static void require_round_trip(mesh_frame_reader *reader, const mesh_frame *written,
                               const uint8_t *bytes, size_t size) {
    mesh_frame read;
    mesh_frame_result result = MESH_FRAME_PENDING;
    for (size_t i = 0; i < size; i++) {
        result = mesh_frame_read(reader, &read, bytes[i]);
    }
    if (written->kind < MESH_FRAME_DATA || written->kind > MESH_FRAME_WELCOME) {
        REQUIRE(result == MESH_FRAME_DAMAGED);
        return;
    }
    REQUIRE(result == MESH_FRAME_READY && read.kind == written->kind &&
            read.source == written->source && read.destination == written->destination &&
            read.size == written->size && memcmp(read.payload, written->payload, read.size) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static void *memory;
    if (memory == NULL) {
        memory = malloc(mesh_terminal_size());
        REQUIRE(memory != NULL);
    }
    mesh_terminal *terminal = mesh_terminal_init(memory, 0);
    mesh_station *station = fuzz_station(size > 0 ? data[0] : 0);
    uint32_t now_ms = 0;
    fuzz_step step;
    while (fuzz_next_step(&step, &data, &size)) {
        uint8_t line[MESH_TERMINAL_OUTPUT_SIZE];
        if ((step.choices & FRAMED) != 0 && step.size >= MESH_FRAME_HEADER_SIZE) {
            const mesh_frame frame = {
                (mesh_frame_kind)step.bytes[1], mesh_get32(step.bytes + 2),
                mesh_get32(step.bytes + 6), step.bytes + MESH_FRAME_HEADER_SIZE,
                mesh_min((uint32_t)step.size - MESH_FRAME_HEADER_SIZE, MESH_MAX_PAYLOAD)};
            step.bytes = line;
            step.size = mesh_frame_write(line, &frame);
            mesh_frame_reader reader = station->reader;
            require_round_trip(&reader, &frame, line, step.size);
        }
        now_ms += step.delay_ms;
        mesh_bridge_receive(station, now_ms, step.bytes, step.size);
        mesh_station_pump(station, now_ms);
        mesh_terminal_input(terminal, now_ms, step.bytes, step.size);
        while (mesh_terminal_output(terminal, now_ms, line) > 0) {
        }
    }
    return 0;
}
