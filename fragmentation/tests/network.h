/* Endpoints on a seeded, faulty network in virtual time. It checks every delivery and outcome
 * against what was sent: intact, from the right peer, in order, at most once for each boot, and
 * never reported as arrived unless it did. A node's address is its index. */
#ifndef FRAG_TEST_NETWORK_H
#define FRAG_TEST_NETWORK_H

#include "frag.h"
#include "testing.h"

#define NET_NODES 20
#define NET_MTU 1400
#define NET_MESSAGES 70000
#define BOARD_MESSAGE 2688U
#define GIVE_UP_MS 30000U

extern const frag_config board_config;

typedef struct {
    uint32_t from;
    uint32_t to;
    uint32_t due_ms;
    size_t size;
    uint8_t bytes[NET_MTU];
} net_datagram;

typedef struct {
    frag_endpoint *endpoint;
    void *memory;
    frag_config config;
    uint32_t boots;
    uint32_t last_taken[NET_NODES][2];
    bool is_busy;    /* pumps, but takes no message */
    bool is_cut_off; /* all to and from it is lost */
} net_node;

typedef struct {
    uint32_t from;
    uint32_t to;
    frag_lane lane;
    uint32_t size;
    uint32_t sender_boot;
    uint32_t receiver_boot;
    uint32_t sent_ms;
    uint32_t delay_ms; /* until it was taken */
    uint32_t deliveries;
    bool is_settled;
    bool arrived;
} net_message;

typedef struct {
    /* For tests to set. */
    uint32_t loss_percent;
    uint32_t duplicate_percent;
    uint32_t replay_percent; /* an old datagram, of any boot, comes again */
    uint32_t delay_ms;
    uint32_t jitter_ms;
    uint32_t bytes_per_ms; /* of the one radio channel that all share; 0 for no limit */
    uint32_t queue_bytes;
    uint64_t lose_mask; /* bit i loses the i-th datagram from now */

    uint64_t seed;
    uint32_t now_ms;
    net_node nodes[NET_NODES];
    net_message messages[NET_MESSAGES]; /* by number, from 1 */
    uint32_t sent;
    uint32_t taken;
    uint32_t arrived;
    uint32_t unknown;
    uint32_t broadcasts_taken;
    uint32_t wire_bytes;
    uint32_t overflows;
} network;

extern network net;

/* The clock starts a second before it wraps. */
void net_start(uint64_t seed, uint32_t nodes, const frag_config *config);

/* Starts the node afresh, with the settings in its `config`. */
void net_reboot(uint32_t node);

/* The message's number, or 0 if the endpoint is full. `size` is at least 4. */
uint32_t net_try_send(uint32_t from, uint32_t to, frag_lane lane, uint32_t size);

/* Runs the network for as long as the endpoint is full. */
uint32_t net_send(uint32_t from, uint32_t to, frag_lane lane, uint32_t size);

void net_broadcast(uint32_t from, uint32_t size);

void net_run(uint32_t duration_ms);

/* Runs until every message has its outcome, and fails if that takes longer than `limit_ms`. */
void net_finish(uint32_t limit_ms);

/* Delivers again every datagram that is still remembered. */
void net_replay_all(void);

uint32_t net_counter(uint32_t node, const char *name);

#endif
