/* Reliable messages over lossy datagrams. No I/O, no heap, no clock: the caller supplies all three.
 *
 * A message arrives whole, at most once and in order within its lane, and its sender learns that
 * it arrived or that the outcome is unknown. Datagrams must be authenticated before frag_input. */
#ifndef FRAG_H
#define FRAG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uint32_t frag_address;
#define FRAG_EVERYONE ((frag_address)0xFFFFFFFFU)

#define FRAG_MIN_MTU 192U
#define FRAG_MAX_MTU 65535U
#define FRAG_MAX_MESSAGE (4U << 20)
#define FRAG_MAX_PEERS 4096U
#define FRAG_MAX_BUFFER (256U << 20)

typedef enum {
    FRAG_LANE_CONTROL,
    FRAG_LANE_BULK
} frag_lane;

typedef enum {
    FRAG_OK,
    FRAG_FULL, /* no room now; try again later */
    FRAG_INVALID,
} frag_status;

typedef struct {
    uint32_t mtu;           /* the largest datagram that this layer may emit */
    uint32_t max_message;   /* bytes */
    uint32_t max_peers;     /* at one time; idle ones are forgotten to make room */
    uint32_t send_bytes;    /* shared by all messages on their way out */
    uint32_t receive_bytes; /* shared by all that are partly here or not yet taken */
    uint32_t give_up_ms;    /* a peer this silent makes its messages' outcome unknown */
} frag_config;

typedef struct {
    frag_address peer;
    frag_lane lane;
    size_t size;
} frag_message;

typedef struct {
    frag_address peer;
    uint32_t token;
    bool arrived; /* false: it may or may not have */
} frag_outcome;

typedef struct {
    uint32_t round_trip_ms; /* smoothed; 0 until measured */
    uint32_t loss_percent;  /* of datagrams on their way to the peer */
    uint32_t in_flight_bytes;
    uint32_t window_bytes; /* the most that may be in flight */
    bool busy;             /* the peer is short of room, and messages wait their turn */
} frag_peer_status;

typedef struct frag_endpoint frag_endpoint;

/* Never less than frag_memory_size, and a constant, for static storage. Any alignment will do. */
#define FRAG_MEMORY_SIZE(max_peers, send_bytes, receive_bytes)                                     \
    (1776U + 184U * (max_peers) + (send_bytes) + (send_bytes) / 32U + (receive_bytes) +            \
     (receive_bytes) / 32U)

/* 0 if a setting is out of range. Both buffers must hold at least max_message bytes. */
size_t frag_memory_size(const frag_config *config);

/* `boot_id` must be fresh and random at each start. NULL if the memory or settings will not do. */
frag_endpoint *frag_init(void *memory, size_t size, const frag_config *config, uint32_t boot_id);

/* Copies the message. `token` comes back in its outcome. */
frag_status frag_send(frag_endpoint *endpoint, uint32_t now_ms, frag_address peer, frag_lane lane,
                      const uint8_t *data, size_t size, uint32_t token);

/* Sends once to FRAG_EVERYONE, with no acknowledgement, order or outcome. */
frag_status frag_broadcast(frag_endpoint *endpoint, uint32_t now_ms, const uint8_t *data,
                           size_t size);

/* How many messages to `peer` have no outcome yet. */
size_t frag_unsettled(const frag_endpoint *endpoint, frag_address peer);

/* Takes the next whole message into `out`, which holds max_message bytes. Not calling this is
 * back-pressure: senders wait. */
bool frag_receive(frag_endpoint *endpoint, frag_message *message, uint8_t *out);

/* Outcomes wait in the send buffer, so a caller that never takes them ends up with FRAG_FULL. */
bool frag_next_outcome(frag_endpoint *endpoint, frag_outcome *outcome);

void frag_input(frag_endpoint *endpoint, uint32_t now_ms, frag_address peer,
                const uint8_t *datagram, size_t size);

/* Writes the next datagram that is due into `out`, which holds mtu bytes. 0 when there is none. */
size_t frag_output(frag_endpoint *endpoint, uint32_t now_ms, frag_address *peer, uint8_t *out);

/* How long until frag_output has work, if nothing else happens. UINT32_MAX for never. */
uint32_t frag_idle_ms(const frag_endpoint *endpoint, uint32_t now_ms);

/* False if the endpoint holds nothing about `peer`. */
bool frag_query_peer(const frag_endpoint *endpoint, frag_address peer, frag_peer_status *status);

/* The counters by index, one for each reason to drop among them. NULL past the last. */
const char *frag_counter(const frag_endpoint *endpoint, size_t index, uint32_t *value);

#endif
