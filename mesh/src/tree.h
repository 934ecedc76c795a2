/* Keeps the routes true. A child announces its subtree to its parent until it gets a receipt.
 *
 *     announcement: ticket 12 | listing
 *     receipt:      the announcement's boot id 4 and sequence 4 | accepted 1 | level 1 | ticket 12
 *     ticket:       the parent's boot id 4 | its clock 4 | the child's radio address 4
 *
 * A parent believes only an announcement that returns a recent ticket of its own, from the radio
 * address that it was issued to. So a recorded announcement cannot draw traffic away, even from a
 * parent that has just rebooted and remembers nothing. */
#ifndef MESH_TREE_H
#define MESH_TREE_H

#include "datagram.h"

#define MESH_MAX_LEVEL 17

/* Forgets the parent and every route. */
void mesh_tree_reset(mesh_station *station, uint32_t now_ms);

/* Notices a new parent, expires routes and announces. Returns how long it may idle. */
uint32_t mesh_tree_poll(mesh_station *station, uint32_t now_ms);

void mesh_tree_take_announcement(mesh_station *station, uint32_t now_ms, mesh_neighbour from,
                                 const mesh_datagram *announcement);

void mesh_tree_take_receipt(mesh_station *station, uint32_t now_ms, mesh_neighbour from,
                            const mesh_datagram *receipt);

#endif
