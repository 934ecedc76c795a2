/* KCP. "fast" is its fast mode. "eager" also resends after one skip, backs off less and lowers the
 * least timeout. Both flush on every arrival and every millisecond, not just every 10 ms. */
#include "transport.h"

#include <ikcp.h>
#include <string.h>

/* KCP refuses a message of 128 segments or more. */
#define PIECE_SEGMENTS 64U

static ikcpcb *ends[2];

static int output(const char *bytes, int size, ikcpcb *end, void *user) {
    (void)user;
    link_send(end == ends[SENDER] ? SENDER : RECEIVER, bytes, (size_t)size, LINK_UDP_HEADERS);
    return 0;
}

static void open_ends(const char *variant, uint32_t window_bytes) {
    for (link_side side = SENDER; side <= RECEIVER; side++) {
        ikcpcb *end = ends[side] = ikcp_create(1, NULL);
        require(end != NULL, "start KCP");
        ikcp_setoutput(end, output);
        ikcp_setmtu(end, LINK_UDP_PAYLOAD);
        ikcp_wndsize(end, (int)(window_bytes / end->mss), 128);
        if (strcmp(variant, "eager") == 0) {
            ikcp_nodelay(end, 2, 10, 1, 1);
            end->rx_minrto = 10;
        } else {
            ikcp_nodelay(end, 1, 10, 2, 1);
        }
    }
}

static void send_message(const uint8_t *message, size_t size) {
    size_t piece = PIECE_SEGMENTS * ends[SENDER]->mss;
    for (size_t at = 0; at < size; at += piece) {
        int length = (int)(size - at < piece ? size - at : piece);
        require(ikcp_send(ends[SENDER], (const char *)message + at, length) >= 0,
                "queue a message");
    }
}

static size_t pump(uint8_t *out) {
    for (link_side side = SENDER; side <= RECEIVER; side++) {
        ends[side]->current = link_now_ms();
        for (const link_packet *packet; (packet = link_receive(side)) != NULL;) {
            ikcp_input(ends[side], (const char *)packet->bytes, (long)packet->size);
        }
        ikcp_update(ends[side], link_now_ms());
        ikcp_flush(ends[side]);
    }
    size_t got = 0;
    for (int size; (size = ikcp_recv(ends[RECEIVER], (char *)out + got, LARGEST_MESSAGE)) > 0;) {
        got += (size_t)size;
    }
    return got;
}

static bool is_settled(void) {
    return ikcp_waitsnd(ends[SENDER]) == 0;
}

const transport with_kcp = {"kcp", open_ends, send_message, pump, is_settled, NULL};
