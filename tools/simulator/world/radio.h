/* The Wi-Fi tree: a board can reach its parent and its children, and the weather has its say. */
#ifndef SIM_RADIO_H
#define SIM_RADIO_H

#include "mesh_station.h"

#define SIM_RECEIVE_SLOTS 16U

typedef struct sim_board sim_board;

typedef struct {
    sim_board *receiver;
    mesh_neighbour from;
    size_t size;
    uint8_t bytes[MESH_MTU_DEFAULT];
} sim_datagram;

typedef struct {
    bool joined;
    mesh_neighbour address;
    /* Its parent in a sound tree, and the one that it has now. NULL for a root. */
    sim_board *home;
    sim_board *parent;

    /* The state of the hop to the parent. */
    bool severed;
    uint64_t held_until_us;
    bool bursting;
    uint64_t spell_ends_us;

    uint64_t transmitting_until_us;
    uint32_t oldest;
    uint32_t waiting;
    sim_datagram received[SIM_RECEIVE_SLOTS];
} sim_radio;

/* Joins another parent, which gives the board a new radio address. */
void sim_radio_attach(sim_board *board, sim_board *parent);
/* The same, and for good. */
void sim_radio_rehome(sim_board *board, sim_board *parent);
/* Hands the board's children to its own parent. */
void sim_radio_release_children(sim_board *board);

/* Whether `board` is `ancestor`, or below it in the sound tree. */
bool sim_radio_descends_from(const sim_board *board, const sim_board *ancestor);

/* The radio's part of mesh_io. The context is the board. */
mesh_neighbour sim_radio_parent(void *context);
bool sim_radio_send(void *context, mesh_neighbour to, const uint8_t *bytes, size_t size);
size_t sim_radio_receive(void *context, mesh_neighbour *from, uint8_t *out, size_t capacity);

#endif
