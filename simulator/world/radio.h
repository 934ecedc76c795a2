/* The Wi-Fi tree: a board can reach its parent and its children, subject to the fault rates. */
#ifndef SIM_RADIO_H
#define SIM_RADIO_H

#include "world_state.h"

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
