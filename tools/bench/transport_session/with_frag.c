/* Ours. It has no settings to tune, and never has more than 64 KiB in flight. */
#include "frag.h"
#include "transport.h"

static frag_endpoint *ends[2];

static void open_ends(const char *variant, uint32_t window_bytes) {
    (void)variant;
    (void)window_bytes;
    static uint8_t memory[2][FRAG_MEMORY_SIZE(1, LARGEST_MESSAGE, LARGEST_MESSAGE)];
    frag_config config = {
        .mtu = LINK_UDP_PAYLOAD,
        .max_message = LARGEST_MESSAGE,
        .max_peers = 1,
        .send_bytes = LARGEST_MESSAGE,
        .receive_bytes = LARGEST_MESSAGE,
        .give_up_ms = 60000,
    };
    for (link_side side = SENDER; side <= RECEIVER; side++) {
        ends[side] = frag_init(memory[side], sizeof memory[side], &config, side);
        require(ends[side] != NULL, "start an endpoint");
    }
}

static void send_message(const uint8_t *message, size_t size) {
    frag_status status =
        frag_send(ends[SENDER], link_now_ms(), RECEIVER, FRAG_LANE_BULK, message, size, 0);
    require(status == FRAG_OK, "queue a message");
}

static size_t pump(uint8_t *out) {
    for (link_side side = SENDER; side <= RECEIVER; side++) {
        for (const link_packet *packet; (packet = link_receive(side)) != NULL;) {
            frag_input(ends[side], link_now_ms(), !side, packet->bytes, packet->size);
        }
        uint8_t datagram[LINK_UDP_PAYLOAD];
        frag_address to;
        for (size_t size; (size = frag_output(ends[side], link_now_ms(), &to, datagram)) > 0;) {
            link_send(side, datagram, size, LINK_UDP_HEADERS);
        }
    }
    for (frag_outcome outcome; frag_next_outcome(ends[SENDER], &outcome);) {
        require(outcome.arrived, "learn that a message arrived");
    }
    frag_message message;
    return frag_receive(ends[RECEIVER], &message, out) ? message.size : 0;
}

static bool is_settled(void) {
    return frag_unsettled(ends[SENDER], RECEIVER) == 0;
}

const transport with_frag = {"ours", open_ends, send_message, pump, is_settled, NULL};
