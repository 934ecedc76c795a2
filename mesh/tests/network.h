/* Stations on a virtual clock, joined by queues. Board 0 is the root, and has a terminal. */
#ifndef MESH_TEST_NETWORK_H
#define MESH_TEST_NETWORK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "mesh_station_state.h"
#include "mesh_terminal.h"

#define MAX_BOARDS 17
#define QUEUE_SLOTS 64
#define TICK_MS 5U
#define NOBODY (-1)
/* A radio address that no board has. */
#define STRANGER ((mesh_neighbour)999)

typedef struct {
    mesh_neighbour from;
    size_t size;
    uint8_t bytes[MESH_MTU_DEFAULT];
} packet;

typedef struct {
    mesh_station station;
    bool on;
    uint32_t wake_ms;
    mesh_neighbour radio;
    int parent;
    packet queue[QUEUE_SLOTS];
    size_t first;
    size_t queued;
    /* The latest of each kind that it sent, and how many. */
    packet last_sent[MESH_KIND_RECEIPT + 1];
    unsigned sent[MESH_KIND_RECEIPT + 1];
    uint8_t serial_input[16384];
    size_t serial_size;
    unsigned frames_written;
} board;

typedef struct {
    board boards[MAX_BOARDS];
    int count;
    uint32_t mtu;
    uint32_t now_ms;
    uint32_t loss_percent;
    uint64_t random_state;
    mesh_terminal *terminal;
    int terminal_board;
} network;

extern network net;
extern const uint8_t link_key[MESH_KEY_SIZE];

/* Board i hangs below board i - 1 in a chain, and below board i / 2 in a tree. */
void start_chain(int count, uint32_t mtu);
void start_tree(int count, uint32_t mtu);
/* A fresh station that has not joined, and one that has. */
void boot_blank(int index);
void boot(int index);
void join(int index, bool is_root, const uint8_t key[MESH_KEY_SIZE]);
void plug_terminal(int index);

void run_ms(uint32_t duration_ms);
/* Runs until every board's routes are exactly its subtree. Returns how long that took. */
uint32_t converge(void);

void inject(int index, mesh_neighbour from, const uint8_t *bytes, size_t size);
void inject_sealed(int index, mesh_neighbour from, const mesh_datagram *datagram);
void inject_frame(int index, const mesh_frame *frame);

frag_address address_of(int index);
frag_endpoint *endpoint_of(int index);
frag_endpoint *terminal_endpoint(void);
uint32_t counted(int index, mesh_counter counter);
uint32_t counted_by_all(mesh_counter counter);
mesh_neighbour route_at(int index, int destination);
uint32_t next_random(void);

/* Sends `size` random bytes, and requires them to arrive intact as from `source`. */
void assert_carries(frag_endpoint *sender, frag_address destination, frag_endpoint *receiver,
                    frag_address source, size_t size);
void assert_boards_talk(int from, int to, size_t size);
/* Takes every message that waits, and counts them. */
unsigned take_messages(frag_endpoint *endpoint);

#endif
