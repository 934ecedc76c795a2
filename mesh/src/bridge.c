#include "bridge.h"

#include "mesh_station_state.h"
#include "router.h"
#include "serial.h"

static void take_frame(mesh_station *station, uint32_t now_ms, const mesh_frame *frame) {
    if (frame->kind == MESH_FRAME_HELLO) {
        mesh_serial_welcome(station);
    } else if (frame->kind != MESH_FRAME_DATA || frame->size == 0 ||
               frame->size > station->mtu - MESH_OVERHEAD) {
        station->counters[MESH_COUNT_MALFORMED]++;
    } else if (frame->source == MESH_USB_HOST && frame->destination == MESH_USB_BOARD) {
        frag_input(station->endpoint, now_ms, MESH_USB_HOST, frame->payload, frame->size);
    } else if (frame->source == MESH_TALLIER && station->membership.is_root) {
        mesh_router_originate(station, now_ms, MESH_TALLIER, frame->destination, frame->payload,
                              frame->size);
    } else {
        station->counters[MESH_COUNT_FORBIDDEN]++;
    }
}

void mesh_bridge_receive(mesh_station *station, uint32_t now_ms, const uint8_t *bytes,
                         size_t size) {
    for (size_t i = 0; i < size; i++) {
        mesh_frame frame;
        switch (mesh_frame_read(&station->reader, &frame, bytes[i])) {
        case MESH_FRAME_PENDING:
            break;
        case MESH_FRAME_READY:
            take_frame(station, now_ms, &frame);
            break;
        case MESH_FRAME_DAMAGED:
            station->counters[MESH_COUNT_DAMAGED_FRAME]++;
            break;
        case MESH_FRAME_OTHER_VERSION:
            /* The answer's version lets the computer say what is wrong. */
            station->counters[MESH_COUNT_MALFORMED]++;
            mesh_serial_welcome(station);
            break;
        }
    }
}
