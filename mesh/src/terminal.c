#include "mesh_terminal.h"

#include <string.h>

#include "bytes.h"
#include "frame.h"

#define MAX_PEERS 36
#define SEND_BYTES (192U * 1024U)
#define RECEIVE_BYTES (192U * 1024U)
#define GIVE_UP_MS 20000U

#define HELLO_SEARCHING_MS 100U
#define HELLO_CONNECTED_MS 500U
#define SILENCE_MS 3000U

_Static_assert(MESH_FRAME_MAX_SIZE <= MESH_TERMINAL_OUTPUT_SIZE, "any frame fits");

enum {
    FRAMES_SENT,
    FRAMES_RECEIVED,
    FRAMES_DAMAGED,
    FRAMES_OTHER_VERSION,
    FRAMES_STRAY,
    COUNTERS,
};

struct mesh_terminal {
    uint32_t boot_id;
    uint32_t mtu;
    uint32_t heard_ms;
    uint32_t hello_ms;
    uint32_t hello_wait_ms;
    uint32_t counters[COUNTERS];
    mesh_frame_reader reader;
    frag_endpoint *endpoint;
    uint8_t endpoint_memory[FRAG_MEMORY_SIZE(MAX_PEERS, SEND_BYTES, RECEIVE_BYTES)];
};

size_t mesh_terminal_size(void) {
    return sizeof(mesh_terminal);
}

mesh_terminal *mesh_terminal_init(void *memory, uint32_t boot_id) {
    mesh_terminal *terminal = memory;
    memset(terminal, 0, offsetof(mesh_terminal, endpoint_memory));
    terminal->boot_id = boot_id;
    return terminal;
}

static bool take_welcome(mesh_terminal *terminal, const mesh_frame *frame) {
    uint32_t mtu = frame->size == MESH_WELCOME_SIZE ? mesh_get16(frame->payload) : 0;
    if (mtu < MESH_MTU_MIN || mtu > MESH_MTU_DEFAULT) {
        return false;
    }
    if (mtu != terminal->mtu) {
        const frag_config config = {.mtu = mtu - MESH_OVERHEAD,
                                    .max_message = MESH_MAX_MESSAGE,
                                    .max_peers = MAX_PEERS,
                                    .send_bytes = SEND_BYTES,
                                    .receive_bytes = RECEIVE_BYTES,
                                    .give_up_ms = GIVE_UP_MS};
        terminal->mtu = mtu;
        /* To its peers, each new endpoint is a reboot. */
        terminal->endpoint = frag_init(terminal->endpoint_memory, sizeof terminal->endpoint_memory,
                                       &config, terminal->boot_id++);
    }
    return true;
}

static bool is_for_terminal(const mesh_frame *frame) {
    if (frame->source == MESH_USB_BOARD) {
        return frame->destination == MESH_USB_HOST;
    }
    return mesh_is_board(frame->source) &&
           (frame->destination == MESH_TALLIER || frame->destination == FRAG_EVERYONE);
}

/* False for what no board would send, such as our own frames echoed by some other device. */
static bool take_frame(mesh_terminal *terminal, uint32_t now_ms, const mesh_frame *frame) {
    if (frame->kind == MESH_FRAME_WELCOME) {
        return take_welcome(terminal, frame);
    }
    if (frame->kind != MESH_FRAME_DATA || !is_for_terminal(frame) || terminal->endpoint == NULL) {
        return false;
    }
    frag_input(terminal->endpoint, now_ms, frame->source, frame->payload, frame->size);
    return true;
}

void mesh_terminal_input(mesh_terminal *terminal, uint32_t now_ms, const uint8_t *bytes,
                         size_t size) {
    for (size_t i = 0; i < size; i++) {
        mesh_frame frame;
        switch (mesh_frame_read(&terminal->reader, &frame, bytes[i])) {
        case MESH_FRAME_PENDING:
            break;
        case MESH_FRAME_READY:
            if (take_frame(terminal, now_ms, &frame)) {
                terminal->counters[FRAMES_RECEIVED]++;
                terminal->heard_ms = now_ms;
            } else {
                terminal->counters[FRAMES_STRAY]++;
            }
            break;
        case MESH_FRAME_DAMAGED:
            terminal->counters[FRAMES_DAMAGED]++;
            break;
        case MESH_FRAME_OTHER_VERSION:
            terminal->counters[FRAMES_OTHER_VERSION]++;
            break;
        }
    }
}

size_t mesh_terminal_output(mesh_terminal *terminal, uint32_t now_ms,
                            uint8_t out[MESH_TERMINAL_OUTPUT_SIZE]) {
    uint8_t payload[MESH_MAX_PAYLOAD];
    mesh_frame frame = {.kind = MESH_FRAME_DATA, .destination = MESH_USB_BOARD, .payload = payload};
    if (mesh_remaining_ms(now_ms, terminal->hello_ms, terminal->hello_wait_ms) == 0) {
        frame.kind = MESH_FRAME_HELLO;
        terminal->hello_ms = now_ms;
        terminal->hello_wait_ms =
            mesh_terminal_connected(terminal, now_ms) ? HELLO_CONNECTED_MS : HELLO_SEARCHING_MS;
    } else {
        if (terminal->endpoint != NULL) {
            frame.size = frag_output(terminal->endpoint, now_ms, &frame.destination, payload);
        }
        if (frame.size == 0) {
            return 0;
        }
    }
    frame.source = frame.destination == MESH_USB_BOARD ? MESH_USB_HOST : MESH_TALLIER;
    terminal->counters[FRAMES_SENT]++;
    return mesh_frame_write(out, &frame);
}

uint32_t mesh_terminal_idle_ms(const mesh_terminal *terminal, uint32_t now_ms) {
    uint32_t idle_ms = mesh_remaining_ms(now_ms, terminal->hello_ms, terminal->hello_wait_ms);
    if (terminal->endpoint != NULL) {
        idle_ms = mesh_min(idle_ms, frag_idle_ms(terminal->endpoint, now_ms));
    }
    return idle_ms;
}

bool mesh_terminal_connected(const mesh_terminal *terminal, uint32_t now_ms) {
    return terminal->endpoint != NULL && now_ms - terminal->heard_ms < SILENCE_MS;
}

frag_endpoint *mesh_terminal_endpoint(mesh_terminal *terminal) {
    return terminal->endpoint;
}

uint32_t mesh_terminal_mtu(const mesh_terminal *terminal) {
    return terminal->mtu;
}

const char *mesh_terminal_counter(const mesh_terminal *terminal, size_t index, uint32_t *value) {
    static const char *const names[COUNTERS] = {
        [FRAMES_SENT] = "frames_sent",       [FRAMES_RECEIVED] = "frames_received",
        [FRAMES_DAMAGED] = "frames_damaged", [FRAMES_OTHER_VERSION] = "frames_of_other_version",
        [FRAMES_STRAY] = "frames_stray",
    };
    if (index >= COUNTERS) {
        return NULL;
    }
    *value = terminal->counters[index];
    return names[index];
}
