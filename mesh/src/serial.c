#include "serial.h"

#include "bytes.h"
#include "mesh_station_state.h"

static void write_frame(mesh_station *station, const mesh_frame *frame) {
    size_t size = mesh_frame_write(station->frame, frame);
    if (!station->io->serial_write(station->io_context, station->frame, size)) {
        station->counters[MESH_COUNT_QUEUE_FULL]++;
    }
}

void mesh_serial_welcome(mesh_station *station) {
    uint8_t payload[MESH_WELCOME_SIZE];
    mesh_put16(payload, station->mtu);
    write_frame(station, &(mesh_frame){.kind = MESH_FRAME_WELCOME,
                                       .source = MESH_USB_BOARD,
                                       .destination = MESH_USB_HOST,
                                       .payload = payload,
                                       .size = sizeof payload});
}

void mesh_serial_send(mesh_station *station, frag_address source, frag_address destination,
                      const uint8_t *payload, size_t size) {
    write_frame(station, &(mesh_frame){.kind = MESH_FRAME_DATA,
                                       .source = source,
                                       .destination = destination,
                                       .payload = payload,
                                       .size = size});
}
