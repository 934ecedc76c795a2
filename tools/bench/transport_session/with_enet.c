/* ENet, unchanged: the three functions below take the place of its clock and socket calls when the
 * shared library is loaded. "unthrottled" stops it from shrinking its window when delay varies. */
#include "transport.h"

#include <enet/enet.h>
#include <string.h>

/* It must not give up before the benchmark's cap does. */
#define PATIENCE_MS 600000

static ENetAddress nowhere = {.port = 9};
static ENetHost *hosts[2];
static ENetPeer *connection;
static uint32_t window;
static bool is_throttled;
static bool is_sending;

enet_uint32 enet_time_get(void) {
    return link_now_ms();
}

static link_side side_of(ENetSocket socket) {
    return socket == hosts[SENDER]->socket ? SENDER : RECEIVER;
}

int enet_socket_send(ENetSocket socket, const ENetAddress *to, const ENetBuffer *buffers,
                     size_t count) {
    (void)to;
    uint8_t datagram[ENET_PROTOCOL_MAXIMUM_MTU];
    size_t size = 0;
    for (size_t i = 0; i < count; size += buffers[i++].dataLength) {
        memcpy(datagram + size, buffers[i].data, buffers[i].dataLength);
    }
    link_send(side_of(socket), datagram, size, LINK_UDP_HEADERS);
    return (int)size;
}

int enet_socket_receive(ENetSocket socket, ENetAddress *from, ENetBuffer *buffers, size_t count) {
    (void)count;
    const link_packet *packet = link_receive(side_of(socket));
    if (packet == NULL) {
        return 0;
    }
    *from = nowhere;
    memcpy(buffers[0].data, packet->bytes, packet->size);
    return (int)packet->size;
}

static void open_ends(const char *variant, uint32_t window_bytes) {
    require(enet_initialize() == 0, "start ENet");
    for (link_side side = SENDER; side <= RECEIVER; side++) {
        hosts[side] = enet_host_create(NULL, 1, 1, 0, 0);
        require(hosts[side] != NULL, "start ENet");
    }
    nowhere.host = ENET_HOST_TO_NET_32(INADDR_LOOPBACK);
    connection = enet_host_connect(hosts[SENDER], &nowhere, 1, 0);
    window = window_bytes;
    is_throttled = strcmp(variant, "unthrottled") != 0;
}

static void on_connect(ENetPeer *peer) {
    enet_peer_timeout(peer, 0, PATIENCE_MS, PATIENCE_MS);
    if (!is_throttled) {
        enet_peer_throttle_configure(peer, ENET_PEER_PACKET_THROTTLE_INTERVAL,
                                     ENET_PEER_PACKET_THROTTLE_SCALE, 0);
    }
}

static void on_acknowledged(ENetPacket *packet) {
    (void)packet;
    is_sending = false;
}

static void send_message(const uint8_t *message, size_t size) {
    ENetPacket *packet = enet_packet_create(message, size, ENET_PACKET_FLAG_RELIABLE);
    require(packet != NULL && enet_peer_send(connection, 0, packet) == 0, "queue a message");
    packet->freeCallback = on_acknowledged;
    is_sending = true;
}

static size_t pump(uint8_t *out) {
    connection->windowSize = window; /* ENet sets it anew whenever it reviews bandwidth */
    size_t got = 0;
    for (link_side side = SENDER; side <= RECEIVER; side++) {
        for (ENetEvent event; enet_host_service(hosts[side], &event, 0) > 0;) {
            require(event.type != ENET_EVENT_TYPE_DISCONNECT, "keep ENet connected");
            if (event.type == ENET_EVENT_TYPE_CONNECT) {
                on_connect(event.peer);
            } else {
                memcpy(out + got, event.packet->data, event.packet->dataLength);
                got += event.packet->dataLength;
                enet_packet_destroy(event.packet);
            }
        }
    }
    return got;
}

static bool is_settled(void) {
    return connection->state == ENET_PEER_STATE_CONNECTED && !is_sending;
}

const transport with_enet = {"enet", open_ends, send_message, pump, is_settled, NULL};
