/* Decides where each datagram goes: to the endpoint, to the tallier, or on along the tree. */
#ifndef MESH_ROUTER_H
#define MESH_ROUTER_H

#include "datagram.h"

/* Up the deepest tree and down again. */
#define MESH_HOP_LIMIT 32

/* Takes the `size` bytes that the radio has put in the station's datagram buffer. */
void mesh_router_receive(mesh_station *station, uint32_t now_ms, mesh_neighbour from, size_t size);

/* Starts a payload on its way. `source` is this board or, on a root, the tallier. */
void mesh_router_originate(mesh_station *station, uint32_t now_ms, frag_address source,
                           frag_address destination, const uint8_t *payload, size_t size);

#endif
