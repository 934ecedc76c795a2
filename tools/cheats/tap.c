/* Turns the production node into a cheat. The linker puts these functions in front of the real
 * ones, and they let a test change or drop each message that the node sends or relays, and forge
 * others under any address. tests/tap.py is the other end. */
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "fragmentation/src/wire.h"
#include "mesh/src/router.h"
#include "mesh/src/serial.h"
#include "node/node.h"
#include "node/node_state.h"

/* How soon a forgery goes out. */
#define LONGEST_IDLE_MS 20U
#define HEADER_SIZE offsetof(packet, message)

typedef struct {
    frag_address source;
    frag_address destination;
    uint8_t message[MESH_MAX_MESSAGE];
} packet;

static struct {
    /* NULL until the node's first step, before which it sends nothing. */
    bm_node *node;
    int edits;
    int forgeries;
    /* A forgery is not offered for editing. */
    bool forging;
} tap;

#define WRAPPED(name) __typeof__(name) __real_##name, __wrap_##name
WRAPPED(frag_send);
WRAPPED(frag_broadcast);
WRAPPED(mesh_datagram_seal);
WRAPPED(mesh_serial_send);
WRAPPED(bm_node_step);

static int connect_to_test(void) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    const char *path = getenv("TAP_SOCKET");
    int line = socket(AF_UNIX, SOCK_SEQPACKET, 0);
    if (line < 0 || path == NULL || strlen(path) >= sizeof address.sun_path) {
        abort();
    }
    memcpy(address.sun_path, path, strlen(path) + 1);
    if (connect(line, (const struct sockaddr *)&address, sizeof address) != 0) {
        abort();
    }
    return line;
}

static frag_address own_address(void) {
    return tap.node->runtime.store.contents.address;
}

/* Returns the size of what the test puts in the message's place; 0 for nothing. */
static size_t edit(packet *out, frag_address source, frag_address destination,
                   const uint8_t *message, size_t size) {
    *out = (packet){.source = source, .destination = destination};
    memcpy(out->message, message, size);
    ssize_t sent = send(tap.edits, out, HEADER_SIZE + size, MSG_NOSIGNAL);
    ssize_t received = sent > 0 ? recv(tap.edits, out, sizeof *out, 0) : 0;
    return received > (ssize_t)HEADER_SIZE ? (size_t)received - HEADER_SIZE : 0;
}

/* ---- The node's own messages */

frag_status __wrap_frag_send(frag_endpoint *endpoint, uint32_t now_ms, frag_address peer,
                             frag_lane lane, const uint8_t *data, size_t size, uint32_t token) {
    packet edited;
    size = edit(&edited, own_address(), peer, data, size);
    return size == 0 ? FRAG_OK
                     : __real_frag_send(endpoint, now_ms, peer, lane, edited.message, size, token);
}

frag_status __wrap_frag_broadcast(frag_endpoint *endpoint, uint32_t now_ms, const uint8_t *data,
                                  size_t size) {
    packet edited;
    size = edit(&edited, own_address(), FRAG_EVERYONE, data, size);
    return size == 0 ? FRAG_OK : __real_frag_broadcast(endpoint, now_ms, edited.message, size);
}

/* ---- Other boards' messages, where one datagram holds the whole of one */

/* The message keeps its size, so one that is withheld arrives as zeros and blocks no lane. */
static void edit_relayed(uint8_t *payload, size_t size, frag_address source,
                         frag_address destination) {
    frag_datagram parsed;
    if (tap.forging || source == own_address() || !frag_wire_parse(&parsed, payload, size) ||
        (parsed.kind != FRAG_KIND_DATA && parsed.kind != FRAG_KIND_BROADCAST) ||
        parsed.data.shape.fragments != 1) {
        return;
    }
    uint8_t *symbol = payload + FRAG_DATA_HEADER;
    uint32_t message_size = parsed.data.shape.size;
    packet edited;
    frag_erasure_decode(symbol, message_size, &parsed.data.symbol, 1);
    if (edit(&edited, source, destination, symbol, message_size) != message_size) {
        memset(edited.message, 0, message_size);
    }
    frag_erasure_encode(symbol, message_size, edited.message, message_size, parsed.data.symbol);
}

size_t __wrap_mesh_datagram_seal(uint8_t *out, const mesh_datagram *datagram,
                                 const uint8_t key[MESH_KEY_SIZE]) {
    uint8_t payload[MESH_MAX_PAYLOAD];
    mesh_datagram edited = *datagram;
    if (datagram->header.kind == MESH_KIND_DATA) {
        edited.payload = memcpy(payload, datagram->payload, datagram->size);
        edit_relayed(payload, edited.size, edited.header.source, edited.header.destination);
    }
    return __real_mesh_datagram_seal(out, &edited, key);
}

void __wrap_mesh_serial_send(mesh_station *station, frag_address source, frag_address destination,
                             const uint8_t *payload, size_t size) {
    uint8_t edited[MESH_MAX_PAYLOAD];
    memcpy(edited, payload, size);
    if (source != MESH_USB_BOARD) {
        edit_relayed(edited, size, source, destination);
    }
    __real_mesh_serial_send(station, source, destination, edited, size);
}

/* ---- Forgeries */

/* It travels as a broadcast's datagrams, which need no session, from what seems a new boot. */
static void forge(const packet *forgery, size_t size) {
    static uint8_t memory[FRAG_MEMORY_SIZE(MESH_MAX_PEERS, MESH_SEND_BYTES, MESH_RECEIVE_BYTES)];
    static uint32_t boots;
    mesh_station *station = &tap.node->runtime.station;
    const frag_config config = {.mtu = station->mtu - MESH_OVERHEAD,
                                .max_message = MESH_MAX_MESSAGE,
                                .max_peers = MESH_MAX_PEERS,
                                .send_bytes = MESH_SEND_BYTES,
                                .receive_bytes = MESH_RECEIVE_BYTES,
                                .give_up_ms = MESH_GIVE_UP_MS};
    uint32_t now_ms = bm_now_ms(&tap.node->runtime);
    frag_endpoint *endpoint = frag_init(memory, sizeof memory, &config, ++boots);
    if (endpoint == NULL ||
        __real_frag_broadcast(endpoint, now_ms, forgery->message, size) != FRAG_OK) {
        abort();
    }
    uint8_t payload[MESH_MAX_PAYLOAD];
    frag_address everyone = 0;
    size_t payload_size = frag_output(endpoint, now_ms, &everyone, payload);
    tap.forging = true;
    mesh_router_originate(station, now_ms, forgery->source, forgery->destination, payload,
                          payload_size);
    tap.forging = false;
}

uint32_t __wrap_bm_node_step(bm_node *node) {
    if (tap.node == NULL) {
        tap.node = node;
        tap.edits = connect_to_test();
        tap.forgeries = connect_to_test();
    }
    packet forgery;
    ssize_t size = 0;
    while ((size = recv(tap.forgeries, &forgery, sizeof forgery, MSG_DONTWAIT)) > 0) {
        forge(&forgery, (size_t)size - HEADER_SIZE);
    }
    return bm_sooner(__real_bm_node_step(node), LONGEST_IDLE_MS);
}
