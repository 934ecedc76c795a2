/* Starts production code on a virtual board. Either is called from a program's `start`. */
#ifndef SIM_FIRMWARE_H
#define SIM_FIRMWARE_H

#include "world_state.h"

/* The whole guardian, in board->node. */
void sim_start_node(sim_board *board);

/* The mesh and the fragmentation layer alone, in board->node.runtime.station, at board->address. */
void sim_start_station(sim_board *board, bool is_root, const uint8_t link_key[MESH_KEY_SIZE]);

#endif
